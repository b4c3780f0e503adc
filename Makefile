# SPDX-License-Identifier: GPL-2.0
#
# Each directory's rules are in its own .mk file. `make help` lists the goals.

BUILD ?= build

CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wmissing-prototypes -Wstrict-prototypes -Wshadow \
	    $(if $(WERROR),-Werror)
ALL_CFLAGS = -std=gnu11 -D_GNU_SOURCE $(WARNINGS) $(INCLUDES) -Iinclude -MMD -MP \
	     $(CPPFLAGS) $(CFLAGS)
# For the tests and the lab. The product's folders see less: see tools/tools.mk.
INCLUDES := -I.

# V=1 shows the commands.
Q := $(if $(V),,@)
say = $(if $(V),,@printf '  %-8s%s\n' '$1' '$2')
objects = $(patsubst %,$(BUILD)/obj/%.o,$(basename $1))

.PHONY: all programs clean help
.DELETE_ON_ERROR:

# The programs come first, so that a machine without kernel headers gets them.
all: programs
	$(Q)$(MAKE) --no-print-directory module

$(BUILD)/obj/%.o: %.c
	$(call say,CC,$<)
	@mkdir -p $(@D)
	$(Q)$(CC) $(ALL_CFLAGS) -c -o $@ $<

$(BUILD)/obj/%.o: %.S
	$(call say,AS,$<)
	@mkdir -p $(@D)
	$(Q)$(CC) $(ALL_CFLAGS) -c -o $@ $<

-include kmod/kmod.mk
-include tools/tools.mk
-include tools/libpmemu/libpmemu.mk
-include tools/slurm/slurm.mk
-include tools/lab/lab.mk
-include tests/unit/unit.mk
-include tests/fuzz/fuzz.mk
-include tools/packaging/packaging.mk
-include tests/tests.mk
-include tests/stress/stress.mk
-include tests/libpmemu/programs.mk
-include tests/coverage/coverage.mk
include $(sort $(wildcard tests/bench/*.mk))
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)

clean:
	rm -rf $(BUILD)

help:
	@echo 'make              build pmemu.ko and the programs into $(BUILD)/'
	@echo 'make programs     the programs alone; needs no kernel headers'
	@echo 'make module       pmemu.ko alone; KDIR=DIR for another kernel'
	@echo 'make man          the man pages'
	@echo 'make install      the programs, service and man pages; PREFIX=, DESTDIR=; or uninstall'
	@echo 'make dkms-install the module, through DKMS; or dkms-uninstall'
	@echo 'make slurm-plugin the plugin for Slurm; or slurm-install, slurm-uninstall'
	@echo 'make deb          the packages pmemu, pmemu-dkms and pmemu-slurm, in $(BUILD)/'
	@echo 'make demo         slow two programs in the lab, and compare with the truth'
	@echo 'make check        linters, type checks, unit tests and lab tests'
	@echo 'make check-full   the lab tests on a debug kernel, and the long tests'
	@echo 'make stress       storms and faults on a debug kernel, for over an hour'
	@echo 'make fuzz         libFuzzer on the parsers'
	@echo 'make coverage     line coverage of the programs and libraries'
	@echo 'make checkpatch   the kernel tree KSRC=DIR checks the module; or coccicheck'
	@echo 'make bench        accuracy and cost; its parts are bench-model, -accuracy,'
	@echo '                  -cpus, -machines, -device, -patterns, -curves, -tiers, -cost,'
	@echo '                  -alloc and -inline'
	@echo 'make bench-scale  the time of requests with 10,000 threads or 1,000 targets'
	@echo 'make clean        remove $(BUILD)/, with the kernels of the lab'
	@echo
	@echo 'The demo, tests and benchmarks install the Debian 12 packages they lack.'
	@echo 'V=1 shows commands, WERROR=1 makes warnings errors, BUILD=DIR moves the output.'

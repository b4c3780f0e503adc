# SPDX-License-Identifier: GPL-2.0

KDIR ?= /lib/modules/$(shell uname -r)/build

# Only kbuild knows whether the module is up to date for this KDIR.
.PHONY: module
module:
	$(Q)+kmod/build-module '$(KDIR)' $(BUILD)/kmod $(KBUILD_FLAGS)
	$(Q)cp $(BUILD)/kmod/pmemu.ko $(BUILD)/pmemu.ko

# The kernel's own checkers, from the source tree in KSRC. Only its scripts/ is read.
# Event formulas are long strings, and compat.h has to look at the kernel's version.
CHECKPATCH_SOURCES = $(sort $(shell find kmod arch include/uapi -name '*.[ch]'))
CHECKPATCH_TABLES = $(filter arch/x86/%,$(CHECKPATCH_SOURCES))
checkpatch = perl '$(KSRC)/scripts/checkpatch.pl' --no-tree --quiet --terse --no-summary \
	--show-types $(addprefix --ignore=,$2) --file $1

.PHONY: checkpatch coccicheck kernel-scripts
kernel-scripts:
	$(Q)test -f '$(KSRC)/scripts/checkpatch.pl' || { \
		echo 'Name an unpacked kernel source tree with KSRC=DIR.' >&2; exit 1; }

checkpatch: kernel-scripts
	$(Q)$(call checkpatch,$(filter-out $(CHECKPATCH_TABLES) kmod/compat.h,$(CHECKPATCH_SOURCES)))
	$(Q)$(call checkpatch,$(CHECKPATCH_TABLES),SPLIT_STRING)
	$(Q)$(call checkpatch,kmod/compat.h,LINUX_VERSION_CODE CONSTANT_COMPARISON MACRO_ARG_UNUSED SPACING)

# It reports, and its status says only whether spatch ran.
coccicheck: kernel-scripts
	$(Q)for dir in kmod arch; do \
		srctree='$(KSRC)' KBUILD_EXTMOD=$$dir MODE=report J=1 V=0 \
			SPFLAGS='--timeout 30' bash '$(KSRC)/scripts/coccicheck' || exit; \
	done

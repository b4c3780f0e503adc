# SPDX-License-Identifier: GPL-2.0
#
# The code under test is compiled a second time, with the sanitizers.

UNIT_LIBRARIES := check:check:check-devel
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all \
	      -fno-omit-frame-pointer
# The parts of the commands that need no command line.
PURE_COMMAND_SOURCES := $(wildcard $(addprefix tools/pmemuctl/,predict/perf_stat*.c \
	cli/child.c events/entry_report.c pcl/file.c pcl/verdict.c sweep/metric.c sweep/parameter.c \
	sweep/series.c \
	target/confinement.c target/profile.c))
UNIT_OBJECTS := $(patsubst %.c,$(BUILD)/obj/sanitized/%.o, \
		  $(wildcard tests/unit/*.c tests/unit/*/*.c) $(LIBRARY_SOURCES) $(PURE_COMMAND_SOURCES) \
		  tools/libpmemu/backoff.c)

.PHONY: unit-tests unit-libraries
unit-tests: $(BUILD)/unit-tests

unit-libraries:
	$(call require_libraries,$(TOOL_LIBRARIES) $(UNIT_LIBRARIES))
	@$(CC) -E -include perfmon/pfmlib.h -x c /dev/null >/dev/null 2>&1 || { \
		echo "The library libpfm4 is missing: apt install libpfm4-dev, or dnf install libpfm-devel" >&2; \
		exit 1; }

$(BUILD)/obj/sanitized/%.o: %.c | unit-libraries
	$(call say,CC,$< (sanitized))
	@mkdir -p $(@D)
	$(Q)$(CC) $(ALL_CFLAGS) $(TOOL_CFLAGS) $(SANITIZERS) -c -o $@ $<

$(BUILD)/unit-tests: $(UNIT_OBJECTS)
	$(call say,LD,$@)
	$(Q)$(CC) $(CFLAGS) $(SANITIZERS) $(LDFLAGS) -o $@ $^ $(TOOL_LIBS) \
		$(call pkg_config,--libs,$(UNIT_LIBRARIES)) -lpfm

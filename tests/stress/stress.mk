# SPDX-License-Identifier: GPL-2.0

stress_objects = $(call objects,$(wildcard $(addprefix tests/stress/,$1)))
STRESS_RIG := $(call stress_objects,rig.c) $(LAB_MAP_OBJECT)
STRESS_PROGRAMS := $(addprefix $(BUILD)/lab/bin/,storm fail-each sabotage bad-requests)

$(call stress_objects,*.c): ALL_CFLAGS += $(TOOL_CFLAGS) -pthread
$(call stress_objects,*.c): | tool-libraries

$(BUILD)/lab/bin/storm: $(call stress_objects,storm*.c victim.c churn.c)
$(BUILD)/lab/bin/fail-each: $(call stress_objects,fail_each.c scenes.c)
$(BUILD)/lab/bin/sabotage: $(call stress_objects,sabotage.c scenes.c)
$(BUILD)/lab/bin/bad-requests: $(call stress_objects,request*.c)
$(STRESS_PROGRAMS): $(STRESS_RIG) $(LIBRARY_ARCHIVES)
	$(call link,-pthread $(TOOL_LIBS))

.PHONY: stress stress-programs
test-programs stress-programs: $(STRESS_PROGRAMS)

# SEED, DURATION, KERNELS, BACKENDS and PARTS reach the script as its environment.
stress:
	$(Q)tools/packaging/install-deps full
	$(Q)BUILD='$(BUILD)' tests/stress/run

# SPDX-License-Identifier: GPL-2.0

COST_OBJECTS := $(call objects,$(wildcard tests/bench/cost*.c))

$(COST_OBJECTS): ALL_CFLAGS += $(TOOL_CFLAGS)
$(COST_OBJECTS): | tool-libraries

$(BUILD)/lab/bin/cost-count: $(COST_OBJECTS) $(STRESS_RIG) $(LAB_SETUP_OBJECTS) \
			     $(LIBRARY_ARCHIVES)
	$(call link,-pthread $(TOOL_LIBS) -lm)

.PHONY: bench-cost
bench-cost: $(BUILD)/lab/bin/cost-count libraries
	$(Q)BUILD='$(BUILD)' tests/bench/cost

# tests/lab/delay/cost.sh runs it too.
test-programs: $(BUILD)/lab/bin/cost-count

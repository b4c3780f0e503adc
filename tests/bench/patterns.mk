# SPDX-License-Identifier: GPL-2.0

$(BUILD)/bench/patterns: $(call objects,$(wildcard tests/bench/patterns/*.c))
	$(call link,)

.PHONY: bench-patterns bench-fraction
bench-programs: $(BUILD)/bench/patterns

# CPUS names the lab's CPUs, and LATENCIES some in ns.
bench-patterns: $(BUILD)/bench/patterns libraries
	$(Q)BUILD='$(BUILD)' tests/bench/patterns/table '$(or $(CPUS),skx spr zen3 zen4)' \
		'$(or $(LATENCIES),200 700 2000)'

# The same, with some percent of memory at 700 ns.
bench-fraction: $(BUILD)/bench/patterns libraries
	$(Q)BUILD='$(BUILD)' tests/bench/patterns/table '$(or $(CPUS),skx spr zen4)' \
		'$(addprefix 700:,$(or $(PERCENTS),25 75))'

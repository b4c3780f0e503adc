# SPDX-License-Identifier: GPL-2.0

# ROWS names some of the groups in the script.
.PHONY: bench-curves
bench-curves: $(BUILD)/bench/traffic
	$(Q)BUILD='$(BUILD)' tools/lab/pmemu-lab run --timeout 1800 --speed 80 -- tests/bench/curves $(ROWS)

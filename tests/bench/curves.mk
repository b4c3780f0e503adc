# SPDX-License-Identifier: GPL-2.0

.PHONY: bench-curves
bench-curves:
	$(Q)BUILD='$(BUILD)' tools/lab/pmemu-lab run --no-load --speed 80 -- tests/bench/curves

# SPDX-License-Identifier: GPL-2.0

SCALE_OBJECT := $(call objects,tests/bench/scale.c)

$(SCALE_OBJECT): ALL_CFLAGS += $(TOOL_CFLAGS) -pthread
$(SCALE_OBJECT): | tool-libraries

$(BUILD)/bench/scale: $(SCALE_OBJECT) $(STRESS_RIG) $(LIBRARY_ARCHIVES)
	$(call link,-pthread $(TOOL_LIBS))

THREADS ?= 10000
TARGETS ?= 1000

.PHONY: bench-scale
bench-scale: $(BUILD)/bench/scale
	$(Q)BUILD='$(BUILD)' tools/lab/pmemu-lab run --no-spin --speed 1 --memory 2G \
		--timeout 1800 -- $< $(THREADS) $(TARGETS)

# SPDX-License-Identifier: GPL-2.0

# Holds SUITE/PROGRAM/local.txt and remote.txt: see Documentation/user/accuracy.md.
WORKLOADS ?= ../shared/workloads

$(BUILD)/bench-model: $(call objects,$(wildcard tests/bench/model*.c)) \
		      $(call archives_of,$(reach.tools/pmemuctl/predict))
	$(call link,$(TOOL_LIBS) -lm)

.PHONY: bench-model
bench-model: $(BUILD)/bench-model
	$(Q)$< '$(WORKLOADS)'

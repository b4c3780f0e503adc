# SPDX-License-Identifier: GPL-2.0

.PHONY: bench-inline
bench-inline: $(BUILD)/bench-inline
	$(Q)$<

$(BUILD)/bench-inline: $(call objects,tests/bench/inline.c tests/bench/inline_bare.c) \
		       $(BUILD)/libpmemu.so $(call archives_of,tools/lib/base)
	$(call say,LD,$@)
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -Wl,-rpath,'$$ORIGIN' -lm

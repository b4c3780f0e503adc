# SPDX-License-Identifier: GPL-2.0

.PHONY: bench-alloc
bench-alloc: $(BUILD)/bench-alloc
	$(Q)$<

# With pmalloc() alone, as the whole of libnvmemul would not start without pmemu.ko.
$(BUILD)/bench-alloc: $(call objects,tests/bench/alloc.c tools/libpmemu/nvmemul/pmalloc.c) \
		      $(BUILD)/libpmemu.so $(call archives_of,tools/lib/base)
	$(call say,LD,$@)
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -Wl,-rpath,'$$ORIGIN' -lm

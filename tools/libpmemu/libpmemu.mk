# SPDX-License-Identifier: GPL-2.0

LIBPMEMU_OBJECTS := $(call objects,$(addprefix tools/libpmemu/, \
		      alloc.c ask.c backoff.c control.c inline.c inline_hook.S ledger.c pages.c \
		      persist.c settle.c))
NVMEMUL_OBJECTS := $(call objects,$(wildcard tools/libpmemu/nvmemul/*.c))
PMDK_OBJECTS := $(call objects,$(wildcard tools/libpmemu/pmdk/*.c))
SETTLE_OBJECTS := $(call objects,$(addprefix tools/libpmemu/, \
		    backoff.c code_list.c rebind.c settle.c settle_runtimes.c settle_shim.c \
		    stubs.S symbols.c))
SHARED_OBJECTS := $(sort $(LIBPMEMU_OBJECTS) $(NVMEMUL_OBJECTS) $(PMDK_OBJECTS) $(SETTLE_OBJECTS))

# What glibc's loader makes of $PLATFORM in a 64-bit process.
export SETTLE_PLATFORMS := x86_64 haswell xeon_phi
SETTLE_LINKS := $(SETTLE_PLATFORMS:%=$(BUILD)/settle/%.so)

LIBRARIES := $(addprefix $(BUILD)/,libpmemu.so libnvmemul.so libnvmemul.so.1 \
	       libpmemu-pmdk.so libpmemu-settle.so settle/i686.so) $(SETTLE_LINKS)

.PHONY: libraries
programs libraries: $(LIBRARIES)

$(SHARED_OBJECTS): ALL_CFLAGS += -fno-plt
$(SHARED_OBJECTS) $(call objects,$(LIBRARY_SOURCES)): ALL_CFLAGS += -fPIC -fno-semantic-interposition
$(SHARED_OBJECTS) $(call objects,$(LIBRARY_SOURCES)): tools/libpmemu/libpmemu.mk
# A program's own pmemu_settle() stands in for the shim's.
$(call objects,tools/libpmemu/settle_shim.c): ALL_CFLAGS += -fsemantic-interposition
# The hook for inline flushes saves no vector register for these. With LTO, the macros of
# pmemu_inline.h would reach the library's own flushes.
$(call objects,tools/libpmemu/inline.c tools/libpmemu/persist.c): \
	ALL_CFLAGS += -mgeneral-regs-only -fno-lto
# The shim knows libpmem's own calls by their return addresses.
$(PMDK_OBJECTS): ALL_CFLAGS += -fno-optimize-sibling-calls

# They leave destructors with threads, so they are never unloaded. A program's
# own function of one of their names does not take its place.
define link_library
$(call say,LD,$@)
$(Q)rm -f $@ && $(CC) $(CFLAGS) $(LDFLAGS) -shared -o $@ -Wl,-soname,$(@F) \
	$(patsubst %,-Xlinker --version-script=%,$(filter %.map,$^)) \
	-Wl,-Bsymbolic-functions,-z,nodelete,-z,defs,-z,now,--no-as-needed \
	$(filter-out %.map,$^) $1 -pthread -ldl
endef

BESIDE := -Wl,-rpath,'$$ORIGIN'
# Of the two copies that a process may have, the loader's first serves both.
ONE_LIBPMEMU := -Wl,--export-dynamic-symbol='pmemu_*',--dynamic-list-data,--export-dynamic-symbol='tls_*'

# It needs libc alone: with -z defs, a call into any other library fails to link.
$(BUILD)/libpmemu.so.1: $(LIBPMEMU_OBJECTS) \
			$(call archives_of,tools/lib/netlink tools/lib/base) tools/libpmemu/libpmemu.map
	$(call link_library)

$(BUILD)/libpmemu.so: %: %.1
	$(Q)ln -sf $(<F) $@

# People copy this one file, so it has libpmemu inside, and Quartz's own soname.
$(BUILD)/libnvmemul.so: $(NVMEMUL_OBJECTS) $(LIBPMEMU_OBJECTS) \
			$(filter $(LIBRARY_ARCHIVES),$(call below,tools/libpmemu/nvmemul)) \
			tools/libpmemu/libnvmemul.map tools/libpmemu/libpmemu.map
	$(call link_library,$(TOOL_LIBS) $(ONE_LIBPMEMU))

# The soname that pmemu 0.1.0 gave it. This one only loads the other.
$(BUILD)/libnvmemul.so.1: $(BUILD)/libnvmemul.so tools/libpmemu/libnvmemul.map
	$(call link_library,$(BESIDE) -Xlinker --undefined-version)

$(BUILD)/libpmemu-pmdk.so: $(PMDK_OBJECTS) $(BUILD)/libpmemu.so.1 tools/libpmemu/libpmemu-pmdk.map
	$(call link_library,$(BESIDE))

# Every process of a run loads it, so it goes without libpmemu.
$(BUILD)/libpmemu-settle.so: $(SETTLE_OBJECTS) $(call archives_of,tools/lib/binary) \
			     tools/libpmemu/libpmemu-settle.map
	$(call link_library,-Xlinker --export-dynamic-symbol=pmemu_settle)

$(SETTLE_LINKS): $(BUILD)/libpmemu-settle.so
	@mkdir -p $(@D)
	$(Q)ln -sf ../$(<F) $@

# A 32-bit process preloads this empty library, or its loader would complain.
$(BUILD)/settle/i686.so:
	$(call say,LD,$@)
	@mkdir -p $(@D)
	$(Q)$(CC) -m32 -nostdlib -shared -Wl,-z,relro,-z,now -o $@ -x c /dev/null

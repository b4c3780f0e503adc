# SPDX-License-Identifier: GPL-2.0

PKG_CONFIG ?= pkg-config

# Each is the name for pkg-config, apt and dnf.
TOOL_LIBRARIES := libnl-genl-3.0:libnl-genl-3-dev:libnl3-devel \
		  libconfig:libconfig-dev:libconfig-devel \
		  jansson:libjansson-dev:jansson-devel \
		  libsystemd:libsystemd-dev:systemd-devel \
		  numa:libnuma-dev:numactl-devel

pkg_names = $(foreach library,$1,$(firstword $(subst :, ,$(library))))
pkg_config = $(shell $(PKG_CONFIG) $1 $(call pkg_names,$2) 2>/dev/null)

# A recipe that names every missing one of the libraries in $1.
define require_libraries
@command -v $(PKG_CONFIG) >/dev/null || { \
	echo "$(PKG_CONFIG) is missing: apt install pkgconf, or dnf install pkgconf-pkg-config" >&2; \
	exit 1; }; \
status=0; IFS=:; for library in $1; do \
	set -- $$library; \
	$(PKG_CONFIG) --exists $$1 || { status=1; \
	echo "The library $$1 is missing: apt install $$2, or dnf install $$3" >&2; }; \
done; exit $$status
endef

TOOL_CFLAGS := $(patsubst -I%,-isystem %,$(call pkg_config,--cflags,$(TOOL_LIBRARIES)))
TOOL_LIBS := -Wl,--as-needed $(call pkg_config,--libs,$(TOOL_LIBRARIES))

COMMON_SOURCES := $(wildcard tools/lib/*/*.c arch/*.c arch/x86/*.c)
COMMON_OBJECTS := $(call objects,$(COMMON_SOURCES))
PMEMUCTL_OBJECTS := $(call objects,$(wildcard tools/pmemuctl/*.c tools/pmemuctl/*/*.c))

.PHONY: tool-libraries
tool-libraries:
	$(call require_libraries,$(TOOL_LIBRARIES))

$(COMMON_OBJECTS) $(PMEMUCTL_OBJECTS): ALL_CFLAGS += $(TOOL_CFLAGS)
$(COMMON_OBJECTS) $(PMEMUCTL_OBJECTS): | tool-libraries

# Programs look for the presets beside themselves.
$(BUILD)/devices.conf: daemon/devices.conf
	$(call say,CP,$@)
	$(Q)install -D -m 644 $< $@

$(BUILD)/libcommon.a $(BUILD)/unit-tests: | $(BUILD)/devices.conf

$(BUILD)/libcommon.a: $(COMMON_OBJECTS)
	$(call say,AR,$@)
	$(Q)rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/pmemuctl: $(PMEMUCTL_OBJECTS) $(BUILD)/libcommon.a
	$(call say,LD,$@)
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(TOOL_LIBS)

programs: $(BUILD)/pmemuctl

# SPDX-License-Identifier: GPL-2.0

PKG_CONFIG ?= pkg-config

# Each is the name for pkg-config, apt and dnf.
TOOL_LIBRARIES := libnl-genl-3.0:libnl-genl-3-dev:libnl3-devel \
		  libconfig:libconfig-dev:libconfig-devel \
		  jansson:libjansson-dev:jansson-devel \
		  libsystemd:libsystemd-dev:systemd-devel \
		  smartcols:libsmartcols-dev:libsmartcols-devel \
		  numa:libnuma-dev:numactl-devel \
		  libelf:libelf-dev:elfutils-libelf-devel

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
TOOL_LIBS := -pthread -Wl,--as-needed,--gc-sections \
	     $(call pkg_config,--libs,$(TOOL_LIBRARIES)) -lZydis -lcsv -lm

# Zydis and libcsv have no file for pkg-config. The function came with Zydis 4.
.PHONY: tool-libraries
tool-libraries:
	$(call require_libraries,$(TOOL_LIBRARIES))
	@$(CC) $(CPPFLAGS) -E -include Zydis/Decoder.h -x c /dev/null 2>/dev/null | \
		grep -q ZydisDecoderDecodeInstruction || { \
	echo "The library Zydis 4 is missing: apt install libzydis-dev, or dnf install zydis-devel" >&2; \
	exit 1; }
	@$(CC) $(CPPFLAGS) -E -include csv.h -x c /dev/null >/dev/null 2>&1 || { \
	echo "The library libcsv is missing: apt install libcsv-dev, or dnf install libcsv-devel" >&2; \
	exit 1; }

# From the bottom up.
LIBRARY_LAYERS := arch arch/x86 $(addprefix tools/lib/,base binary sys netlink device host \
		    formula events calibration curves fit trial report results config quartz)
PROGRAM_LAYERS := $(addprefix tools/pmemuctl/,cli target calibrate config devices plot sweep doctor \
		    selftest predict events pcl stat) tools/pmemuctl daemon
SHARED_LAYERS := tools/libpmemu tools/libpmemu/nvmemul tools/libpmemu/pmdk tools/slurm

sources_of = $(wildcard $(addsuffix /*.c,$1))
objects_of = $(call objects,$(call sources_of,$1))
# In this order, an archive can call only into those after it.
archives_of = $(patsubst %,$(BUILD)/obj/%.a,$(filter $1,$(layers)))
# All that a folder may link with.
below = $(call archives_of,$(filter-out $1,$(reach.$1)))

define compile_layer
$(call objects_of,$1): INCLUDES := $(call includes_of,$1) $(TOOL_CFLAGS)
$(call objects_of,$1): | $(call views_of,$1) tool-libraries

# Or make would link the folder from a source of its name that an old build knew.
$1: ;
$(BUILD)/obj/$1.a: $(call objects_of,$1) $1
	$$(call say,AR,$$@)
	$(Q)rm -f $$@ && $(AR) rcs $$@ $$(filter %.o,$$^)
endef

top := .
views := $(BUILD)/views
include arch/layers.mk
$(foreach folder,$(LIBRARY_LAYERS) $(PROGRAM_LAYERS) $(SHARED_LAYERS), \
	$(eval $(call layer,$(folder)))$(eval $(call compile_layer,$(folder))))

# For the tests and the lab.
LIBRARY_SOURCES := $(call sources_of,$(LIBRARY_LAYERS))
LIBRARY_ARCHIVES := $(call archives_of,$(LIBRARY_LAYERS))

# A program that does not calibrate then has no flush instruction, which would degrade its runs.
$(call objects,$(LIBRARY_SOURCES)): ALL_CFLAGS += -ffunction-sections -fdata-sections
$(call objects,$(LIBRARY_SOURCES)): tools/tools.mk

# Programs look for the presets beside themselves.
$(BUILD)/devices.conf: daemon/devices.conf
	$(call say,CP,$@)
	$(Q)install -D -m 644 $< $@

$(BUILD)/obj/tools/lib/config.a $(BUILD)/unit-tests: | $(BUILD)/devices.conf

$(BUILD)/pmemuctl: $(call objects_of,tools/pmemuctl) $(call below,tools/pmemuctl)
$(BUILD)/pmemud: $(call objects_of,daemon) $(call below,daemon)
$(BUILD)/pmemuctl $(BUILD)/pmemud:
	$(call say,LD,$@)
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(TOOL_LIBS)

programs: $(BUILD)/pmemuctl $(BUILD)/pmemud

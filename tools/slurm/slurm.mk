# SPDX-License-Identifier: GPL-2.0
#
# Only these goals need Slurm's headers. Documentation/admin/slurm.md describes them.

SLURM_PLUGIN_DIR ?= $(LIBDIR)/slurm
SPANK_OBJECTS := $(call objects_of,tools/slurm)

.PHONY: slurm-plugin slurm-headers slurm-install slurm-uninstall
slurm-plugin: $(BUILD)/spank_pmemu.so

slurm-headers:
	@$(CC) $(CPPFLAGS) -E -include slurm/spank.h -x c /dev/null >/dev/null 2>&1 || { \
	echo "Slurm's headers are missing: apt install libslurm-dev, or dnf install slurm-devel" >&2; \
	exit 1; }

$(SPANK_OBJECTS): ALL_CFLAGS += -fPIC
$(SPANK_OBJECTS): | slurm-headers

# The program that loads it supplies Slurm's functions.
$(BUILD)/spank_pmemu.so: $(SPANK_OBJECTS) tools/slurm/plugin.map
	$(call say,LD,$@)
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) -shared -o $@ $(SPANK_OBJECTS) \
		-Wl,--version-script=tools/slurm/plugin.map

slurm-install: $(BUILD)/spank_pmemu.so
	$(Q)umask 022 && install -D -m 644 -t '$(DESTDIR)$(SLURM_PLUGIN_DIR)' $<

slurm-uninstall:
	$(Q)rm -f '$(DESTDIR)$(SLURM_PLUGIN_DIR)/spank_pmemu.so'

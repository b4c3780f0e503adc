# SPDX-License-Identifier: GPL-2.0
#
# pmemu-lab builds these goals itself. The modules are for kernel LAB_KERNEL:
#
#   lab-programs    the plugin and labctl
#   lab-silicon     pmemu_lab.ko, the simulated PMU
#   lab-module      pmemu.ko with its registers in pmemu_lab.ko
#   lab-production  pmemu.ko as a real machine gets it

LAB_KERNEL ?= 6.1
LAB_OUT := $(BUILD)/lab/$(LAB_KERNEL)
LAB_OBJECTS := $(LAB_OUT)/objects
LAB_KDIR := $(or $(PMEMU_LAB_CACHE),$(BUILD)/lab/kernels)/$(LAB_KERNEL)/build

# For workloads that read the lab's counts or switch its latency.
LAB_MAP_OBJECT := $(call objects,tools/lab/labctl/map.c)
# And for those that make it a whole device.
LAB_SETUP_OBJECTS := $(LAB_MAP_OBJECT) \
	$(call objects,$(addprefix tools/lab/labctl/,extent.c pages.c parse.c second.c setup.c))

# $(call link,FLAGS) is the recipe for a program of the lab or of the tests.
define link
$(call say,LD,$@)
@mkdir -p $(@D)
$(Q)$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $(filter-out %.a,$^) $(filter %.a,$^) $1
endef

.PHONY: lab-programs lab-silicon lab-module lab-production lab-always
lab-programs: $(BUILD)/lab/memory.so $(BUILD)/lab/bin/labctl $(BUILD)/lab/bin/devices.conf
lab-silicon: $(LAB_OUT)/silicon/pmemu_lab.ko
lab-module: $(LAB_OUT)/module/pmemu.ko
lab-production: $(LAB_OUT)/production/pmemu.ko

LAB_PLUGIN_OBJECTS := $(call objects,$(wildcard tools/lab/plugin/*.c))

# Optimised whatever CFLAGS says: its speed is the speed of the lab's cache.
$(LAB_PLUGIN_OBJECTS): ALL_CFLAGS += -fPIC -O2

$(BUILD)/lab/memory.so: $(LAB_PLUGIN_OBJECTS)
	$(call say,LD,$@)
	@mkdir -p $(@D)
	$(Q)$(CC) -shared -o $@ $^ -lZydis

LABCTL_OBJECTS := $(call objects,$(wildcard tools/lab/labctl/*.c))

$(LABCTL_OBJECTS): ALL_CFLAGS += $(TOOL_CFLAGS)
$(LABCTL_OBJECTS): | tool-libraries

$(BUILD)/lab/bin/labctl: $(LABCTL_OBJECTS) $(LIBRARY_ARCHIVES)
	$(call link,$(TOOL_LIBS) -lm)

# A program looks for the presets beside itself.
$(BUILD)/%/devices.conf: daemon/devices.conf
	$(call say,CP,$@)
	$(Q)install -D -m 644 $< $@

$(LAB_KDIR)/Module.symvers:
	$(Q)BUILD='$(BUILD)' tools/lab/get-kernel $(LAB_KERNEL) >/dev/null

# kbuild takes seconds to find nothing to do, so it runs only after a change,
# or for KBUILD_FLAGS such as C=2. A directory changes when a file is removed.
LAB_KBUILD_INPUTS := $(LAB_KDIR)/Module.symvers tools/lab/lab.mk \
		     $(if $(KBUILD_FLAGS),lab-always)
LAB_PMEMU_INPUTS := $(LAB_KBUILD_INPUTS) $(shell find kmod arch include)
LAB_SILICON_SOURCES := $(wildcard tools/lab/*.h tools/lab/silicon/*)

# lab_link_silicon DIRECTORY
define lab_link_silicon
@mkdir -p $1/tools/lab/silicon
$(Q)$(foreach file,$(LAB_SILICON_SOURCES),ln -sf '$(CURDIR)/$(file)' $1/$(file) &&) :
endef

$(LAB_OUT)/silicon/pmemu_lab.ko: $(LAB_KBUILD_INPUTS) $(LAB_SILICON_SOURCES)
	$(call say,KBUILD,$@)
	$(call lab_link_silicon,$(@D))
	$(Q)ln -sf tools/lab/silicon/Kbuild $(@D)/Kbuild
	$(Q)$(MAKE) --no-print-directory -C $(LAB_KDIR) M=$(abspath $(@D)) \
		$(KBUILD_FLAGS) modules
	@touch $@

# The two modules differ in one object, so they take turns in one directory.
define lab_build_pmemu
$(call say,KBUILD,$@)
@mkdir -p $(@D) $(LAB_OBJECTS)
$(Q)+flock $(LAB_OBJECTS) sh -c 'kmod/build-module $(LAB_KDIR) $(LAB_OBJECTS) \
	$(KBUILD_FLAGS) $1 && cp $(LAB_OBJECTS)/pmemu.ko $@'
endef

$(LAB_OUT)/module/pmemu.ko: $(LAB_PMEMU_INPUTS) $(LAB_OUT)/silicon/pmemu_lab.ko
	$(call lab_link_silicon,$(LAB_OBJECTS))
	$(call lab_build_pmemu,PMEMU_REGS=tools/lab/silicon/shim.o \
		KBUILD_EXTRA_SYMBOLS=$(abspath $(LAB_OUT))/silicon/Module.symvers)

$(LAB_OUT)/production/pmemu.ko: $(LAB_PMEMU_INPUTS)
	$(call lab_build_pmemu)

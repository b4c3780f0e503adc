# SPDX-License-Identifier: GPL-2.0
#
# Documentation/admin/install.md describes these goals and variables.

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
UNITDIR ?= $(PREFIX)/lib/systemd/system
SCDOC ?= scdoc

MAN_PAGES := $(patsubst Documentation/man/%.scd,$(BUILD)/man/%,$(wildcard Documentation/man/*.scd))
INSTALL_ENV = BUILD='$(BUILD)' DESTDIR='$(DESTDIR)' PREFIX='$(PREFIX)' \
	      LIBDIR='$(LIBDIR)' UNITDIR='$(UNITDIR)'

.PHONY: man install uninstall dkms-source dkms-install dkms-uninstall deb
man: $(MAN_PAGES)

$(BUILD)/man/%: Documentation/man/%.scd
	$(call say,SCDOC,$<)
	@command -v $(SCDOC) >/dev/null || { \
		echo "$(SCDOC) is missing: apt install scdoc, or dnf install scdoc" >&2; exit 1; }
	@mkdir -p $(@D)
	$(Q)$(SCDOC) <$< >$@

install: $(BUILD)/pmemuctl $(BUILD)/pmemud libraries man

install uninstall:
	$(Q)$(INSTALL_ENV) tools/packaging/install-files $@

dkms-source dkms-install dkms-uninstall:
	$(Q)DESTDIR='$(DESTDIR)' tools/packaging/install-module $(@:dkms-%=%)

deb:
	$(Q)tools/packaging/build-deb '$(BUILD)'

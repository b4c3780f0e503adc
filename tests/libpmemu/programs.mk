# SPDX-License-Identifier: GPL-2.0
#
# Programs as the libraries' users write them: they link nothing of the tools.

LIBRARY_USERS := $(patsubst tests/libpmemu/%.c,$(BUILD)/lab/bin/%,$(wildcard tests/libpmemu/*.c))

.PHONY: library-users
library-users: $(LIBRARY_USERS)

$(BUILD)/lab/bin/uses-heap $(BUILD)/lab/bin/uses-flush: USER_LIBS := -lpmemu -lnuma
$(BUILD)/lab/bin/uses-inline $(BUILD)/lab/bin/uses-settle: USER_LIBS := -lpmemu
$(BUILD)/lab/bin/uses-quartz: USER_LIBS := -lnvmemul -lnuma
$(BUILD)/lab/bin/uses-pmdk: USER_LIBS := -lpmemobj -lpmem
$(BUILD)/lab/bin/uses-pmem2: USER_LIBS := -lpmem2
$(BUILD)/lab/bin/uses-signals: USER_LIBS := -lpmem -lpmemu
$(BUILD)/lab/bin/loads-library: USER_LIBS := -ldl

$(call objects,tests/libpmemu/uses-inline.c): ALL_CFLAGS += -include pmemu_inline.h -mclwb -mclflushopt

$(LIBRARY_USERS): $(BUILD)/lab/bin/%: $(BUILD)/obj/tests/libpmemu/%.o | libraries
	$(call say,LD,$@)
	@mkdir -p $(@D)
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) -pthread -o $@ $< -L$(BUILD) \
		-Wl,-rpath,'$$ORIGIN/../..' $(USER_LIBS)

BARE_FLUSH := $(BUILD)/lab/bin/uses-bare-flush
OTHER_KINDS := $(addprefix $(BARE_FLUSH),-static -hooked .so)
library-users: $(OTHER_KINDS)
$(BARE_FLUSH)-hooked: KIND := -include include/pmemu_inline.h -L$(BUILD) -lpmemu \
			      -Wl,-rpath,'$$ORIGIN/../..'
$(BARE_FLUSH)-static: KIND := -static
$(BARE_FLUSH).so: KIND := -shared -fPIC
$(OTHER_KINDS): tests/libpmemu/uses-bare-flush.c | libraries
	$(call say,LD,$@)
	@mkdir -p $(@D)
	$(Q)$(CC) $(CFLAGS) -o $@ $< $(KIND)

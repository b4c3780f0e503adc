# SPDX-License-Identifier: GPL-2.0

TEST_SOURCES := $(wildcard tests/lab/programs/*.c)
TEST_OBJECTS := $(call objects,$(TEST_SOURCES))
TEST_PROGRAMS := $(patsubst tests/lab/programs/%.c,$(BUILD)/lab/bin/%,$(TEST_SOURCES))

.PHONY: test-programs check check-full demo
test-programs: programs lab-programs $(TEST_PROGRAMS)

$(TEST_OBJECTS): ALL_CFLAGS += $(TOOL_CFLAGS) -pthread
$(TEST_OBJECTS): | tool-libraries

$(TEST_PROGRAMS): $(BUILD)/lab/bin/%: $(BUILD)/obj/tests/lab/programs/%.o \
				      $(LAB_MAP_OBJECT) $(LIBRARY_ARCHIVES)
	$(call say,LD,$@)
	@mkdir -p $(@D)
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) -pthread -o $@ $^ $(TOOL_LIBS) -lm

# The scripts build for themselves: this make looked for the libraries before
# install-deps had run.
check:
	$(Q)tools/packaging/install-deps check
	$(Q)BUILD='$(BUILD)' tests/run

check-full:
	$(Q)tools/packaging/install-deps full
	$(Q)BUILD='$(BUILD)' tools/lab/get-kernel debug >/dev/null
	$(Q)BUILD='$(BUILD)' tests/run --full

demo:
	$(Q)tools/packaging/install-deps lab
	$(Q)BUILD='$(BUILD)' tests/demo

# What the package tests install. It follows HEAD, so it is made afresh.
.PHONY: test-packages
test-packages: $(LAB_KDIR)/Module.symvers
	$(Q)tests/lab/packages/prepare $(LAB_KDIR) $(BUILD)/lab/packages

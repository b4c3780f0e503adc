# SPDX-License-Identifier: GPL-2.0

FUZZ_CC ?= clang
FUZZ_SECONDS ?= 20
ALL_FUZZERS := $(notdir $(wildcard tests/fuzz/seeds/*))
FUZZERS ?= $(ALL_FUZZERS)

fuzzed = $(patsubst %.c,$(BUILD)/obj/fuzzed/%.o,$1)

$(BUILD)/obj/fuzzed/%.o: %.c | tool-libraries
	$(call say,CC,$< (fuzzed))
	@mkdir -p $(@D)
	$(Q)$(FUZZ_CC) $(ALL_CFLAGS) $(TOOL_CFLAGS) $(SANITIZERS) -O1 \
		-Wno-missing-field-initializers \
		-fsanitize=fuzzer-no-link,float-cast-overflow -c -o $@ $<

$(BUILD)/libfuzzed.a: $(call fuzzed,$(LIBRARY_SOURCES) $(PURE_COMMAND_SOURCES))
	$(call say,AR,$@)
	$(Q)rm -f $@ && $(AR) rcs $@ $^

$(ALL_FUZZERS:%=$(BUILD)/fuzz-%): $(BUILD)/fuzz-%: \
		$(call fuzzed,tests/fuzz/%.c tests/fuzz/fuzz.c) \
		$(BUILD)/libfuzzed.a | $(BUILD)/devices.conf
	$(call say,LD,$@)
	$(Q)$(FUZZ_CC) $(SANITIZERS) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(TOOL_LIBS)

.PHONY: fuzz fuzzers
fuzzers: $(FUZZERS:%=$(BUILD)/fuzz-%)

# A second make, as this one looked for the libraries before install-deps ran.
fuzz:
	$(Q)tools/packaging/install-deps fuzz
	$(Q)$(MAKE) --no-print-directory fuzzers
	$(Q)BUILD='$(BUILD)' tests/fuzz/run $(FUZZ_SECONDS) $(FUZZERS)

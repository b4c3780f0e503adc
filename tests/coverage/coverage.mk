# SPDX-License-Identifier: GPL-2.0

.PHONY: coverage
coverage:
	$(Q)tools/packaging/install-deps coverage
	$(Q)BUILD='$(BUILD)' tests/coverage/run

# tests/coverage/run sets this for every make below it, the lab's included.
ifdef PMEMU_COVERAGE
# gcov's own execvp() would write its files from a process that is being slowed.
$(call objects_of,$(layers)) $(UNIT_OBJECTS): \
	ALL_CFLAGS += -O0 --coverage -fno-builtin-execvp -include tests/coverage/exit.h
$(SHARED_OBJECTS): ALL_CFLAGS += -fprofile-update=atomic
override LDFLAGS += --coverage
SANITIZERS :=
endif

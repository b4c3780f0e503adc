# SPDX-License-Identifier: GPL-2.0

# Static, as it starts hundreds of times.
$(BUILD)/bench/traffic: $(call objects,tests/bench/device/traffic.c tests/bench/accuracy/work.c)
	$(call link,-static)

$(BUILD)/bench/btree: $(call objects,tests/bench/device/btree.c) $(WORK_OBJECTS)
	$(call link,-pthread)

$(BUILD)/bench/writes: $(call objects,tests/bench/device/writes.c) $(WORK_OBJECTS)
	$(call link,-pthread)

$(BUILD)/bench/step: $(call objects,tests/bench/device/step.c tests/bench/accuracy/work.c \
		       tools/lib/base/samples.c tools/lib/base/tsc.c)
	$(call link,-pthread -lm)

$(BUILD)/bench/hooked-%: tests/bench/device/%.c $(WORK_OBJECTS) $(BUILD)/libpmemu.so
	$(call link,-D_GNU_SOURCE -I. -include include/pmemu_inline.h -pthread -Xlinker -rpath='$$ORIGIN/..')

.PHONY: bench-device
bench-programs: $(addprefix $(BUILD)/bench/,traffic btree hooked-btree writes hooked-writes \
		  step device-row devices.conf)

# CPUS names the lab's CPUs, and ROWS some of the groups in rows.sh and curves.sh. SPAN_MS
# is about how long a synthetic run is timed for.
bench-device: bench-programs libraries
	$(Q)tools/packaging/install-deps bench
	$(Q)BUILD='$(BUILD)' tests/bench/device/table '$(or $(CPUS),skx spr)' $(ROWS)

# SPDX-License-Identifier: GPL-2.0

# Static, as it starts hundreds of times.
$(BUILD)/bench/traffic: $(call objects,tests/bench/device/traffic.c tests/bench/accuracy/work.c)
	$(call link,-static)

.PHONY: bench-device
bench-programs: $(addprefix $(BUILD)/bench/,traffic device-row devices.conf)

# CPUS names the lab's CPUs, and ROWS some of the groups in rows.sh. SPAN_MS is
# about how long a synthetic run is timed for.
bench-device: bench-programs
	$(Q)tools/packaging/install-deps bench
	$(Q)BUILD='$(BUILD)' tests/bench/device/table '$(or $(CPUS),skx spr)' $(ROWS)

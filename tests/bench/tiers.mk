# SPDX-License-Identifier: GPL-2.0

TIERS := tests/bench/tiers

$(BUILD)/bench/tiers: $(WORK_OBJECTS) \
		$(call objects,$(addprefix $(TIERS)/,chases.c memory.c parts.c tiers.c walk.c))
	$(call link,-pthread -lnuma)

$(BUILD)/bench/tiers-pool: $(call objects,$(TIERS)/pool.c) $(WORK_OBJECTS)
	$(call link,-pthread -lpmemobj)

# Apart from bench-programs, as one needs a library that install-deps may have yet to bring.
.PHONY: tiers-programs
tiers-programs: $(addprefix $(BUILD)/bench/,tiers tiers-pool)

$(BUILD)/bench/tiers-row: $(call objects,tests/bench/device/row.c $(ACCURACY)/rounds.c $(TIERS)/trial.c) \
		$(call objects,tools/lab/labctl/spawn.c) $(LAB_SETUP_OBJECTS) $(LIBRARY_ARCHIVES)
	$(call link,$(TOOL_LIBS) -lm)

.PHONY: bench-tiers
bench-programs: $(BUILD)/bench/tiers-row

# CPUS names the lab's CPUs, and ROWS some of the groups in rows.sh. SPAN_MS is about how
# long an emulated run is timed for.
bench-tiers: $(addprefix $(BUILD)/bench/,tiers-row devices.conf) libraries
	$(Q)tools/packaging/install-deps bench
	$(Q)$(MAKE) --no-print-directory tiers-programs
	$(Q)BUILD='$(BUILD)' $(TIERS)/table '$(or $(CPUS),skx spr zen4)' $(ROWS)

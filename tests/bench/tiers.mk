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

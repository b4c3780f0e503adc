# SPDX-License-Identifier: GPL-2.0

ACCURACY := tests/bench/accuracy

WORK_OBJECTS := $(call objects,$(ACCURACY)/work.c $(ACCURACY)/measure.c)

$(BUILD)/bench/static-workload: LDFLAGS += -static
$(BUILD)/bench/workload $(BUILD)/bench/static-workload: $(WORK_OBJECTS) \
		$(call objects,$(wildcard $(ACCURACY)/workload*.c))
	$(call link,-pthread)

$(BUILD)/bench/gcc-barrier: RUNTIME_CC := gcc -fopenmp
$(BUILD)/bench/llvm-barrier: RUNTIME_CC := clang -fopenmp
$(BUILD)/bench/mpi-ping-pong: RUNTIME_CC := mpicc.mpich
$(BUILD)/bench/gcc-barrier $(BUILD)/bench/llvm-barrier: $(ACCURACY)/openmp_barrier.c
$(BUILD)/bench/mpi-ping-pong: $(ACCURACY)/mpi_ping_pong.c

RUNTIME_PROGRAMS := $(addprefix $(BUILD)/bench/,gcc-barrier llvm-barrier mpi-ping-pong)
$(RUNTIME_PROGRAMS): $(WORK_OBJECTS)
	$(call say,LD,$@)
	@mkdir -p $(@D)
	$(Q)$(RUNTIME_CC) $(WARNINGS) $(INCLUDES) $(CFLAGS) -o $@ $^

# Static, or loading its libraries would take longer than it is to live.
$(BUILD)/bench/brief: $(call objects,$(ACCURACY)/brief.c $(ACCURACY)/work.c)
	$(call link,-static)

$(BUILD)/bench/accuracy-row: $(call objects,$(ACCURACY)/row.c)
$(BUILD)/bench/device-row: $(call objects,tests/bench/device/row.c)
$(BUILD)/bench/accuracy-row $(BUILD)/bench/device-row: \
		$(call objects,$(ACCURACY)/rounds.c $(ACCURACY)/trial.c) \
		$(LAB_SETUP_OBJECTS) $(LIBRARY_ARCHIVES)
	$(call link,$(TOOL_LIBS) -lm)

.PHONY: bench bench-programs runtime-programs bench-accuracy
bench-programs: $(addprefix $(BUILD)/bench/,workload static-workload brief accuracy-row)
# Apart, as they need compilers that install-deps may have yet to bring.
runtime-programs: $(RUNTIME_PROGRAMS)

# ROWS names some of the groups in rows.sh. SPEED is the lab's --speed.
SPEED ?= 20
bench-accuracy: bench-programs libraries
	$(Q)tools/packaging/install-deps bench
	$(Q)$(MAKE) --no-print-directory runtime-programs
	$(Q)BUILD='$(BUILD)' tools/lab/pmemu-lab run --speed $(SPEED) --timeout 3600 -- \
		env SPEED=$(SPEED) $(ACCURACY)/rows.sh $(ROWS)

.PHONY: bench-sweep
bench-sweep: libraries
	$(Q)BUILD='$(BUILD)' tools/lab/pmemu-lab run --no-spin --speed 1 --timeout 3600 -- tests/bench/sweep

BENCHMARKS := bench-model bench-accuracy \
	      bench-cpus bench-machines bench-device \
	      bench-patterns bench-fraction bench-tiers bench-cost bench-alloc bench-inline \
	      bench-sweep

# One after another even under -j: nothing may run beside a timed guest.
bench:
	$(Q)tools/packaging/install-deps bench
	$(Q)status=0; for goal in $(BENCHMARKS); do \
		printf '\nmake %s\n\n' "$$goal"; \
		$(MAKE) --no-print-directory $$goal || status=1; \
	done; exit $$status

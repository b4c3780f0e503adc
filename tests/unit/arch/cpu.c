// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>

#include "arch/x86/cpu.h"
#include "arch/model.h"
#include "tests/unit/unit.h"
#include "tools/lib/sys/identity.h"

/* From Intel's and Linux's mapfile.csv: each model, and both ends of each range. */
static const struct {
	const char *key, *family, *models;
} known[] = {
	{ "bnl", "GenuineIntel-6", "1C 26 27 35 36" },
	{ "wsm-ex", "GenuineIntel-6", "2F" },
	{ "snb", "GenuineIntel-6", "2A" },
	{ "jkt", "GenuineIntel-6", "2D" },
	{ "ivb", "GenuineIntel-6", "3A" },
	{ "ivt", "GenuineIntel-6", "3E" },
	{ "hsw", "GenuineIntel-6", "3C 45 46" },
	{ "hsx", "GenuineIntel-6", "3F" },
	{ "bdw", "GenuineIntel-6", "3D 47 56" },
	{ "bdx", "GenuineIntel-6", "4F" },
	{ "skl", "GenuineIntel-6", "4E 5E 8E 9E A5 A6" },
	{ "skx", "genuineintel-6", "55" },
	{ "icl", "GenuineIntel-6", "7D 7E" },
	{ "icx", "GenuineIntel-6", "6A 6C" },
	{ "tgl", "GenuineIntel-6", "8C 8D" },
	{ "rkl", "GenuineIntel-6", "A7" },
	{ "adl", "GenuineIntel-6", "97 9A" },
	{ "adl-n", "GenuineIntel-6", "BE" },
	{ "rpl", "GenuineIntel-6", "B7 BA BF" },
	{ "mtl", "GenuineIntel-6", "AA AC B5" },
	{ "arl", "GenuineIntel-6", "C5 C6" },
	{ "lnl", "GenuineIntel-6", "BD" },
	{ "ptl", "GenuineIntel-6", "CC D5 E5" },
	{ "spr", "GenuineIntel-6", "8F" },
	{ "emr", "GenuineIntel-6", "CF" },
	{ "gnr", "GenuineIntel-6", "AD AE" },
	{ "srf", "GenuineIntel-6", "AF" },
	{ "cwf", "GenuineIntel-6", "DD" },
	{ "zen2", "AuthenticAMD-23", "30 31 FF" },
	{ "zen3", "AuthenticAMD-25", "00 0F 20 2F 40 5F" },
	{ "zen4", "AuthenticAMD-25", "10 1F 30 3F 60 FF" },
	{ "zen5", "AuthenticAMD-26", "00 2F 40 4F 60 7F" },
};

static const struct pmemu_cpu *find(const char *key)
{
	struct pmemu_cpu_id id;

	ck_assert_msg(pmemu_cpu_id_parse(key, &id), "%s", key);
	return pmemu_cpu_find(&id);
}

TEST_ROWS(model_has_its_table, known)
{
	const struct pmemu_cpu *cpu = pmemu_cpu_by_key(known[_i].key);

	ck_assert_ptr_nonnull(cpu);
	for (size_t at = 0; at < strlen(known[_i].models); at += 3) {
		char key[32];

		snprintf(key, sizeof(key), "%s-%.2s-1", known[_i].family,
			 known[_i].models + at);
		ck_assert_msg(find(key) == cpu, "%s is not %s", key, cpu->key);
	}
}

static const char *const strangers[] = {
	"CentaurHauls-6-55",
	"GenuineIntelX-6-55",
	"AuthenticAMD-6-55",
	"GenuineIntel-15-55",
	"AuthenticAMD-23-2F",
	"AuthenticAMD-26-50",
	/* The zeros that end a list of models are no model. */
	"GenuineIntel-6-0",
};

TEST_ROWS(unknown_cpu_has_no_table, strangers)
{
	ck_assert_ptr_null(find(strangers[_i]));
}

TEST(no_table_hides_another)
{
	for (const struct pmemu_cpu *const *cpu = pmemu_cpus; *cpu; cpu++) {
		struct pmemu_cpu_id id = { (*cpu)->vendor, (*cpu)->family, 0,
					   0 };
		const struct pmemu_model_range *range;

		ck_assert_ptr_eq(pmemu_cpu_by_key((*cpu)->key), *cpu);
		for_each_model_range(range, *cpu)
			for (id.model = range->first; id.model <= range->last;
			     id.model++)
				ck_assert_ptr_eq(pmemu_cpu_find(&id), *cpu);
	}
}

TEST(only_skylake_sp_has_a_published_fit)
{
	const struct pmemu_cpu *skx = pmemu_cpu_by_key("skx");
	u32 needed = pmemu_model_signals(PMEMU_MODEL_FULL);

	ck_assert_uint_eq(pmemu_cpu_signals(skx) & needed, needed);
	for (const struct pmemu_cpu *const *cpu = pmemu_cpus; *cpu; cpu++)
		ck_assert_int_eq((*cpu)->has_published_fit, *cpu == skx);
}

TEST(hybrid_cpu_has_the_signals_of_both_core_types)
{
	const struct pmemu_cpu *adl = pmemu_cpu_by_key("adl");

	ck_assert_ptr_nonnull(pmemu_cpu_event(adl, PMEMU_CORE_MAIN,
					      PMEMU_SIGNAL_DIRTY_LINES));
	ck_assert(!(pmemu_cpu_signals(adl) & BIT(PMEMU_SIGNAL_DIRTY_LINES)));
	ck_assert(pmemu_cpu_signals(adl) & BIT(PMEMU_SIGNAL_L3_STALLS));
}

/* The protocol's masks and arrays go by these numbers. */
static const char *const numbered[] = {
	"l3_stalls",	"store_stalls",	  "l2_stalls",	  "l1_stalls",
	"l3_hits",	"l3_misses",	  "remote_loads", "read_lines",
	"remote_lines", "dirty_lines",	  "fills",	  "far_fills",
	"remote_fills", "expander_fills", "stores",
};

TEST_ROWS(signal_keeps_its_number, numbered)
{
	ck_assert_str_eq(pmemu_signal_name(_i), numbered[_i]);
}

TEST(every_signal_has_a_name)
{
	for (enum pmemu_signal i = 0; i < PMEMU_NR_SIGNALS; i++) {
		ck_assert_ptr_nonnull(pmemu_signal_name(i));
		ck_assert_int_eq(pmemu_signal_by_name(pmemu_signal_name(i)), i);
	}
	ck_assert_int_eq(pmemu_signal_by_name("l3"), PMEMU_NR_SIGNALS);
}

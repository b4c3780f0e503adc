// SPDX-License-Identifier: GPL-2.0
/* The CPU tables against the vendors' event files. */
#include <stdio.h>

#include "tests/unit/arch/cpu_files.h"
#include "tests/unit/unit.h"

#define LINUX(directory) "linux-6.1/" directory "/*.json"
#define NEWER_LINUX(directory) "newer/linux-6.12/" directory "/*.json"

#define UMASK_BITS 0xff00ULL
#define UMASK_EXTENSION_BITS 0xff0000000000ULL

#define E_CORE .type = PMEMU_CORE_EFFICIENT

/* Only Zen 5's file has one name for L2's own prefetchers. */
#define ZEN5_PREFETCHES \
	.borrowed = "l2_pf_miss_l2_l3.l2_hwpf", .lender = NEWER_LINUX("amdzen5")

/* Sapphire Rapids' file has this event, but not with its counter mask. */
#define GNR_MISS_CYCLES                                            \
	.borrowed = "OFFCORE_REQUESTS_OUTSTANDING.CYCLES_WITH_L3", \
	.lender = INTEL("GNR", "graniterapids")

/**
 * struct vendor_source - event files that a core must agree with
 * @key: of the CPU
 * @files: a pattern for glob()
 * @type: of the core
 * @stand_in: the files are another CPU's, which has the same core
 * @kin: they are a near relative's, which has the encodings under any name
 * @unlisted: the signals that they lack
 * @borrowed: how the name of an event begins that only @lender has
 * @lender: as @files
 */
static const struct vendor_source {
	const char *key, *files;
	enum pmemu_core_type type;
	bool stand_in, kin;
	u32 unlisted;
	const char *borrowed, *lender;
} sources[] = {
	{ "bnl", .files = INTEL("BNL", "bonnell") },
	{ "wsm-ex", .files = INTEL("WSM-EX", "WestmereEX") },
	{ "snb", INTEL("IVB", "ivybridge"), .kin = true,
	  .unlisted = PMEMU_SIGNAL(L1_STALLS) },
	{ "jkt", .files = INTEL("JKT", "Jaketown") },
	{ "ivb", .files = INTEL("IVB", "ivybridge") },
	{ "ivt", .files = INTEL("IVT", "ivytown") },
	{ "hsw", INTEL("IVT", "ivytown"), .kin = true,
	  .unlisted = PMEMU_SIGNAL(L3_MISSES) },
	{ "hsx", .files = INTEL("HSX", "haswellx") },
	{ "bdw", INTEL("BDX", "broadwellx"), .stand_in = true },
	{ "bdx", .files = INTEL("BDX", "broadwellx") },
	{ "skl", INTEL("SKX", "skylakex"), .stand_in = true },
	{ "skx", .files = INTEL("SKX", "skylakex") },
	/* Its offcore events have other names. */
	{ "skx", INTEL("CLX", "cascadelakex"),
	  .unlisted = PMEMU_SIGNAL(REMOTE_LINES) },
	{ "skx", INTEL("CLX", "cascadelakex"), .kin = true },
	{ "skx", .files = LINUX("skylakex") },
	{ "icl", NEWER("RKL", "rocketlake"), .stand_in = true },
	{ "icx", .files = INTEL("ICX", "icelakex") },
	{ "tgl", .files = NEWER("TGL", "tigerlake") },
	{ "rkl", .files = NEWER("RKL", "rocketlake") },
	{ "adl", .files = INTEL("ADL", "alderlake_goldencove") },
	{ "adl", INTEL("ADL", "alderlake_gracemont"), E_CORE },
	{ "adl-n", .files = INTEL("ADL", "alderlake_gracemont") },
	{ "rpl", .files = INTEL("ADL", "alderlake_goldencove") },
	{ "rpl", INTEL("ADL", "alderlake_gracemont"), E_CORE },
	{ "mtl", .files = INTEL("MTL", "meteorlake_redwoodcove") },
	{ "mtl", INTEL("MTL", "meteorlake_crestmont"), E_CORE },
	{ "arl", .files = NEWER("ARL", "arrowlake_lioncove") },
	{ "arl", NEWER("ARL", "arrowlake_skymont"), E_CORE },
	{ "arl", NEWER("ARL", "arrowlake_crestmont"), E_CORE },
	{ "lnl", .files = NEWER("LNL", "lunarlake_lioncove") },
	{ "lnl", NEWER("LNL", "lunarlake_skymont"), E_CORE },
	{ "ptl", .files = NEWER("PTL", "pantherlake_cougarcove") },
	{ "ptl", NEWER("PTL", "pantherlake_darkmont"), E_CORE },
	{ "spr", INTEL("SPR", "sapphirerapids"), GNR_MISS_CYCLES },
	{ "emr", INTEL("EMR", "emeraldrapids"), GNR_MISS_CYCLES },
	{ "gnr", .files = INTEL("GNR", "graniterapids") },
	{ "srf", .files = NEWER("SRF", "sierraforest") },
	{ "cwf", NEWER("CWF", "clearwaterforest"),
	  .borrowed = "MEM_BOUND_STALLS_LOAD.LLC_MISS-",
	  .lender = NEWER("PTL", "pantherlake_darkmont") },
	{ "zen2", NEWER_LINUX("amdzen2"), ZEN5_PREFETCHES },
	{ "zen3", LINUX("amdzen3"), ZEN5_PREFETCHES },
	{ "zen4", NEWER_LINUX("amdzen4"), ZEN5_PREFETCHES },
	{ "zen4", NEWER_LINUX("amdzen4"), .kin = true },
	{ "zen5", .files = NEWER_LINUX("amdzen5") },
};

static const struct pmemu_core *core_of(const struct vendor_source *source)
{
	return pmemu_cpu_by_key(source->key)->core[source->type];
}

static bool begins_with(const char *text, const char *prefix)
{
	return prefix && !strncmp(text, prefix, strlen(prefix));
}

/* Intel lists only some pairs of an offcore event's request and response. */
static const json_t *find_offcore_pair(const json_t *entries, const char *name,
				       u64 *offcore)
{
	const json_t *request = NULL, *response = NULL;
	char part[2][96], pattern[128];

	if (sscanf(name, "OFFCORE_RESPONSE.%95[^.].%95s", part[0], part[1]) ==
	    2) {
		snprintf(pattern, sizeof(pattern), "OFFCORE_RESPONSE.%s.*",
			 part[0]);
		request = vendor_find(entries, pattern);
		snprintf(pattern, sizeof(pattern), "OFFCORE_RESPONSE.*.%s",
			 part[1]);
		response = vendor_find(entries, pattern);
	}
	ck_assert_msg(request && response, "the vendor lists no %s", name);
	*offcore |= (vendor_offcore(request) & OFFCORE_REQUEST_BITS) |
		    (vendor_offcore(response) & ~OFFCORE_REQUEST_BITS);
	return request;
}

static bool is_listed(const struct pmemu_event *event,
		      const struct pmemu_core *core, const json_t *entries)
{
	char *less = strdupa(event->name), *names = strsep(&less, "-");
	u64 config = 0, offcore = 0;
	const char *name;

	while ((name = strsep(&names, "+"))) {
		const json_t *entry = vendor_find(entries, name);

		if (entry)
			offcore |= vendor_offcore(entry);
		else
			entry = find_offcore_pair(entries, name, &offcore);
		config |= vendor_config(entry, 0);
		if (event->counters != vendor_counters(entry) ||
		    (offcore && !vendor_offcore_agrees(entry, event, core)))
			return false;
	}
	if (less)
		config &= ~(vendor_config(vendor_find(entries, less), 0) &
			    UMASK_BITS);
	return event->config == config && event->offcore == offcore;
}

static bool is_made_of_listed(const struct pmemu_event *event,
			      const json_t *entries)
{
	u64 config = 0, offcore = 0;
	const json_t *entry;
	size_t i;

	json_array_foreach(entries, i, entry) {
		u64 its_config = vendor_config(entry, 0);
		u64 its_offcore = vendor_offcore(entry);

		if ((its_config ^ event->config) & ~UMASK_BITS ||
		    its_config & ~event->config ||
		    its_offcore & ~event->offcore)
			continue;
		config |= its_config;
		offcore |= its_offcore;
	}
	return event->config == config && event->offcore == offcore;
}

/* The check must be one that fails: for any wrong bit of the unit masks. */
static void assert_listed(const struct pmemu_event *event,
			  const struct pmemu_core *core, const json_t *entries)
{
	ck_assert_msg(is_listed(event, core, entries), "%s differs",
		      event->name);
	for (u64 bit = 1; bit; bit <<= 1) {
		struct pmemu_event wrong = *event;

		wrong.config ^= bit;
		if (bit & (UMASK_BITS | UMASK_EXTENSION_BITS))
			ck_assert(!is_listed(&wrong, core, entries));
	}
}

static void assert_event(const struct vendor_source *source,
			 const struct pmemu_event *event, const json_t *entries)
{
	if (!event || !event->name)
		return;
	assert_event(source, event->plus, entries);
	assert_event(source, event->otherwise, entries);

	/* cpu_offcore.c checks these. */
	if (begins_with(event->name, OWN_PREFIX))
		return;
	if (source->kin) {
		ck_assert_msg(is_made_of_listed(event, entries),
			      "its kin has nothing like %s", event->name);
	} else if (begins_with(event->name, source->borrowed)) {
		json_t *lent = vendor_load(source->lender);

		assert_listed(event, core_of(source), lent);
		json_decref(lent);
	} else {
		assert_listed(event, core_of(source), entries);
	}
}

TEST_LOOP(events_are_as_the_vendor_lists_them,
	  vendor_rows("cpu_events", "newer", ARRAY_SIZE(sources)))
{
	const struct vendor_source *source = &sources[_i];
	const struct pmemu_core *core = core_of(source);
	json_t *entries = vendor_load(source->files);
	const json_t *tsc = vendor_find(entries, "CPU_CLK_UNHALTED.REF_TSC_P");

	for (int i = 0; i < PMEMU_NR_SIGNALS; i++)
		if (!(source->unlisted & BIT(i)))
			assert_event(source, &core->events[i], entries);
	ck_assert_int_eq(core->has_tsc_event,
			 tsc && vendor_config(tsc, 0) == 0x013c);
	json_decref(entries);
}

TEST_LOOP(sampled_events_give_addresses,
	  vendor_rows("cpu_events", "newer", ARRAY_SIZE(sources)))
{
	const struct vendor_source *source = &sources[_i];
	json_t *entries;

	if (core_of(source)->sampling != PMEMU_SAMPLING_PEBS || source->kin)
		return;
	entries = vendor_load(source->files);
	for (int i = 0; i < PMEMU_NR_ACCESSES; i++) {
		const struct pmemu_event *event = &pmemu_pebs_events[i];
		const json_t *entry = vendor_find(entries, event->name);

		assert_listed(event, core_of(source), entries);
		/* Linux's copies of the files leave out the field that is 0. */
		ck_assert_pstr_eq(
			json_string_value(json_object_get(entry, "Data_LA")),
			"1");
		ck_assert_pstr_ne(
			json_string_value(json_object_get(entry, "TakenAlone")),
			"1");
	}
	json_decref(entries);
}

/* Whether the CPU is held to @file, which is a path as Intel's mapfile has it. */
static bool is_own_file(const struct pmemu_cpu *cpu, const char *file)
{
	for (size_t i = 0; cpu && i < ARRAY_SIZE(sources); i++)
		if (!strcmp(sources[i].key, cpu->key) &&
		    strstr(sources[i].files, file))
			return true;
	return false;
}

/* Marks the models that Intel gives the file of @source. Each needs a table. */
static void mark_models(const struct vendor_source *source, bool listed[256])
{
	struct pmemu_cpu_id id = { PMEMU_VENDOR_INTEL, 6, 0, 0 };
	const char *path = vendor_path("newer/perfmon/mapfile.csv");
	FILE *map = fopen(path, "re");
	char line[256], file[128];

	ck_assert_msg(map, "cannot read %s", path);
	while (fgets(line, sizeof(line), map)) {
		if (sscanf(line, "GenuineIntel-6-%2x%*[^V]%*[^,],%127[^,]",
			   &id.model, file) != 2 ||
		    !strstr(source->files, file))
			continue;
		ck_assert_msg(is_own_file(pmemu_cpu_find(&id), file),
			      "model %X has %s", id.model, file);
		listed[id.model] = true;
	}
	fclose(map);
}

static bool is_mapped_by_intel(const struct vendor_source *source)
{
	return strstr(source->files, "perfmon/") && !source->stand_in &&
	       !source->kin;
}

TEST_LOOP(models_are_as_intel_maps_them, vendor_rows("cpu_events", "newer", 1))
{
	bool listed[256] = {};

	for (size_t i = 0; i < ARRAY_SIZE(sources); i++)
		if (is_mapped_by_intel(&sources[i]))
			mark_models(&sources[i], listed);
	for (size_t i = 0; i < ARRAY_SIZE(sources); i++) {
		const struct pmemu_cpu *cpu = pmemu_cpu_by_key(sources[i].key);
		const struct pmemu_model_range *range;

		if (!is_mapped_by_intel(&sources[i]))
			continue;
		for_each_model_range(range, cpu)
			for (int m = range->first; m <= range->last; m++)
				ck_assert_msg(listed[m], "%X is no %s", m,
					      cpu->key);
	}
}

static bool has_source(const struct pmemu_cpu *cpu, enum pmemu_core_type type)
{
	for (size_t i = 0; i < ARRAY_SIZE(sources); i++)
		if (!strcmp(sources[i].key, cpu->key) &&
		    sources[i].type == type)
			return true;
	return false;
}

TEST(every_table_is_checked)
{
	for (const struct pmemu_cpu *const *cpu = pmemu_cpus; *cpu; cpu++)
		for (int type = 0; type < PMEMU_NR_CORE_TYPES; type++)
			ck_assert_msg(
				!(*cpu)->core[type] || has_source(*cpu, type),
				"%s has no row in sources[]", (*cpu)->key);
}

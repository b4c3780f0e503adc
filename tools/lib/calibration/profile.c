// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/calibration/profile.h"

#include <errno.h>
#include <string.h>
#include <sys/param.h>

#include "tools/lib/base/json.h"
#include "tools/lib/base/units.h"
#include "tools/lib/calibration/chase.h"

/* Several times persistent memory's. */
#define LATENCY_MOST_NS 5000
/* The caches' look-ups, which are no stall yet, take less than the rest of it. */
#define STALL_LEAST_PCT 20
#define STALL_MOST_PCT 110
/* Less is no stream: nothing ran ahead of the loads, and they stall in full. */
#define STREAM_DEPTH_LEAST_PCT 400

const struct pmemu_node_pair *pmemu_profile_pair(
	const struct pmemu_profile *profile, u32 cpu_node, u32 memory_node,
	enum pmemu_core_type core_type)
{
	for (size_t i = 0; i < profile->nr_pairs; i++) {
		const struct pmemu_node_pair *pair = &profile->pairs[i];

		if (pair->cpu_node == cpu_node &&
		    pair->memory_node == memory_node &&
		    pair->core_type == core_type)
			return pair;
	}
	return NULL;
}

struct pmemu_nodes pmemu_node_pair_nodes(const struct pmemu_node_pair *pair)
{
	return (struct pmemu_nodes){ pair->cpu_node, pair->memory_node };
}

const struct pmemu_node_pair *pmemu_profile_exact(
	const struct pmemu_profile *profile, struct pmemu_nodes nodes)
{
	return pmemu_profile_pair(profile, nodes.cpu, nodes.memory, PMEMU_CORE_MAIN) ?:
		       pmemu_profile_pair(profile, nodes.cpu, nodes.memory,
					  PMEMU_CORE_EFFICIENT);
}

const struct pmemu_node_pair *pmemu_profile_find(
	const struct pmemu_profile *profile, struct pmemu_nodes nodes)
{
	const struct pmemu_node_pair *pair = pmemu_profile_exact(profile,
								 nodes);

	for (size_t i = 0; i < profile->nr_pairs && !pair; i++) {
		struct pmemu_nodes other =
			pmemu_node_pair_nodes(&profile->pairs[i]);

		if (pmemu_nodes_are_alike(nodes, other))
			pair = pmemu_profile_exact(profile, other);
	}
	return pair;
}

const struct pmemu_node_pair *pmemu_profile_local_pair(
	const struct pmemu_profile *profile, u32 cpu_node)
{
	const struct pmemu_nodes home = { cpu_node, pmemu_home_node(cpu_node) };

	return pmemu_profile_find(profile, home);
}

static bool has_pair(const struct pmemu_profile *profile,
		     const struct pmemu_node_pair *pair)
{
	return pmemu_profile_pair(profile, pair->cpu_node, pair->memory_node,
				  pair->core_type);
}

void pmemu_profile_merge(struct pmemu_profile *profile,
			 const struct pmemu_profile *older)
{
	for (size_t i = 0; i < older->nr_pairs; i++)
		if (profile->nr_pairs < PMEMU_MAX_NODE_PAIRS &&
		    older->pairs[i].stalls_counted ==
			    profile->pairs->stalls_counted &&
		    !has_pair(profile, &older->pairs[i]))
			profile->pairs[profile->nr_pairs++] = older->pairs[i];
	profile->fit = older->fit;
	if (!profile->interrupt_cost_ns)
		profile->interrupt_cost_ns = older->interrupt_cost_ns;
	if (!profile->e_core_interrupt_cost_ns)
		profile->e_core_interrupt_cost_ns =
			older->e_core_interrupt_cost_ns;
}

struct pmemu_constants pmemu_fit_constants(const struct pmemu_fit *fit,
					   enum pmemu_core_type type,
					   u32 stream_depth_pct)
{
	if (fit->constants.late_gain_pct && type == PMEMU_CORE_MAIN)
		return fit->constants;
	if (stream_depth_pct < STREAM_DEPTH_LEAST_PCT)
		return (struct pmemu_constants){};
	return (struct pmemu_constants){ .stream_depth_pct = stream_depth_pct };
}

u32 pmemu_node_pair_noise_bp(const struct pmemu_node_pair *pair)
{
	return MAX(pair->latency_noise_bp, pair->stall_noise_bp);
}

int pmemu_node_pair_vet(struct pmemu_node_pair *pair, struct pmemu_error *err)
{
	u64 dram_ps = pair->dram_latency_ps, stall_ps = pair->stall_per_miss_ps;

	if (dram_ps < PMEMU_CHASE_LEAST_NS * PS_PER_NS ||
	    dram_ps > LATENCY_MOST_NS * PS_PER_NS)
		return pmemu_fail(err, EBADMSG,
				  "a DRAM latency of %s cannot be true",
				  pmemu_format_ps(dram_ps).text);
	if (stall_ps * 100 < dram_ps * STALL_LEAST_PCT ||
	    stall_ps * 100 > dram_ps * STALL_MOST_PCT)
		return pmemu_fail(
			err, EBADMSG,
			"a stall per miss of %s cannot be true, as it is the larger part of the DRAM latency, %s",
			pmemu_format_ps(stall_ps).text,
			pmemu_format_ps(dram_ps).text);
	if (stall_ps > dram_ps || !pair->stalls_counted)
		pair->stall_per_miss_ps = dram_ps;
	return 0;
}

static json_t *pair_to_json(const struct pmemu_node_pair *pair)
{
	return json_pack("{sI sI sI sI sI sI sI sb sb sb}", "cpu_node",
			 (json_int_t)pair->cpu_node, "memory_node",
			 (json_int_t)pair->memory_node, "dram_latency_ps",
			 (json_int_t)pair->dram_latency_ps, "stall_per_miss_ps",
			 (json_int_t)pair->stall_per_miss_ps,
			 "stream_depth_pct", (json_int_t)pair->stream_depth_pct,
			 "latency_noise_bp", (json_int_t)pair->latency_noise_bp,
			 "stall_noise_bp", (json_int_t)pair->stall_noise_bp,
			 "stalls_counted", pair->stalls_counted, "huge_pages",
			 pair->huge_pages, "e_core",
			 pair->core_type == PMEMU_CORE_EFFICIENT);
}

static json_t *hardware_to_json(const struct pmemu_hardware *hardware)
{
	return json_pack("{ss ss sI sI sI ss}", "cpu", hardware->cpu_key,
			 "brand", hardware->brand, "cache_kib",
			 (json_int_t)hardware->cache_kib, "nodes",
			 (json_int_t)hardware->nodes, "memory_mib",
			 (json_int_t)hardware->memory_mib, "machine_id_hash",
			 hardware->machine_id);
}

json_t *pmemu_fit_to_json(const struct pmemu_fit *fit)
{
	const struct pmemu_constants *constants = &fit->constants;

	if (!constants->late_gain_pct)
		return json_null();
	/* clang-format off */
	return json_pack("{sI sI sI sI sI sI}",
		"stream_depth_pct", (json_int_t)constants->stream_depth_pct,
		"late_gain_pct", (json_int_t)constants->late_gain_pct,
		"late_slack_ns", (json_int_t)constants->late_slack_ns,
		"slow_node", (json_int_t)fit->slow_node,
		"error_bp", (json_int_t)fit->error_bp,
		"default_error_bp", (json_int_t)fit->default_error_bp);
	/* clang-format on */
}

json_t *pmemu_profile_to_json(const struct pmemu_profile *profile)
{
	json_t *pairs = json_array();

	for (size_t i = 0; i < profile->nr_pairs; i++)
		pmemu_json_append(&pairs, pair_to_json(&profile->pairs[i]));
	return json_pack("{si ss so sI sI so so}", "format",
			 PMEMU_PROFILE_FORMAT, "measured", profile->date,
			 "machine", hardware_to_json(&profile->hardware),
			 "interrupt_cost_ns",
			 (json_int_t)profile->interrupt_cost_ns,
			 "e_core_interrupt_cost_ns",
			 (json_int_t)profile->e_core_interrupt_cost_ns, "pairs",
			 pairs, "fit", pmemu_fit_to_json(&profile->fit));
}

static int get_number(const json_t *object, const char *key, u32 min, u32 max,
		      u32 *number, struct pmemu_error *err)
{
	const json_t *member = json_object_get(object, key);
	json_int_t value = json_integer_value(member);

	if (!json_is_integer(member) || value < min || value > max)
		return pmemu_fail(err, EBADMSG,
				  "\"%s\" must be a whole number from %u to %u",
				  key, min, max);
	*number = (u32)value;
	return 0;
}

/* Files from before a key was added lack it, and *number is then 0. */
static int get_number_if_any(const json_t *object, const char *key, u32 max,
			     u32 *number, struct pmemu_error *err)
{
	*number = 0;
	return json_object_get(object, key) ?
		       get_number(object, key, 0, max, number, err) :
		       0;
}

static int get_latency(const json_t *object, const char *key, u32 *ps,
		       struct pmemu_error *err)
{
	return get_number(object, key, PS_PER_NS,
			  PMEMU_LATENCY_MAX_NS * PS_PER_NS, ps, err);
}

static int get_string(const json_t *object, const char *key, char *string,
		      size_t size, struct pmemu_error *err)
{
	const char *value = pmemu_json_text_at(object, key);

	if (!value || strlen(value) >= size)
		return pmemu_fail(
			err, EBADMSG,
			"\"%s\" must be a string of at most %zu bytes", key,
			size - 1);
	strcpy(string, value);
	return 0;
}

/* Without a key that is not required, *flag stays. */
static int get_flag(const json_t *object, const char *key, bool required,
		    bool *flag, struct pmemu_error *err)
{
	const json_t *member = json_object_get(object, key);

	if ((member || required) && !json_is_boolean(member))
		return pmemu_fail(err, EBADMSG, "\"%s\" must be true or false",
				  key);
	if (member)
		*flag = json_is_true(member);
	return 0;
}

static int pair_from_json(const json_t *json, struct pmemu_node_pair *pair,
			  struct pmemu_error *err)
{
	bool e_core = false;

	if (get_number(json, "cpu_node", 0, PMEMU_NODE_MAX, &pair->cpu_node,
		       err) ||
	    get_number(json, "memory_node", 0, PMEMU_NODE_MAX,
		       &pair->memory_node, err) ||
	    get_latency(json, "dram_latency_ps", &pair->dram_latency_ps, err) ||
	    get_latency(json, "stall_per_miss_ps", &pair->stall_per_miss_ps,
			err) ||
	    get_number_if_any(json, "stream_depth_pct",
			      PMEMU_STREAM_DEPTH_MAX_PCT,
			      &pair->stream_depth_pct, err) ||
	    get_number(json, "latency_noise_bp", 0, PMEMU_NOISE_LIMIT_BP,
		       &pair->latency_noise_bp, err) ||
	    get_number(json, "stall_noise_bp", 0, PMEMU_NOISE_LIMIT_BP,
		       &pair->stall_noise_bp, err) ||
	    get_flag(json, "huge_pages", true, &pair->huge_pages, err) ||
	    get_flag(json, "e_core", false, &e_core, err))
		return -1;
	pair->core_type = e_core ? PMEMU_CORE_EFFICIENT : PMEMU_CORE_MAIN;
	/* 0.1.0 gave no other sign. */
	pair->stalls_counted = pair->stall_per_miss_ps != pair->dram_latency_ps;
	if (get_flag(json, "stalls_counted", false, &pair->stalls_counted, err))
		return -1;
	return pmemu_node_pair_vet(pair, err);
}

static int pairs_from_json(const json_t *pairs, struct pmemu_profile *profile,
			   struct pmemu_error *err)
{
	size_t count = json_array_size(pairs);

	if (!count || count > PMEMU_MAX_NODE_PAIRS)
		return pmemu_fail(err, EBADMSG,
				  "\"pairs\" must list 1 to %d pairs of nodes",
				  PMEMU_MAX_NODE_PAIRS);
	for (profile->nr_pairs = 0; profile->nr_pairs < count;
	     profile->nr_pairs++) {
		struct pmemu_node_pair *pair =
			&profile->pairs[profile->nr_pairs];

		if (pair_from_json(json_array_get(pairs, profile->nr_pairs),
				   pair, err))
			return -1;
		if (has_pair(profile, pair))
			return pmemu_fail(
				err, EBADMSG,
				"CPU node %u with memory node %u is listed twice",
				pair->cpu_node, pair->memory_node);
	}
	return 0;
}

static int hardware_from_json(const json_t *json,
			      struct pmemu_hardware *hardware,
			      struct pmemu_error *err)
{
	if (get_string(json, "cpu", hardware->cpu_key,
		       sizeof(hardware->cpu_key), err) ||
	    get_string(json, "brand", hardware->brand, sizeof(hardware->brand),
		       err) ||
	    get_number(json, "cache_kib", 0, UINT32_MAX, &hardware->cache_kib,
		       err) ||
	    get_number(json, "nodes", 1, PMEMU_NODE_MAX + 1, &hardware->nodes,
		       err) ||
	    get_number(json, "memory_mib", 0, UINT32_MAX, &hardware->memory_mib,
		       err) ||
	    get_string(json, "machine_id_hash", hardware->machine_id,
		       sizeof(hardware->machine_id), err))
		return pmemu_error_prefix(err, "in \"machine\", ");
	return 0;
}

static int fit_from_json(const json_t *json, struct pmemu_fit *fit,
			 struct pmemu_error *err)
{
	struct pmemu_constants *constants = &fit->constants;

	*fit = (struct pmemu_fit){};
	if (!json || json_is_null(json))
		return 0;
	if (get_number(json, "stream_depth_pct", 100,
		       PMEMU_STREAM_DEPTH_MAX_PCT, &constants->stream_depth_pct,
		       err) ||
	    get_number(json, "late_gain_pct", 1, PMEMU_LATE_GAIN_MAX_PCT,
		       &constants->late_gain_pct, err) ||
	    get_number(json, "late_slack_ns", 0, PMEMU_LATE_SLACK_MAX_NS,
		       &constants->late_slack_ns, err) ||
	    get_number(json, "slow_node", 0, PMEMU_NODE_MAX, &fit->slow_node,
		       err) ||
	    get_number(json, "error_bp", 0, UINT32_MAX, &fit->error_bp, err) ||
	    get_number(json, "default_error_bp", 0, UINT32_MAX,
		       &fit->default_error_bp, err))
		return pmemu_error_prefix(err, "in \"fit\", ");
	return 0;
}

int pmemu_profile_from_json(const json_t *json, struct pmemu_profile *profile,
			    struct pmemu_error *err)
{
	u32 format = 0;

	if (get_number(json, "format", 1, UINT32_MAX, &format, err))
		return -1;
	if (format > PMEMU_PROFILE_FORMAT)
		return pmemu_fail(
			err, EPROTONOSUPPORT,
			"its format is %u, and this version reads up to %d",
			format, PMEMU_PROFILE_FORMAT);
	if (get_string(json, "measured", profile->date, sizeof(profile->date),
		       err) ||
	    hardware_from_json(json_object_get(json, "machine"),
			       &profile->hardware, err) ||
	    get_number(json, "interrupt_cost_ns", 0,
		       PMEMU_INTERRUPT_COST_MAX_NS, &profile->interrupt_cost_ns,
		       err) ||
	    get_number_if_any(json, "e_core_interrupt_cost_ns",
			      PMEMU_INTERRUPT_COST_MAX_NS,
			      &profile->e_core_interrupt_cost_ns, err) ||
	    fit_from_json(json_object_get(json, "fit"), &profile->fit, err))
		return -1;
	return pairs_from_json(json_object_get(json, "pairs"), profile, err);
}

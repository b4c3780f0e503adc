// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/device/device.h"

#include <errno.h>
#include <strings.h>

#include "tools/lib/base/suggest.h"
#include "tools/lib/base/units.h"
#include "tools/lib/device/setting.h"

int pmemu_parse_latency_ps(const char *text, u32 *ps, struct pmemu_error *err)
{
	u64 value;

	if (pmemu_parse_time(text, &value, err))
		return -1;
	if (value > (u64)PMEMU_LATENCY_MAX_NS * PS_PER_NS)
		return pmemu_fail(
			err, ERANGE,
			"'%s' is above %s, the longest latency that can be emulated; check its unit",
			text, pmemu_format_ns(PMEMU_LATENCY_MAX_NS).text);
	if (value < PS_PER_NS)
		return pmemu_fail(
			err, ERANGE,
			"'%s' is below 1ns, and so below any DRAM's latency; give the total time of one access, such as 300ns",
			text);
	*ps = (u32)value;
	return 0;
}

int pmemu_parse_latency_ns(const char *text, u32 *ns, struct pmemu_error *err)
{
	u32 ps = 0;

	if (pmemu_parse_latency_ps(text, &ps, err))
		return -1;
	*ns = (ps + PS_PER_NS / 2) / PS_PER_NS;
	return 0;
}

int pmemu_parse_parallelism(const char *text, u32 *pct, struct pmemu_error *err)
{
	u64 value;

	if (pmemu_parse_hundredths(text, &value, err))
		return -1;
	if (value < 100 || value > PMEMU_PARALLELISM_MAX_PCT)
		return pmemu_fail(
			err, ERANGE,
			"'%s' is out of range; give the misses in flight at once, from 1 to %d",
			text, PMEMU_PARALLELISM_MAX_PCT / 100);
	*pct = (u32)value;
	return 0;
}

int pmemu_parse_model(const char *text, enum pmemu_model_id *model,
		      struct pmemu_error *err)
{
	const char *names[PMEMU_NR_MODELS], *guess;
	size_t nr_names = 0;

	for (int id = 0; id < PMEMU_NR_MODELS; id++) {
		const char *name = pmemu_model_name(id);

		if (!name)
			continue;
		if (!strcasecmp(text, name)) {
			*model = id;
			return 0;
		}
		names[nr_names++] = name;
	}
	pmemu_fail(err, EINVAL, "there is no model '%s'", text);
	guess = pmemu_suggest(text, names, nr_names);
	if (guess)
		pmemu_error_append(err, " (did you mean '%s'?)", guess);
	for (size_t i = 0; i < nr_names; i++)
		pmemu_error_append(err, "%s%s",
				   i ? ", " : "; the models are: ", names[i]);
	return -1;
}

int pmemu_device_check(const struct pmemu_device *device, u32 dram_latency_ps,
		       struct pmemu_error *err)
{
	u32 least_ns = (dram_latency_ps + PS_PER_NS - 1) / PS_PER_NS;

	if (device->has_slow_bp && pmemu_device_names_memory(device))
		return pmemu_fail(
			err, EINVAL,
			"a slow fraction is a share of all memory, and cannot go with a slow node or path; give only one");
	if (!device->read_latency_ns || device->read_latency_ns >= least_ns)
		return 0;
	return pmemu_fail(
		err, ERANGE,
		"a latency of %s is below %s DRAM latency, %s; a latency is the total, not an addition, so ask for %uns or more",
		pmemu_format_ns(device->read_latency_ns).text,
		device->has_slow_node ? "the slow node's" : "this machine's",
		pmemu_format_ps(dram_latency_ps).text, least_ns);
}

struct pmemu_error pmemu_device_memory(const struct pmemu_device *device)
{
	u64 nodes = device->slow_nodes;
	struct pmemu_error words = {};

	if (device->has_slow_node)
		pmemu_error_append(&words, "node %u", device->slow_node);
	if (nodes)
		pmemu_error_append(&words, "node%s %s",
				   nodes & (nodes - 1) ? "s" : "",
				   pmemu_node_list(nodes).text);
	if (*device->slow_path)
		pmemu_error_append(&words, "%spath %s",
				   *words.message ? " and " : "",
				   device->slow_path);
	if (device->slow_pmalloc)
		pmemu_error_append(&words, "%spmalloc",
				   *words.message ? " and " : "");
	return words;
}

struct pmemu_error pmemu_signal_names(u32 signals)
{
	struct pmemu_error names = {};

	for (int signal = 0; signal < PMEMU_NR_SIGNALS; signal++)
		if (signals & BIT(signal))
			pmemu_error_append(&names, "%s%s",
					   *names.message ? ", " : "",
					   pmemu_signal_name(signal));
	return names;
}

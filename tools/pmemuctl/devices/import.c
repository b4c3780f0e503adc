// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "tools/lib/base/text.h"
#include "tools/lib/base/text_file.h"
#include "tools/lib/base/tsc.h"
#include "tools/lib/curves/import.h"
#include "tools/pmemuctl/cli/output.h"
#include "tools/pmemuctl/devices/devices.h"

static const char *device_name;
static struct pmemu_curve_hints hints;

/* libconfig's rule for a key. */
static int take_name(struct arguments *args __attribute__((unused)),
		     const char *text, struct pmemu_error *err)
{
	const char *end = text;

	while (isalnum((u8)*end) || *end == '-' || *end == '_')
		end++;
	if (*end || !isalpha((u8)*text) || end - text > PMEMU_NAME_MAX ||
	    !strcasecmp(text, "true") || !strcasecmp(text, "false"))
		return pmemu_fail(
			err, EINVAL,
			"pmemu.conf cannot name a device '%s'; give a letter and then letters, digits, - or _, at most %d in all, as in my-card",
			text, PMEMU_NAME_MAX);
	device_name = text;
	return 0;
}

static int take_reads(struct arguments *args __attribute__((unused)),
		      const char *text, struct pmemu_error *err)
{
	hints.has_read_pct = true;
	return pmemu_parse_percentage(text, &hints.read_pct, err);
}

static int take_bandwidth_unit(struct arguments *args __attribute__((unused)),
			       const char *text, struct pmemu_error *err)
{
	if (strcmp(text, "MB/s") && strcmp(text, "GB/s"))
		return pmemu_fail(err, EINVAL, "'%s' is not MB/s or GB/s",
				  text);
	hints.unit_bytes_per_s = *text == 'M' ? PMEMU_BYTES_PER_MB :
						PMEMU_BYTES_PER_GB;
	return 0;
}

static int set_latency_unit(double ns, struct pmemu_error *err)
{
	if (hints.unit_ns)
		return pmemu_fail(err, EINVAL,
				  "give either --clock or --latency-unit");
	hints.unit_ns = ns;
	return 0;
}

static int take_latency_unit(struct arguments *args __attribute__((unused)),
			     const char *text, struct pmemu_error *err)
{
	if (strcasecmp(text, "ns"))
		return pmemu_fail(
			err, EINVAL,
			"'%s' is not ns; for cycles give their frequency instead, as in --clock 2.3GHz",
			text);
	return set_latency_unit(1, err);
}

static int take_clock(struct arguments *args __attribute__((unused)),
		      const char *text, struct pmemu_error *err)
{
	u64 hz;

	if (pmemu_parse_frequency(text, &hz, err))
		return -1;
	return set_latency_unit((double)NS_PER_S / hz, err);
}

static int read_file(struct pmemu_curves *family, const char *path,
		     struct pmemu_error *err)
{
	char *text = pmemu_text_file_read(path, PMEMU_CURVE_FILE_MAX_BYTES,
					  err);
	int status;

	if (!text)
		return -1;
	status = pmemu_curves_read(family, text, path, &hints, err);
	free(text);
	return status;
}

static int describe(struct pmemu_named_device *named,
		    const struct pmemu_curves *family, struct pmemu_error *err)
{
	const struct pmemu_curve *first = &family->curves[0];
	char start[100], *file;

	/* Short enough to fit once it is escaped. */
	snprintf(start, sizeof(start), "%s", basename(first->path));
	file = pmemu_text_escape(start);
	if (!file)
		return pmemu_fail(err, ENOMEM, "out of memory");
	snprintf(
		named->source, sizeof(named->source),
		"%zu measured curve%s; the latency is from %s, at a load of %s",
		family->count, family->count == 1 ? "" : "s", file,
		pmemu_format_bandwidth(first->points[0].bytes_per_s).text);
	free(file);
	snprintf(
		named->unconfirmed, sizeof(named->unconfirmed),
		"The latency stays the idle one under load. %s%s",
		first->read_pct < 100 ?
			"Reads alone were not measured, and get the peak of a mix. " :
			"",
		named->device.write_kbps ?
			"Reads and writes each have their own ceiling." :
			"Writes were not measured, and have no ceiling.");
	return 0;
}

static json_t *curve_json(const struct pmemu_curve *curve)
{
	json_t *points = json_array();

	for (size_t i = 0; i < curve->nr_points; i++)
		pmemu_json_append(
			&points,
			json_pack("{sfso}", "latency_ns",
				  curve->points[i].latency_ns, "bytes_per_s",
				  pmemu_json_number(
					  curve->points[i].bytes_per_s)));
	return json_pack("{sfso}", "read_pct", curve->read_pct, "points",
			 points);
}

static int print_as_json(const struct pmemu_named_device *named,
			 const struct pmemu_curves *family,
			 struct pmemu_error *err)
{
	json_t *json = named_device_json(named, false), *curves = json_array();

	for (size_t i = 0; i < family->count; i++)
		pmemu_json_append(&curves, curve_json(&family->curves[i]));
	pmemu_json_put(&json, "curves", curves);
	return print_json(stdout, json, err);
}

static int import_into(struct pmemu_curves *family,
		       const struct arguments *args, struct pmemu_error *err)
{
	struct pmemu_named_device named = {};

	for (char *const *path = args->operands; *path; path++)
		if (read_file(family, *path, err))
			return -1;
	if (hints.has_read_pct && !hints.took_read_pct)
		return pmemu_fail(
			err, EINVAL,
			"the files give the mix of every curve, so --reads would change nothing; leave it out");
	if (pmemu_curves_complete(family, err))
		return -1;
	strcpy(named.device.name, device_name);
	pmemu_curves_to_device(family, &named.device);
	if (describe(&named, family, err))
		return -1;
	if (args->json)
		return print_as_json(&named, family, err);
	pmemu_config_print_devices(stdout, &named, 1);
	return 0;
}

static int import(const struct arguments *args, struct pmemu_error *err)
{
	struct pmemu_curves *family = calloc(1, sizeof(*family));
	int status = family ? import_into(family, args, err) :
			      pmemu_fail(err, ENOMEM, "out of memory");

	free(family);
	return status;
}

static int check(const struct arguments *args, struct pmemu_error *err)
{
	if (!device_name)
		return pmemu_fail(
			err, EINVAL,
			"the device needs a name, as in --name my-card");
	if (!args->operands[0])
		return pmemu_fail(err, EINVAL, "give at least one FILE");
	return 0;
}

static const struct cli_option option_name = {
	.name = "name",
	.value = "NAME",
	.help = "what to call the device",
	.apply = take_name,
};

static const struct cli_option option_reads = {
	.name = "reads",
	.value = "PERCENT",
	.help = "the share of reads, where MLC's output does not say it",
	.apply = take_reads,
};

static const struct cli_option option_clock = {
	.name = "clock",
	.value = "FREQUENCY",
	.help = "a JSON file's latencies are cycles of this, as in 2.3GHz",
	.apply = take_clock,
};

static const struct cli_option option_latency_unit = {
	.name = "latency-unit",
	.value = "UNIT",
	.help = "ns: a JSON file's latencies are nanoseconds",
	.apply = take_latency_unit,
};

static const struct cli_option option_bandwidth_unit = {
	.name = "bandwidth-unit",
	.value = "UNIT",
	.help = "MB/s or GB/s, for a JSON file that could be in either",
	.apply = take_bandwidth_unit,
};

static const struct cli_option *const options[] = {
	&option_name,
	&option_reads,
	&option_clock,
	&option_latency_unit,
	&option_bandwidth_unit,
	&option_json,
	NULL,
};

const struct command devices_import_command = {
	.name = "devices import",
	.summary =
		"Print a device for pmemu.conf, from a real one's measurements",
	.usage = "--name NAME [OPTION...] FILE...",
	.details =
		"A FILE is Intel MLC's output, or Mess's or PROFET's JSON. Give several for\n"
		"several mixes of reads and writes. It needs neither the module nor root.\n",
	.options = options,
	.operands = OPERANDS_ANYWHERE,
	.check = check,
	.run_offline = import,
};

// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "tools/lib/base/text.h"
#include "tools/lib/base/text_file.h"
#include "tools/lib/base/tsc.h"
#include "tools/lib/curves/import.h"
#include "tools/pmemuctl/devices/devices.h"

static struct pmemu_curve_hints hints;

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

static int read_file(struct pmemu_family *family, const char *path,
		     struct pmemu_error *err)
{
	char *text = pmemu_text_file_read(path, PMEMU_CURVE_FILE_MAX_BYTES,
					  err);
	int status;

	if (!text)
		return -1;
	status = pmemu_family_read(family, text, path, &hints, err);
	free(text);
	return status;
}

static int describe(struct pmemu_named_device *named,
		    const struct pmemu_family *family, struct pmemu_error *err)
{
	const struct pmemu_measured_curve *first = &family->curves[0];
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
	return 0;
}

static int import(const struct arguments *args, struct pmemu_error *err)
{
	static struct pmemu_family family;
	struct pmemu_named_device named = {};

	for (char *const *path = args->operands; *path; path++)
		if (read_file(&family, *path, err))
			return -1;
	if (hints.has_read_pct && !hints.took_read_pct)
		return pmemu_fail(
			err, EINVAL,
			"the files give the mix of every curve, so --reads would change nothing; leave it out");
	if (pmemu_family_complete(&family, err) ||
	    describe(&named, &family, err))
		return -1;
	return print_new_device(&named, &family, args->json, err);
}

static int check(const struct arguments *args, struct pmemu_error *err)
{
	if (require_device_name(err))
		return -1;
	if (!args->operands[0])
		return pmemu_fail(err, EINVAL, "give at least one FILE");
	return 0;
}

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
	&option_device_name,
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

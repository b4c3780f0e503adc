// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <math.h>
#include <sys/param.h>

#include "tools/pmemuctl/cli/config.h"
#include "tools/pmemuctl/cli/gnuplot.h"
#include "tools/pmemuctl/cli/output.h"
#include "tools/pmemuctl/devices/devices.h"

#define KBPS_PER_GBPS 1e6
/* The axes end at these multiples of the highest peak, and of the latency. */
#define X_MARGIN 1.1
#define Y_MARGIN 2.5

/* Those that 'devices measure' takes. */
static const struct mix {
	const char *name;
	double read_share;
} mixes[] = { { "1:0", 1 }, { "2:1", 2.0 / 3 }, { "1:1", 0.5 } };

static const char *plot_path;

/* Reads and writes together, where the first of them meets its ceiling. */
static double peak_gbps(const struct pmemu_device *device,
			const struct mix *mix)
{
	double by_reads = device->read_kbps / mix->read_share;
	double by_writes = device->write_kbps / (1 - mix->read_share);

	return MIN(device->read_kbps ? by_reads : INFINITY,
		   device->write_kbps ? by_writes : INFINITY) /
	       KBPS_PER_GBPS;
}

static double x_end_gbps(const struct pmemu_device *device)
{
	double highest = 0;

	for (size_t i = 0; i < ARRAY_SIZE(mixes); i++)
		if (isfinite(peak_gbps(device, &mixes[i])))
			highest = MAX(highest, peak_gbps(device, &mixes[i]));
	return highest * X_MARGIN;
}

static void put_curves(const struct gnuplot *figure,
		       const struct pmemu_device *device)
{
	double x_end = x_end_gbps(device), ns = device->read_latency_ns;
	FILE *script = figure->script;

	gnuplot_put_frame(figure, GNUPLOT_PANEL_HEIGHT);
	gnuplot_put_text(script, "set xlabel 'Traffic on ' . ", device->name);
	fprintf(script,
		" . ' (GB/s)'\nset ylabel 'Read latency (ns)'\nset xrange [0:%g]\nset yrange [0:%g]\n",
		x_end, ns * Y_MARGIN);
	/* The ends lie outside the axes, so that a marker shows only at the knee. */
	for (size_t i = 0; i < ARRAY_SIZE(mixes); i++) {
		double peak = MIN(peak_gbps(device, &mixes[i]), 2 * x_end);

		fprintf(script, "$mix%zu << END\n%g %g\n%g %g\n%g %g\nEND\n", i,
			-x_end, ns, peak, ns, peak, 2 * ns * Y_MARGIN);
	}
	fputs("set key title 'Reads to writes'\nset clip two\nplot", script);
	for (size_t i = 0; i < ARRAY_SIZE(mixes); i++) {
		fprintf(script, "%s $mix%zu with linespoints", i ? "," : "", i);
		gnuplot_put_style(figure, i);
		gnuplot_put_text(script, " title ", mixes[i].name);
	}
	fputc('\n', script);
}

/* The file is opened only now, so that a failure of gnuplot's leaves it. */
static int save(void *stream, const void *bytes, size_t size,
		struct pmemu_error *err)
{
	FILE **file = stream;

	*file = *file ?: fopen(plot_path, "we");
	if (*file && fwrite(bytes, 1, size, *file) == size && !fflush(*file))
		return 0;
	return pmemu_fail_errno(err, "cannot write to '%s'", plot_path);
}

static int plot(const struct pmemu_device *device, struct pmemu_error *err)
{
	struct gnuplot figure;
	FILE *file = NULL;
	int status;

	if (!device->read_latency_ns || !x_end_gbps(device))
		return pmemu_fail(
			err, EINVAL,
			"--plot draws latency against bandwidth, and '%s' lacks one of them; leave --plot out",
			device->name);
	if (gnuplot_open(&figure, plot_path, err))
		return -1;
	put_curves(&figure, device);
	status = gnuplot_draw(&figure, save, &file, err);
	if (file)
		fclose(file);
	return status;
}

static int show(const struct arguments *args, struct pmemu_error *err)
{
	struct pmemu_config *config = get_config(err);
	const struct pmemu_named_device *named =
		config ? pmemu_config_device(config, *args->operands, err) :
			 NULL;
	bool is_preset = true;

	if (!named || (plot_path && plot(&named->device, err)))
		return -1;
	for (size_t i = 0; i < config->nr_devices; i++)
		is_preset &= named != &config->devices[i];
	if (args->json)
		return print_json(stdout, named_device_json(named, is_preset),
				  err);
	print_named_device(named, is_preset);
	return 0;
}

static int check(const struct arguments *args, struct pmemu_error *err)
{
	if (!args->operands[0] || args->operands[1])
		return pmemu_fail(
			err, EINVAL,
			"give the name of one device; 'pmemuctl devices' lists them");
	return plot_path ? gnuplot_check_name(plot_path, err) : 0;
}

static const struct cli_option option_plot = {
	.name = "plot",
	.value = "FILE",
	.help = "draw its latency against its bandwidth: .svg, .png or .pdf",
	.own_text = &plot_path,
};

static const struct cli_option *const options[] = { &option_plot, &option_json,
						    NULL };

const struct command devices_show_command = {
	.name = "devices show",
	.summary = "Show one device, with its source",
	.usage = "NAME [--plot FILE] [--json]",
	.details = "It needs neither the module nor root.\n",
	.options = options,
	.operands = OPERANDS_ANYWHERE,
	.check = check,
	.run_offline = show,
};

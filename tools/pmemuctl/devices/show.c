// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <math.h>
#include <sys/param.h>

#include "tools/lib/device/curves.h"
#include "tools/pmemuctl/cli/config.h"
#include "tools/pmemuctl/cli/gnuplot.h"
#include "tools/pmemuctl/cli/output.h"
#include "tools/pmemuctl/devices/devices.h"

#define KBPS_PER_GBPS 1e6
/* The axes end at these multiples of the highest peak, and of the highest latency. */
#define X_MARGIN 1.1
#define Y_MARGIN 1.25
/* For a device whose latency does not climb. */
#define Y_LEAST_MARGIN 2.5

/* Those that 'devices measure' takes. */
static const u16 usual_read_bps[] = { PMEMU_ALL_READS_BP, 6667, 5000 };

static const char *plot_path;

/* The device's own, or else a flat one for each usual mix, which ends nowhere. */
static struct pmemu_curves curves_to_draw(const struct pmemu_device *device)
{
	struct pmemu_curves curves = pmemu_device_curves(device);

	if (curves.count)
		return curves;
	for (; curves.count < ARRAY_SIZE(usual_read_bps); curves.count++)
		curves.curve[curves.count] = (struct pmemu_curve){
			.read_bp = usual_read_bps[curves.count],
			.nr_points = 1,
			.points = { { UINT32_MAX, device->read_latency_ns } },
		};
	return curves;
}

/* Reads and writes together, where they meet the first ceiling. */
static double peak_kbps(const struct pmemu_device *device,
			const struct pmemu_curve *curve)
{
	double read_share = (double)curve->read_bp / PMEMU_ALL_READS_BP;
	double by_reads = device->read_kbps ? device->read_kbps / read_share :
					      INFINITY;
	double by_writes = device->write_kbps ?
				   device->write_kbps / (1 - read_share) :
				   INFINITY;

	if (pmemu_device_has_curves(device))
		by_reads = pmemu_curve_peak_kbps(curve);
	return MIN(by_reads, by_writes);
}

struct frame {
	double kbps, ns;
};

static struct frame frame_of(const struct pmemu_device *device,
			     const struct pmemu_curves *curves)
{
	struct frame frame = { .ns = device->read_latency_ns * Y_LEAST_MARGIN };

	for (size_t i = 0; i < curves->count; i++) {
		const struct pmemu_curve *curve = &curves->curve[i];
		u32 highest_ns = curve->points[curve->nr_points - 1].latency_ns;
		double peak = peak_kbps(device, curve);

		if (isfinite(peak))
			frame.kbps = MAX(frame.kbps, peak * X_MARGIN);
		frame.ns = MAX(frame.ns, highest_ns * Y_MARGIN);
	}
	return frame;
}

/* The ends lie outside the axes, so that they show no marker. */
static void put_points(FILE *script, const struct pmemu_device *device,
		       const struct pmemu_curve *curve, struct frame frame)
{
	double peak = MIN(peak_kbps(device, curve), 2 * frame.kbps);
	double kbps = 0, ns = device->read_latency_ns;

	fprintf(script, "%g %g\n", -frame.kbps / KBPS_PER_GBPS, ns);
	for (size_t i = 0; i < curve->nr_points && kbps < peak; i++) {
		const struct pmemu_curve_point *next = &curve->points[i];
		double share = next->kbps > peak ?
				       (peak - kbps) / (next->kbps - kbps) :
				       1;

		ns += share * (next->latency_ns - ns);
		kbps = MIN(next->kbps, peak);
		fprintf(script, "%g %g\n", kbps / KBPS_PER_GBPS, ns);
	}
	fprintf(script, "%g %g\n", peak / KBPS_PER_GBPS, 2 * frame.ns);
}

static void put_curves(const struct gnuplot *figure,
		       const struct pmemu_device *device)
{
	const struct pmemu_curves curves = curves_to_draw(device);
	const struct frame frame = frame_of(device, &curves);
	FILE *script = figure->script;

	gnuplot_put_frame(figure, GNUPLOT_PANEL_HEIGHT);
	gnuplot_put_text(script, "set xlabel 'Traffic on ' . ", device->name);
	fprintf(script,
		" . ' (GB/s)'\nset ylabel 'Read latency (ns)'\nset xrange [0:%g]\nset yrange [0:%g]\n",
		frame.kbps / KBPS_PER_GBPS, frame.ns);
	for (size_t i = 0; i < curves.count; i++) {
		fprintf(script, "$mix%zu << END\n", i);
		put_points(script, device, &curves.curve[i], frame);
		fputs("END\n", script);
	}
	fputs("set key title 'Reads'\nset clip two\nplot", script);
	for (size_t i = 0; i < curves.count; i++) {
		fprintf(script, "%s $mix%zu with linespoints", i ? "," : "", i);
		gnuplot_put_style(figure, i);
		if (curves.count == 1)
			fputs(" title 'any share'", script);
		else
			fprintf(script, " title '%.0f%%'",
				curves.curve[i].read_bp / PMEMU_BP_PER_PCT);
	}
	fputc('\n', script);
}

static int plot(const struct pmemu_device *device, struct pmemu_error *err)
{
	struct gnuplot figure;

	if (!device->read_latency_ns ||
	    !(pmemu_device_settings(device) & PMEMU_BANDWIDTHS))
		return pmemu_fail(
			err, EINVAL,
			"--plot draws latency against bandwidth, and '%s' lacks one of them; leave --plot out",
			device->name);
	if (gnuplot_open(&figure, plot_path, err))
		return -1;
	put_curves(&figure, device);
	return gnuplot_draw(&figure, gnuplot_save, (void *)plot_path, err);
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

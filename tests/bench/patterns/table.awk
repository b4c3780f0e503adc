# SPDX-License-Identifier: GPL-2.0
#
# Makes one CPU's table from the lines that `table` measures, sorted by time.

BEGIN { FS = "\t" }

++nr_samples[$1, $2, $4] == (rounds + 1) / 2 {
	median[$1, $2, $4] = $5
	names[$3] = $4
}

function percent(mode, ns, name) {
	return 100 * (median[mode, ns, name] / median["truth", ns, name] - 1)
}

function abs(x) { return x < 0 ? -x : x }

function print_row(name,    limit, native, verdict, i, error, noise) {
	limit = name ~ /^control/ ? 1 : name == "pointer chase" ? 3 : 10
	native = median["native", 100, name]
	verdict = "met"
	printf "| %s | %.1f |", name, native
	for (i = 1; i <= nr_latencies; i++) {
		error = percent("emulated", latency[i], name)
		noise = abs(percent("again", latency[i], name))
		printf " %.2f | %+.1f (%.1f) |",
			median["truth", latency[i], name] / native, error, noise
		if (abs(error) > limit + 2 * noise)
			verdict = "MISSED"
		else if (abs(error) > limit && verdict == "met")
			verdict = "too noisy"
	}
	printf " %d | %s |\n", limit, verdict
	return verdict != "met"
}

END {
	if (!(1 in names))
		exit 1
	nr_latencies = split(latencies, latency, " ")
	printf "\n| `%s` | native ns |", cpu
	for (i = 1; i <= nr_latencies; i++) {
		is_part = split(latency[i], device, ":") > 1
		printf " %d ns%s: truth | error |", device[1], is_part ? ", " device[2] "%" : ""
		rule = rule "--:|--:|"
	}
	printf " limit | verdict |\n|---|--:|%s--:|---|\n", rule
	for (row = 1; row in names; row++)
		nr_unmet += print_row(names[row])
	exit nr_unmet > 0
}

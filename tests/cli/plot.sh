#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck disable=SC2016
#
# pmemuctl plot, on made-up results whose right figures are known.

. tests/lib.sh

PATH=$(realpath "${BUILD:-build}"):$PATH
old=$PWD/tests/lab/sweep/0.1.0
cd "$tmp" || exit

# made_up HOST CPU SPEED COMMANDS THREADS: a run takes SPEED x the device's factor / threads, +-10%.
made_up() {
	awk -v host="$1" -v cpu="$2" -v speed="$3" -v commands="$4" -v threads="$5" 'BEGIN {
		print "point,round,status,read_latency_ns,time_s,ops,device,model,kernel_time,dram_latency_ns," \
			"stall_per_miss_ns,calibration,host,cpu,kernel,version,command_name,sweep_parameters,threads"
		split("native far near", names); split("1 4 2", factors)
		for (round = 1; round <= 3; round++)
			for (t = 1; t <= split(threads, counts); t++)
				for (c = 1; c <= split(commands, programs, "/"); c++)
					for (d = 1; d <= 3; d++)
						printf "%s,%d,ok,%s,%g,%d,%s,%s,%s,100,80,stored,%s,%s,6.1,0.2.0,%s,threads,%s\n",
							names[d], round, (d > 1 ? 100 * factors[d] : ""),
							speed * c * factors[d] * (0.8 + round / 10) / counts[t], 1000 / factors[d],
							(d > 1 ? names[d] : ""), (d > 1 ? "unified" : ""), (d > 1 ? 1 : ""),
							host, cpu, programs[c], counts[t]
	}'
}

# data OPTION... prints the figure's numbers, without the quantity and the heading.
data() { pmemuctl plot -o f.dat "$@" 2>/dev/null && tail -n +2 f.dat | cut -f2- | tr '\t' '|' | tr -d '"'; }

made_up n1 cpu1 8 a '4 1 2' >one.csv
made_up n1 cpu1 8 a/b '1 2 4' >two.csv
made_up n1 cpu1 8 a/b 1 >bars.csv

test_numbers() {
	check_eq "a parameter is the x axis, and the devices are series in their order" \
		"$(data --y time_s one.csv | cut -d'|' -f2-4 | paste -sd' ')" \
		'native|1|8 native|2|4 native|4|2 far|1|32 far|2|16 far|4|8 near|1|16 near|2|8 near|4|4'
	check_match "the interval is Student's" "$(data --y time_s one.csv)" '^\|native\|1\|8\|6\.0126[0-9]*\|9\.9873[0-9]*\|3'
	check_match "or else the range" "$(data --y time_s --median one.csv)" '^\|native\|1\|8\|7\.2\|8\.8\|3'
	check_eq "ratios are to the same command and parameters" \
		"$(data --y time_s --ratio two.csv | cut -d'|' -f2,4 | sort -u | paste -sd' ')" 'a, far|4 a, near|2 b, far|4 b, near|2'
	made_up n2 cpu1 80 a '4 1 2' | grep -v ^near >slow.csv
	check_eq "and to the same machine" "$(data --y time_s --ratio one.csv slow.csv | cut -d'|' -f2,4,7 | sort -u | paste -sd' ')" 'far|4|6 near|2|3'
	check_eq "a file that is given twice counts once" "$(data one.csv one.csv)" "$(data one.csv)"
	sed '2s/,ok,,[^,]*,/,failed,,999,/' one.csv >failed.csv
	check_match "a failed run is left out" "$(data --y time_s --where threads=4 failed.csv)" '\|native\|2\.1\|[^|]*\|[^|]*\|2'
	check_eq "commands are the x axis of bars" "$(data --y ops bars.csv | cut -d'|' -f2-4 | head -3 | paste -sd' ')" 'native|a|1000 native|b|1000 far|a|250'
	check_eq "options choose other axes" \
		"$(data --y time_s --x command --series device --where device=far --where threads=1 --where threads=4 two.csv | cut -d'|' -f1-4 | tail -3 | paste -sd' ')" \
		'threads=4|native|b|4 threads=4|far|a|8 threads=4|far|b|16'
	check_eq "each device's panel has the baseline" "$(data --y time_s --panels device one.csv | cut -d'|' -f1,2,4 | grep '|8$' | paste -sd' ')" \
		'far|native|8 far|emulated|8 near|native|8 near|emulated|8'
	sed 's/unified/stalls/; s/,n1,/,n2,/' one.csv >stalls.csv
	check_match "runs that were made otherwise are no repeats" "$(data --y time_s one.csv stalls.csv)" 'far, model unified.*far, model stalls'
	{ head -1 one.csv; grep ^far stalls.csv; } >far.csv
	check_match "also at different points" "$(data --y time_s <(grep -v ^far one.csv) far.csv)" 'model unified.*model stalls'
	sed '1s/$/,sweep_command/; 2,$s/$/,b=x a=small/' one.csv >small.csv
	sed 's/b=x a=small/a=small/; s/,n1,/,n2,/' small.csv >again.csv
	sed 's/a=small/a=big/' small.csv >big.csv
	check_eq "nor are other scripts of one name" \
		"$(data --y time_s --where device=far --where threads=1 small.csv again.csv big.csv | cut -d'|' -f2,3,7 | grep far | paste -sd' ')" \
		'far|a|6 far|a (big)|3'
	sed '1s/,threads$/,threads,THREADS/; 2,$s/,threads,\(.*\)/,"threads, THREADS",\1,9/' one.csv >cases.csv
	check_eq "parameters may differ in their case alone" "$(data cases.csv)" "$(data one.csv)"
	sed 's/,far,unified/,far (modified),unified/' one.csv >modified.csv
	check_eq "a device that a list changed keeps its name" "$(data --where device=far modified.csv | sed 's/ (modified)//')" "$(data --where device=far one.csv)"
	sed 's/0\.486452025/0.486/' "$old.csv" >rounded.csv
	check_eq "a copy that a spreadsheet rounded counts once" "$(data "$old.csv" rounded.csv)" "$(data "$old.csv")"
	sed '1s/,n,/,notes,/' "$old.csv" >notes.csv
	check_match "a metric of 0.1.0 may have a later column's name" "$(data --y notes notes.csv)" 'native\|7'
	check_eq "the CSV of 0.1.0 is read" "$(data --y time_s "$old.csv" | cut -d'|' -f3,4 | paste -sd' ')" 'native|0.486452025 300ns|0.661370664'
	check_eq "and its JSON, alike" "$(data "$old.json")" "$(data "$old.csv")"
	{ echo Results; sed 's/,/;/g; s/\([0-9]\)\.\([0-9]\)/\1,\2/g; s/$/\r/' one.csv; } | iconv -t UTF-16 >saved.csv
	check_eq "and a CSV that a German spreadsheet saved" "$(data saved.csv)" "$(data one.csv)"
}

test_texts() {
	made_up n1 cpu1 8 'a|b_%s `touch ran` $x\\&' 1 >odd.csv
	made_up n1 cpu1 8 "it's" 1 >quote.csv
	check "tables and a paragraph are written" pmemuctl plot --y time_s -o t.md -o t.tex -o t.txt odd.csv quote.csv
	check_match "Markdown has names as text" "$(<t.md)" '\| a\\\|b\\_%s \\`touch ran\\` \\\$x\\\\\\& \| 8\.00 ± 1\.99 \| 32\.0 ± 7\.9 '
	check_match "and LaTeX" "$(<t.tex)" 'a\\textbar\{\}b\\_\\%s `touch ran` \\\$x\\textbackslash\{\}\\& & 8\.00 \$\\pm\$ 1\.99 &'
	check_match "the paragraph has the version, machine, devices, model and calibration" "$(<t.txt)" \
		'pmemu 0.2.0, on 1 machine \(cpu1\).*far, with read latency 400ns.*model unified.*DRAM latency of 100 ns.* 3 runs'
	made_up n2 cpu2 8 b 1 >unlike.csv
	check_exit "unlike machines are warned of" 0 'unlike machines.*cpu1 and cpu2' pmemuctl plot -o f.dat one.csv unlike.csv
	capture pmemuctl plot -o f.dat one.csv slow.csv
	check_eq "and like ones are not" "$stderr" ''
	pmemuctl plot -o t.txt one.csv slow.csv
	check_match "the paragraph counts the runs of all files" "$(<t.txt)" 'of 3 to 6 runs at each point'
}

test_pictures() {
	local file

	printf '%s\n' time_s,interval_s,delay_ns,slowdown,read_bytes_per_s,read_is_estimate,write_bytes_per_s,slow_share,degraded \
		0.1,0.1,5,1.5,2000000000,0,,0.25,0 0.2,0.1,5,2.5,1000000000,0,,0.75,0 >timeline.csv
	check_eq "a timeline has a panel for each thing that it measured" "$(data timeline.csv | cut -d'|' -f3,4 | paste -sd' ')" \
		'0.1|1.5 0.2|2.5 0.1|2 0.2|1 0.1|25 0.2|75'
	check_eq "in any letter case" "$(tr '[:lower:]' '[:upper:]' <timeline.csv >upper.csv && data upper.csv)" "$(data timeline.csv)"
	sed 's/,\(.\)000000000,/,"\1,000,000,000",/' timeline.csv >parted.csv
	check_exit "and drops none that it cannot read" 1 "read_bytes_per_s is '2,000" pmemuctl plot -o f.dat parted.csv
	for file in two.csv bars.csv timeline.csv "$old.json"; do
		capture pmemuctl plot -o f.svg -o f.png -o f.pdf --log y "$file"
		check_eq "${file##*/} is drawn, and gnuplot has no complaint" \
			"$status $(grep -v ^pmemuctl: <<<"$stderr") $(cat f.{svg,png,pdf} | grep -aoE '</svg>|IEND|%%EOF' | xargs)" '0  </svg> IEND %%EOF'
		rm -f f.{svg,png,pdf}
	done
	check "names are drawn" pmemuctl plot -o f.svg -o script.gp odd.csv quote.csv
	check_match "as text" "$(<f.svg)" 'a\|b_%s `touch ran` \$x\\&amp;'
	check "the script draws by itself" sh -c 'LC_ALL=C.UTF-8 gnuplot script.gp && grep -qa %%EOF script.pdf && test ! -e ran'
}

test_refusals() {
	echo old >f.svg
	check_exit "an output is needed" 2 'as in -o' pmemuctl plot one.csv
	check_exit "of a known kind" 2 'must end in' pmemuctl plot -o f.jpg one.csv
	check_exit "an axis must be there" 1 'choose from command, threads, device' pmemuctl plot -o f.svg --x size one.csv
	check_exit "and a quantity" 1 'choose from time_s, ops' pmemuctl plot -o f.svg --y rate one.csv
	check_exit "and a value" 1 'no run has threads=3' pmemuctl plot -o f.svg --where threads=3 one.csv
	check_exit "names have no logarithm" 1 'leave x out' pmemuctl plot -o f.svg --log x bars.csv
	check_exit "timelines go apart" 1 'only one kind' pmemuctl plot -o f.svg one.csv timeline.csv
	sed '2s/,1000,/,"1,000",/' one.csv >thousands.csv
	check_exit "a number that may be two is refused" 1 "ops is '1,000'" pmemuctl plot -o f.svg thousands.csv
	check_exit "and a file of another kind" 1 'no heading' pmemuctl plot -o f.svg t.txt
	check_eq "none of which touches the picture" "$(<f.svg)" old
	cp one.csv one.txt
	check_exit "results are never replaced" 1 'would replace' pmemuctl plot -o one.txt one.txt
}

test_numbers
test_texts
test_pictures
test_refusals
finish

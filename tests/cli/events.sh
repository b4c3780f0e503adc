#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# pmemuctl events, on made-up event files.

. tests/lib.sh

PATH=$(realpath "${BUILD:-build}"):$PATH
export PMEMU_CONFIG=/dev/null
cpu=GenuineIntel-6-55-4 dir=$tmp/old

events() { pmemuctl events "$@" --cpu "$cpu" --events-dir "$dir"; }

# shows NAME JQ_FILTER
shows() { check_json "$cpu $1" "$(events show --json "$1" 2>/dev/null)" "$2"; }

mkdir "$tmp"/{old,new,none}
cat >"$dir/mapfile.csv" <<EOF
Family-model,Version,Filename,EventType,Core Type,Native Model ID,Core Role Name
GenuineIntel-6-55-[01234],V1,/core.json,core,,,
GenuineIntel-6-55-[01234],V1,/uncore.json,uncore,,,
GenuineIntel-6-55-[01234],V1,/absent.json,uncore experimental,,,
GenuineIntel-6-55-[56789ABCDEF],V1,/atom.json,core,,,
GenuineIntel-18-1,V1,/atom.json,hybridcore,0x20,0x000005,Atom
GenuineIntel-18-1,V1,/core.json,hybridcore,0x40,0x000005,Core
GenuineIntel-18-1,V1,/next.json,uncore,,,
EOF
cat >"$dir/core.json" <<EOF
{"Header": {"Version": "1"}, "Events": [
 {"EventName": "CYCLE_ACTIVITY.STALLS_L2_MISS", "EventCode": "0xA3", "UMask": "0x05",
  "CounterMask": "5", "Counter": "0,2,3", "Errata": "XY1", "Novel": {"a": [1]}},
 {"EventName": "OLD", "EventCode": "0x1", "CounterMask": "12", "Deprecated": "1"},
 {"EventName": "FIXED", "EventCode": "0x0", "UMask": "0x0", "Counter": "Fixed counter 2"},
 {"EventName": "OCR", "EventCode": "0xB7, 0xBB", "UMask": "0x01",
  "MSRIndex": "0x1a6,0x1a7", "MSRValue": "0x3F80000001 "}
]}
EOF
cat >"$dir/atom.json" <<EOF
[{"EventName": "OCR", "EventCode": "0xB7", "UMask": "0x01,0x02", "MSRIndex": "0x1a6,0x1a7",
  "MSRValue": "0x1"}]
EOF
cat >"$dir/uncore.json" <<EOF
[{"EventName": "TOR", "Unit": "CHA", "EventCode": "0x35", "Filter": "config1=0x40e33"},
 {"EventName": "TOR", "Unit": "CHA", "EventCode": "0x35", "Filter": "Filter1",
  "FILTER_VALUE": "0x40433"},
 {"EventName": "PORT", "Unit": "IIO", "EventCode": "0x83", "PortMask": "0x1", "FCMask": "0x7"},
 {"EventName": "LATER", "Unit": "CHA", "Filter": "filter_novel=1"},
 {"MetricName": "any_tor", "MetricExpr": "TOR"}]
EOF
cat >"$dir/next.json" <<EOF
[{"EventName": "PORT", "Unit": "IIO", "EventCode": "0x83", "PortMask": "0x1", "FCMask": "0x7",
  "UMaskExt": "0x70010"},
 {"EventName": "WIDE", "Unit": "CHA", "EventCode": "0x35", "UMask": "0xc817fe01"},
 {"EventName": "V6", "Unit": "cpu_core", "EventCode": "0x13", "UMask2": "0x3", "Equal": "1"}]
EOF

check_json "list" "$(events list --json)" 'length == 8 and all(.name and .unit and .config)'
check_json "list a pattern" "$(events list --json 'activity:*l2')" 'length == 1'
check_json "list metrics" "$(events list --json --metrics)" 'map(.name) == ["any_tor"]'
shows cycle_activity:stalls_l2_pending '.[0] | .config == "0x50005a3" and .unit == "core" and
	.register == "0x54105a3" and .counters == [0,2,3] and .errata == "XY1" and
	.fields.Novel.a == [1] and .perf == "cpu/event=0xa3,umask=0x5,cmask=0x5/"'
shows OLD '.[0].config == "0xc000001"'
shows FIXED '.[0].fixed_counter == 1'
shows OCR '.[0] | .config1 == "0x3f80000001" and .second_config == "0x1bb"'
shows TOR 'map(.config1) == ["0x40e3300000000", "0x4043300000000"]'
shows 'TOR#2' 'map(.config1) == ["0x4043300000000"]'
shows PORT '.[0].config == "0x701000000083"'
shows LATER '.[0].obstacle | contains("filter_novel")'
check_exit "a deprecated event warns" 0 'OLD is deprecated' events show old
check_exit "a repeated name is never the first" 1 'TOR#1.*TOR#2' events show cha/TOR,edge/
check_match "decode" "$(events decode 0x55305a3)" 'STALLS_L2_MISS.*kernel time.*interrupt'
check_json "decode an offcore pair" "$(events decode --json 0x4101bb)" \
	'.names == ["OCR"] and .notes == [] and .fields.usr == 1'
check_exit "decode wants hex" 2 'no register value' events decode 1234
cpu=GenuineIntel-6-55-7 shows OCR '.[0].second_config == "0x2b7"'
cpu=GenuineIntel-6-55 check_exit "no stepping" 1 'depend on the stepping' events list
cpu=GenuineIntel-18-1 shows OCR 'map(.selector) == ["cpu_atom/OCR/", "cpu_core/OCR/"]'
cpu=GenuineIntel-18-1 shows PORT '.[0].config == "0x7001000000083"'
cpu=GenuineIntel-18-1 shows WIDE '.[0].config == "0xc817fe00000135"'
cpu=GenuineIntel-18-1 shows V6 '.[0].config == "0x31000000013"'

# One CPU's directory is never read as another's.
mkdir -p "$tmp"/{tree/A/events,icelakex,amdzen3}
cp "$dir/atom.json" "$tmp/tree/A/events"
cp "$dir/atom.json" "$tmp/icelakex"
printf '%s\n' Family-model,Version,Filename,EventType "$cpu,1,/A/events/atom.json,core" \
	"$cpu,1,/A/novel.json,novel" >"$tmp/tree/mapfile.csv"
dir=$tmp/tree/A shows OCR 'length == 1'
dir=$tmp/tree check_exit "a row of a new type" 0 "unknown type 'novel'" events list
dir=$tmp/tree/A/events cpu=GenuineIntel-6-8F \
	check_exit "a part of a tree" 1 'events of GenuineIntel-6-55-4, not' events list
dir=$tmp/icelakex cpu=GenuineIntel-6-6C shows OCR 'length == 1'
dir=$tmp/amdzen3 cpu=AuthenticAMD-25-11 \
	check_exit "a directory's name" 1 'events of AuthenticAMD-25-1, not' events list
dir=$tmp/amdzen3 cpu=AuthenticAMD-25-21 shows cycles '.[0].config == "0x76"'

# Intel has its metrics in perf's form beside the file that the mapfile names.
echo "$cpu,1,/A/metrics/a_metrics.json,metrics" >>"$tmp/tree/mapfile.csv"
dir=$tmp/tree check_exit "a tree without metrics" 1 'no metrics.*metrics/perf' events list --metrics
mkdir -p "$tmp/tree/A/metrics/perf"
echo '[{"MetricName": "twice", "MetricExpr": "2 * OCR"}]' >"$tmp/tree/A/metrics/perf/a_metrics_perf.json"
cp -r "$tmp/tree/A" "$tmp/copied"
for place in tree tree/A copied; do
	check_json "the metrics in $place" "$(dir=$tmp/$place events list --json --metrics 2>/dev/null)" \
		'map(.name) == ["twice"]'
done
dir=$tmp/copied shows OCR 'length == 1'
mv "$tmp"/copied/events/{atom,tigerlake_core}.json
dir=$tmp/copied check_exit "a client's files" 1 'events of GenuineIntel-6-8C, not' events list
mv "$tmp"/copied/events/{tigerlake,alderlake_gracemont}_core.json
dir=$tmp/copied cpu=GenuineIntel-6-97 shows OCR 'map(.selector) == ["cpu_atom/OCR/"]'

mkdir -p "$tmp"/src/{arch/x86,{tools/perf,lib/libpmc}/pmu-events/arch/x86/a}
for x86 in "$tmp"/src/*/*/pmu-events/arch/x86; do
	printf '%s\n' Family-model,Version,Filename,EventType "$cpu,1,a,core" >"$x86/mapfile.csv"
	cp "$dir/atom.json" "$x86/a"
done
for place in . tools tools/perf/pmu-events tools/perf/pmu-events/arch lib lib/libpmc; do
	check_json "a source tree at $place" \
		"$(dir=$tmp/src/$place events list --json 2>/dev/null)" 'map(.name) == ["OCR"]'
done

mkdir "$tmp/linux"
cat >"$tmp/linux/all.json" <<EOF
[{"EventName": "INST_RETIRED.ANY", "EventCode": "0xA"},
 {"EventName": "SLOW", "EventCode": "0xB", "MSRIndex": "0x3F6"},
 {"EventName": "C3", "Unit": "PCU", "EventCode": "0x80", "Filter": "occ_sel=2"},
 {"EventName": "TICKS", "Unit": "UBOX", "EventCode": "0xff"},
 {"EventName": "FREE", "Unit": "iio_free_running", "EventCode": "0xff", "UMask": "0x21"},
 {"EventName": "SUM", "Unit": "iio", "MetricName": "SUM", "MetricExpr": "A.0 + A.1"},
 {"EventName": "A.0", "Unit": "IIO", "MetricName": "SUM", "MetricExpr": "A.0 + A.1"}]
EOF
dir=$tmp/linux shows INST_RETIRED.ANY '.[0].fixed_counter == 0'
dir=$tmp/linux shows SLOW:u '.[0].extra_msr == "0x3f6"'
dir=$tmp/linux shows C3 '.[0].perf == "uncore_pcu/event=0x80,umask=0x80/"'
dir=$tmp/linux shows TICKS '.[0] | .fixed_counter == 0 and .register == null'
dir=$tmp/linux shows FREE '.[0] | .counters == [] and (.perf | endswith("umask=0x21/"))'
dir=$tmp/linux shows SUM '.[0] | .unit == "IIO" and .formula == "A.0 + A.1"'
dir=$tmp/linux shows A.0 '.[0].formula == null'
dir=$tmp/linux shows A.0/thresh=2/ '.[0].config == "0x2000000"'

dir=$tmp/none check_exit "no files" 0 'git clone' events list STALLS_L3_MISS
check_match "the built-in events" "$stdout" 'core +0x60006a3'
dir=$tmp/gone check_exit "no directory" 1 'gone: No such file' events list
echo "events_dir = \"$dir\";" >"$tmp/conf"
PMEMU_CONFIG=$tmp/conf check "the config key" pmemuctl events show --cpu $cpu OCR

cp "$dir"/* "$tmp/new"
sed -i 's/"OLD"/"NEW"/; s/"0x05"/"0x06"/; s/"OCR",/& "Deprecated": "1",/' "$tmp/new/core.json"
check_json "diff" "$(pmemuctl events diff --json --cpu $cpu "$dir" "$tmp/new")" \
	'map_values(map(.name)) == {added: ["NEW"], removed: ["OLD"], deprecated: ["OCR"],
	reencoded: ["CYCLE_ACTIVITY.STALLS_L2_MISS"], changed: []}'
check_match "in text it gives both encodings" "$(pmemuctl events diff --cpu $cpu "$dir" "$tmp/new")" \
	'0x50005a3, counters 0,2,3.*0x50006a3, counters 0,2,3'

dir=$tmp/new
printf '\xef\xbb\xbfMine\r\n\r\n"filename";FAMILY-MODEL;EventType\r\na.json; %s ;core\r\n' \
	$cpu >"$dir/mapfile.csv"
printf '\xef\xbb\xbf[{"eventname": "\\u0041", "EVENTCODE": " 0X3c", "CounterMask": 2}]' >"$dir/a.json"
shows A '.[0].config == "0x200003c"'

# broken CONTENT MESSAGE
broken() {
	printf '%b' "$1" >"$dir/a.json"
	check_exit "a broken file: $2" 1 "$dir/a.json$2" events list
}
broken '[\n{"EventName": "A",}]' ':2:19: not valid JSON'
broken '[{"EventName": "A"}] x' ':1:22: not valid JSON'
broken '[{}, {"EventName": "A", "UMask": "10"}]' ': entry 2 .A.: UMask is'
broken '[{"EventName": "A", "UMask": "0x100"}]' ': entry 1 .A.: 0x100 is too large'
broken '{"Events": [{"EventName": "A"}]}' '.*no EventCode'
broken '[{"EventName": "A", "UMask": ""}]' ': entry 1 .A.: UMask is'
broken '[{"EventName": "A", "Unit": "CHA."}]' ': entry 1 .A.: Unit is'
broken '{"Other": []}' ' is no event file'
broken '[\0]' ': byte 2 is zero'

finish

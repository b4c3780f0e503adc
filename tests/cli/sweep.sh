#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck disable=SC1083,SC2016
#
# Which runs a sweep would make, by --dry-run, and what it refuses. Neither needs the module.

. tests/lib.sh

PATH=$(realpath "${BUILD:-build}"):$PATH
export PMEMU_CONFIG=$tmp/pmemu.conf
old=$PWD/tests/lab/sweep/0.1.0
cd "$tmp" || exit
echo 'devices = { pool = { latency = "1us"; slow_path = "/dev/shm/pool"; }; };' >pmemu.conf

runs() { pmemuctl sweep --dry-run "$@" 2>/dev/null; }

check_eq "devices share the baseline of each value, in the order given" \
	"$(runs --device cxl-d,cxl-a --parameter threads=4,1 --runs 1 -- app -t{threads} '{other}')" \
	"round 1, threads=4, native: app -t4 '{other}'
round 1, threads=4, cxl-d: app -t4 '{other}'
round 1, threads=4, cxl-a: app -t4 '{other}'
round 1, threads=1, native: app -t1 '{other}'
round 1, threads=1, cxl-d: app -t1 '{other}'
round 1, threads=1, cxl-a: app -t1 '{other}'"
check_eq "devices cross with the other lists" \
	"$(runs --device cxl-a,cxl-d --latency 500ns,1us --runs 1 -- a | sed 's/round 1, //; s/:.*//' | paste -sd/)" \
	'native/cxl-a, 500ns/cxl-a, 1us/cxl-d, 500ns/cxl-d, 1us'
check_eq "and all lists with the commands and the rounds" \
	"$(runs --latency 1us,2us --parameter a=1..4 --parameter b=x,y --command p='p {a}' --command q='q {b}' | sort -u | wc -l)" \
	$((3 * 4 * 2 * 2 * 5))
check_eq "each point is warmed up once, and each round starts a memory later" \
	"$(runs --latency 1us --warmup 1 --runs 2 -- a | paste -sd/)" \
	'warm-up 1, native: a/round 1, native: a/warm-up 1, 1us: a/round 1, 1us: a/round 2, 1us: a/round 2, native: a'
check_eq "a value stays one word, and cannot move the cursor" \
	"$(runs --latency 1us --runs 1 --parameter $'v=a b\e[2J' --prepare 'rm {v}' -- a {v} | head -2)" \
	"round 1, v=a b\\x1b[2J, native: a 'a b\\x1b[2J'
  before: pmemu_value0='a b\\x1b[2J'; rm \"\${pmemu_value0}\""
runs --latency 1us --csv new.csv --keep-output kept -- touch ran >/dev/null
check_eq "a dry run makes no file" "$(ls -A)" pmemu.conf
check "with named commands a file needs no -- after it" runs --latency 1us --csv new.csv --command a=a --json new.json
cp "$old.csv" old.csv
check_eq "with --resume it lists only what is missing" \
	"$(runs --latency 300ns --runs 2 --resume --csv old.csv --metric 'n=.' -- a | paste -sd/) $(cmp old.csv "$old.csv")" \
	'round 2, 300ns: a/round 2, native: a '
sed '$s/,ok,/,fine,/' old.csv >old.csv.partial
check_exit "a later file that is damaged is not passed over" 1 'old.csv.partial: run 2' \
	pmemuctl sweep --dry-run --latency 300ns --resume --csv old.csv --metric 'n=.' -- a
rm old.csv.partial

sweep=(pmemuctl sweep --dry-run --latency 1us)
check_exit "a name that no command has is warned of" 0 'no command has .threads.' "${sweep[@]}" --parameter threads=1 -- a {thread}
check_exit "a parameter has a column to itself" 2 "column 'round'" "${sweep[@]}" --parameter round=1 -- a
check_exit "and so is given once" 2 "column 'n'" "${sweep[@]}" --parameter n=1 --parameter n=2 -- a
check_exit "a grid has a limit" 2 '2e.12 points' "${sweep[@]}" --parameter={a,b,c}=1..10000 -- a
check_exit "a device is listed once" 2 'twice' "${sweep[@]}" --device cxl-a,cxl-a -- a
check_exit "and must be known" 1 "did you mean 'optane-100'" "${sweep[@]}" --device cxl-a,optane100 -- a
check_exit "devices with other slow memory have no common baseline" 1 'sweep them apart' "${sweep[@]}" --device cxl-a,pool -- a
check_exit "a command needs a name" 2 'NAME=COMMAND' "${sweep[@]}" --command 'sort big'
check_exit "of its own" 2 'rename one' "${sweep[@]}" --command a=x --command a=y
check_exit "and quotes" 2 'in quotes' "${sweep[@]}" --command a=sort big
check_exit "--runs stays exact" 2 'exact' "${sweep[@]}" --runs 3 --precision 2% -- a
check_exit "a precision is a percentage" 2 'as in 2%' "${sweep[@]}" --precision 0.02 -- a
check_exit "a timeout has a unit" 2 'no unit' "${sweep[@]}" --timeout 60 -- a
check_exit "--slurm needs a journal" 2 'needs --csv FILE' "${sweep[@]}" --slurm -- a
check_exit "and no server" 2 'one machine' "${sweep[@]}" --slurm --csv r.csv --pid 1 -- a
check_exit "--sbatch runs no command" 2 'list of options' "${sweep[@]}" --slurm --csv r.csv --sbatch '$(touch ran)' -- a
check_exit "a machine without Slurm is told so" 1 'cannot run sbatch' \
	env PATH="${PATH%%:*}" pmemuctl sweep --latency 1us --slurm --csv r.csv -- a
check_eq "and nothing is left" "$(echo *)" 'old.csv pmemu.conf stderr stdout'

finish

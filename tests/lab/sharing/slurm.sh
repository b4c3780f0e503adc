#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --no-spin --speed 1
# needs: slurm-plugin
# when: full
#
# The plugin under Slurm: which tasks it slows, on what, and where their reports go.
# shellcheck disable=SC2016

. tests/lib.sh
. tests/lab/lib/slurm.bash

home=$tmp/alice
slow=--pmemu-latency=300ns
own_target='pmemuctl status --json --pid $$'

printf '#!/bin/sh\necho export FROM_PROLOG=yes\n' >"$tmp/task-prolog"
chmod 755 "$tmp/task-prolog"
prepare_slurm "TaskProlog=$tmp/task-prolog"
plug_in
start_slurm
must as_user alice mkdir logs 'other logs'

check_exit "a job without the options has no target" 1 'no such target' \
	as_user alice srun sh -c "$own_target"
check_eq "  and no report" "$(list_reports "$home")" ''

capture as_user alice srun $slow sh -c "$own_target; exit 7"
check_json "srun's task has a target of its user's" "$stdout" \
	".targets | map([.read_latency_ns, .uid]) == [[300, $alice]]"
check_eq "  and keeps its status and its standard error" "$status $(grep -v ^srun: <<<"$stderr")" '7 '
check_eq "  and its user owns the report" "$(stat -c %U:%G "$home"/pmemu-2-0-0.json)" alice:alice
check_reports "  which has the TaskProlog, the shell and its child" "$home" \
	'.[0] | .threads_seen == 3 and .state == "ended" and .degraded == null'

check_eq "the site's TaskProlog and the user's limits still apply" \
	"$(ulimit -Sn 321 && as_user alice srun $slow sh -c 'echo $FROM_PROLOG $(ulimit -n)')" 'yes 321'
rm "$home"/pmemu-*

must as_user alice srun -N2 -n4 --pmemu-device=cxl-a --pmemu-latency 500ns true
check_eq "each task of two nodes has a report" "$(list_reports "$home")" '4-0-0 4-0-1 4-0-2 4-0-3'
check_reports "  of one shared device, with the latency in place of its own" "$home" \
	'map([.device, .read_latency_ns, .share]) | unique == [["cxl-a (modified)", 500, "job-4-500ns-cxl-a"]]'

# The module applies a change of bandwidth to all that draw on it.
submit alice -w n1 --pmemu-device=optane-100 --wrap 'touch "up$SLURM_JOB_ID"; sleep infinity'
other=$job
submit alice -w n2 -n2 --pmemu-device=optane-100 --wrap "srun sh -c 'touch up\$SLURM_PROCID; sleep infinity'"
for name in 0 1 "$other"; do
	must await_slurm test -e "$home/up$name"
done
id=$(pmemuctl status --json | jq '[.targets[].id] | max')
must pmemuctl set --id "$id" --read-bandwidth 1GB/s >/dev/null
check_json "a script and its tasks draw on one bandwidth, and another job does not" \
	"$(pmemuctl status --json | jq '[.targets[].read_bandwidth_bytes_per_s] | sort')" \
	'length == 4 and .[0] == .[2] and .[2] < .[3]'
must scancel "$other" "$job"
check_tidy "after both"
check_match "  a task whose device changed says so" "$(<"$home/slurm-$job.out")" \
	"task $job-batch has warnings"
rm "$home"/pmemu-*

submit alice -N2 $slow -o logs/%j.out --wrap 'srun true; srun -N1 --pmemu-latency=1us true
	srun -N1 --export=NONE /bin/sh -c "echo \$LD_PRELOAD"; srun -N1 printenv LD_PRELOAD'
check_end "a script with steps" COMPLETED:0
check_eq "  leaves its reports and theirs beside its output" "$(list_reports "$home/logs")" \
	"$job-0-0 $job-0-1 $job-1-0 $job-2-0 $job-3-0 $job-batch"
check_reports "  a step inherits the latency, unless it gives one" "$home/logs" \
	'map(.read_latency_ns) == [300, 300, 1000, 300, 300, 300]'
shim=$tmp/lib/pmemu/settle/'${PLATFORM}.so'
check_eq "  and has the shim for settling, once" "$(<"$home/logs/$job.out")" "$shim"$'\n'"$shim"

printf '#!/bin/sh\n#SBATCH --pmemu-device=remote-socket-ddr5\nsrun /bin/true\n' >"$home/script"
submit alice --export=NONE -o /dev/null script
check_end "an option in the script, with --export=NONE and no output" COMPLETED:0
check_reports "  slows it and its step, with reports in the working folder" "$home" \
	'map([.device, .share]) == [range(2) | ["remote-socket-ddr5", null]]'

for output in '-o logs/out' -ologs/out '--output=logs/%j.out' '--output logs/%t.out'; do
	# shellcheck disable=SC2086
	must as_user alice srun $slow $output true -o 'other logs/out'
	check_reports "srun $output has its report there" "$home/logs" 'length == 1'
done
must as_user alice srun $slow -o /dev/null true
check_reports "srun -o /dev/null has it in the working folder" "$home" 'length == 1'

printf '0 true\n1 timeout 600 true\n' >"$home/programs"
must as_user alice srun $slow -n2 --multi-prog programs
check_reports "--multi-prog slows each program" "$home" 'map(.threads_seen) == [2, 3]'

must as_user alice salloc --quiet $slow srun true
check_reports "salloc's steps inherit the option" "$home" 'map(.read_latency_ns) == [300]'

submit alice $slow --wrap 'sbatch -o logs/inner.out --wrap true; pmemuctl run --latency 1us -- true'
check_end "pmemuctl run is refused in a slowed job" FAILED:125
must await_slurm queue_is_empty
check_reports "  and a job that it submits is slowed too" "$home/logs" 'map(.read_latency_ns) == [300]'
rm "$home"/pmemu-*

# Task 1 asks only once task 0 is gone.
capture as_user alice srun $slow -N1 -n2 sh -c 'if [ $SLURM_PROCID = 0 ]; then
		sleep infinity >/dev/null 2>&1 & echo $$ >new; mv new first
	else
		until [ -e first ] && [ ! -e /proc/$(cat first) ]; do sleep 0.1; done
		pmemuctl status --json
	fi'
check_json "what a task leaves in the background stays slow" "$stdout" \
	'[.targets[].state] == ["running", "running"]'
rm "$home"/pmemu-*

submit alice $slow --array=1-3 -o 'other logs/%A_%a.out' --wrap true
check_end "an array" COMPLETED:0
check_reports "  has a report for each of its jobs" "$home/other logs" \
	'map(.id) | unique | length == 3'

check_tidy "at the end"

finish

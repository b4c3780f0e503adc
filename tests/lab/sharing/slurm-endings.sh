#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --no-spin --speed 1
# needs: slurm-plugin
# when: full
#
# However a slowed Slurm job ends, it leaves its reports and no target.
# shellcheck disable=SC2016

. tests/lib.sh
. tests/lab/lib/slurm.bash

home=$tmp/alice
slow=--pmemu-latency=300ns

# linger SCRIPT [OPTION...] submits a job, and waits until SCRIPT has touched "up".
linger() {
	rm -f "$home/up"
	submit alice $slow "${@:2}" --wrap "$1"
	must await_slurm test -e "$home/up"
}

output() { cat "$home/slurm-$job.out"; }

# check_ended NAME NR_REPORTS
check_ended() {
	check_tidy "$1"
	check_reports "  it has its reports" "$home" "map(.read_latency_ns) == [range($2) | 300]"
}

prepare_slurm
plug_in
start_slurm

stubborn='trap "" TERM; srun sh -c "trap \"\" TERM; touch up; sleep infinity"; sleep infinity'

linger 'srun sh -c "touch up; sleep infinity"'
must scancel "$job"
check_ended "scancel" 2

linger "$stubborn"
must scancel "$job"
check_ended "scancel of a job that ignores SIGTERM" 2

linger "$stubborn"
must scancel --full --signal KILL "$job"
check_ended "SIGKILL" 2

linger 'touch up; sleep infinity' --time 10
must scontrol update JobId="$job" EndTime=now+2
must await_slurm job_is "$job" TIMEOUT
check_ended "a time limit" 1

linger 'trap "exit 3" USR1; touch up; while :; do sleep 0.1; done'
must scancel --batch --signal USR1 "$job"
check_end "a signal reaches the script itself" FAILED:3
check_ended "  then" 1

linger '[ -z "$SLURM_RESTART_COUNT" ] || exit 0; touch up; sleep infinity'
must scontrol requeue "$job"
check_end "a requeued job" COMPLETED:0
check_eq "  has a report for each run" "$(list_reports "$home")" "$job-batch $job-batch.2"
check_ended "  then" 2

must install -m 4755 /bin/true "$tmp/bin/setuid"
submit alice $slow --wrap 'setuid; :'
check_end "a degraded job keeps its status" COMPLETED:0
check_match "  but its output warns" "$(output)" "task $job-batch is degraded: .*[a-z]"
check_reports "  and so does its report" "$home" '.[0].degraded != null'

must as_user alice mkdir gone
capture as_user alice srun $slow --chdir gone rm -r "$home/gone"
check_match "a report whose folder has gone goes to standard error" "$stderr" \
	'"read_latency_ns": 300.*is above'
check_tidy "  then"

echo secret >"$tmp/roots"
submit alice $slow --wrap "ln -sf $tmp/roots pmemu-\$SLURM_JOB_ID-batch.json"
check_tidy "a link in the report's place"
check_eq "  is not followed" "$(<"$tmp/roots")" secret
check_match "  and the report is in the output" "$(output)" 'is above'
rm "$home"/pmemu-*

# Runs the real pmemuctl, except for the first stop, when it does COMMAND.
first_stop_does() {
	rm -f "$home/tried"
	printf '#!/bin/sh\n[ $1 != stop ] || [ -e %s ] || { /usr/bin/id >%s; %s; }\nexec %s "$@"\n' \
		"$home/tried" "$home/tried" "$1" "$tmp/bin/real" >"$tmp/bin/pmemuctl"
	chmod 755 "$tmp/bin/pmemuctl"
}

mv "$tmp/bin/pmemuctl" "$tmp/bin/real"
first_stop_does 'kill -KILL 0'
submit alice $slow --wrap true
check_ended "a collection that is killed" 1
check_eq "  it ran as the user, with her groups" "$(<"$home/tried")" "$(id alice)"

first_stop_does 'exec /bin/sleep infinity'
submit alice $slow --wrap true
check_tidy "a collection that hangs"
check_match "  the report is in the output" "$(output)" 'is above'
rm "$home"/pmemu-*
mv "$tmp/bin/real" "$tmp/bin/pmemuctl"

linger 'touch up; until [ -e go ]; do sleep 0.1; done'
must rmmod pmemu
touch "$home/go"
must await_slurm queue_is_empty
check_match "a job that loses the module is told" "$(output)" 'may have run at full speed'
check_eq "  and has no report" "$(list_reports "$home")" ''

finish

#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --no-spin --speed 1
# when: full
# debug: no
# shellcheck disable=SC2016
#
# sweep --slurm, on two nodes of which the second seems ten times as slow.

. tests/lib.sh
. tests/lab/lib/slurm.bash

home=$tmp/alice
start_slurm

# It notes each run that ends. One that finds the file hold.N waits there, as N's Mth run.
cat >"$home/job" <<'END'
#!/bin/sh
node=$(cat /proc/sys/kernel/hostname)
if [ -e hold.$1 ] && [ "$(grep -c "^$1 " ran)" = "$(cat hold.$1)" ]; then
	rm hold.$1
	echo $node $SLURM_JOB_ID >held
	exec sleep 1000
fi
echo $1 $node $SLURM_JOB_NAME >>ran
[ $node = n1 ] && echo cost $1 || echo cost ${1}0
END
chmod 755 "$home/job"

sweep() { as_user alice pmemuctl sweep --slurm --latency 300ns,1us --metric 'cost=cost ([0-9]+)' --json r.json "$@" -- ./job '{n}'; }
anew() { as_user alice sh -c 'rm -rf r.json* r.csv* ran held; : >ran'; }
hold() { echo "$2" >"$home/hold.$1"; }
ran() { cut -d' ' -f1 "$home/ran" | sort | uniq -c | xargs; }
check_results() { check_json "$1" "$(<"$home/r.json")" "$2"; }
paired='([.points[].metrics.cost.vs_native] | unique == [1])'

anew
check "a sweep runs as a job array" sweep --parameter n=1,2 --runs 2 --csv r.csv --sbatch '--job-name "my sweep"'
check_match "of a task for each round of each value" "$stderr" 'has 4 tasks, for 12 runs'
check_eq "with the user's options" "$(ran) $(cut -d' ' -f3- "$home/ran" | sort -u)" '6 1 6 2 my sweep'
check_results "both nodes' runs are gathered, and were slowed" \
	'.complete and ([.runs[].host] | unique) == ["n1", "n2"] and ([.runs[].model] | unique) == [null, "unified"]'
check_results "each is compared with its own node's baseline" "$paired"
check_eq "the CSV has them too, and the spool is gone" "$(wc -l <"$home/r.csv") $(cd "$home" && echo r.*)" '13 r.csv r.json'
check "a higher --runs is resumed" sweep --parameter n=1,2 --runs 3 --csv r.csv --resume
check_eq "with the missing runs alone" "$(ran)" '9 1 9 2'

# interfere COMMAND... runs a sweep, and the command once a run is held. That gets the node and the job.
interfere() {
	local pid node job

	sweep --parameter n=1 --runs 1 "${options[@]}" &>"$tmp/log" &
	pid=$!
	must await_slurm test -s "$home/held"
	read -r node job <"$home/held"
	"$@" "$node" "$job"
	wait $pid
	status=$?
}
requeue() { must scontrol requeue "$2"; }
# The nodes share a kernel, and a real one would take its target with it.
lose() {
	crash_node "$1"
	must pmemuctl stop --id "$(pmemuctl status --json | jq '.targets[0].id')" &>/dev/null
	lost=$1
}
signal() { pkill "-$1" -f '^pmemuctl sweep'; }

anew
hold 1 2
options=(--sbatch --nodelist=n1)
interfere requeue
check_eq "a requeued task makes each run once" "$status $(ran)" '0 3 1'

anew
hold 1 2
options=(--sbatch --no-requeue)
interfere lose
check_match "a lost node leaves a run missing" "$status $(<"$tmp/log")" '^1 .*1 runs were not made.*--resume'
check "--resume makes it on the other" sweep --parameter n=1 --runs 1 --resume
check_results "with a baseline of that node's" "[.points[].good_runs] == [2, 1, 1] and $paired"
check "and that file is whole" sweep --parameter n=1 --runs 1 --resume
check_eq "so that nothing more runs" "$(ran)" '4 1'
restart_slurmd "$lost"

anew
hold 1 1
options=()
interfere signal KILL
check_exit "a job that outlives its sweep is not forgotten" 1 'not gathered' sweep --parameter n=1 --runs 1
must pkill -f '^sleep 1000'
check "--resume waits for it, and makes what failed" sweep --parameter n=1 --runs 1 --resume
check_results "so that each point has its run" '[.points[] | .good_runs, .bad_runs][2:] == [1, 1, 1, 0] and .complete'

anew
check_exit "an option that sbatch refuses" 1 'submitted no job' sweep --parameter n=1 --sbatch --partition=none
check_eq "leaves nothing" "$(cd "$home" && echo r.*)" 'r.*'
check_exit "a task that cannot slow its runs says why" 1 '3 runs were not made.*permission denied' \
	as_user outsider pmemuctl sweep --slurm --latency 300ns,1us --runs 1 --csv r.csv -- true
check_tidy "at the end"

finish

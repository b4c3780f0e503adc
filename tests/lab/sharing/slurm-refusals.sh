#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --no-spin --speed 1
# needs: slurm-plugin
# when: full
#
# A Slurm job that cannot be slowed does not run, and does not drain its node.

. tests/lib.sh
. tests/lab/lib/slurm.bash

slow=--pmemu-latency=300ns
mark=$tmp/marks/ran

# check_not_run NAME USER REGEX OPTION..., by srun and by sbatch.
check_not_run() {
	check_exit "$1: srun fails" 125 "$3" as_user "$2" srun "${@:4}" touch "$mark"
	submit "$2" "${@:4}" --wrap "touch $mark"
	check_end "  and so does a batch job" FAILED:125
	check_match "  which says why" "$(<"$tmp/$2/slurm-$job.out")" "$3"
	check_eq "  neither ran, nor left a report" "$(ls "$tmp/marks")$(list_reports "$tmp/$2")" ''
	check_tidy "  then"
}

prepare_slurm
plug_in
start_slurm
must mkdir -m 777 "$tmp/marks"

for command in 'srun true' 'sbatch --wrap true'; do
	read -ra words <<<"$command"
	check_exit "${words[0]} refuses a bare number" 255 'no unit' \
		as_user alice "${words[0]}" --pmemu-latency=300 "${words[@]:1}"
	check_exit "  and an unknown device" 255 "no device 'nope'" \
		as_user alice "${words[0]}" --pmemu-device=nope "${words[@]:1}"
	check_exit "  and an empty value" 255 'Invalid --pmemu-device' \
		as_user alice "${words[0]}" --pmemu-device= "${words[@]:1}"
done
check_eq "  before there is a job" "$(squeue --noheader --states all)" ''

check_not_run "a latency below DRAM's" alice DRAM --pmemu-latency=50ns
check_not_run "a user outside the group" outsider 'permission denied' $slow
check "  who can still run other jobs" as_user outsider srun true

# Slurm can write the output, and root could write the report.
must mkdir "$tmp/closed"
must install -o alice /dev/null "$tmp/closed/out"
submit alice $slow -o "$tmp/closed/out" --wrap "touch $mark"
check_end "a folder that the user cannot write fails the job" FAILED:125
check_match "  which says so" "$(<"$tmp/closed/out")" "report in $tmp/closed: Permission denied"
check_eq "  and did not run" "$(ls "$tmp/marks")$(ls "$tmp/closed")" out
check_tidy "  then"

restart_slurmd n2 mount -t tmpfs none "$tmp/bin"
check_not_run "a node without pmemuctl" alice 'pmemu must be installed' -w n2 $slow

mv "$tmp/bin/pmemuctl" "$tmp/pmemuctl"
submit alice --hold --pmemu-device=nope --wrap "touch $mark"
mv "$tmp/pmemuctl" "$tmp/bin/pmemuctl"
must scontrol update JobId="$job" ReqNodeList=n1
must scontrol release "$job"
check_end "with no pmemuctl at submission, the node refuses a bad value" FAILED:125
check_match "  and says why" "$(<"$tmp/alice/slurm-$job.out")" "no device 'nope'"

kill_slurmd n2
check_exit "a node that lacks the required plugin has no slurmd" 1 'Failed to load plugin' \
	unshare --mount sh -c "mount -t tmpfs none $tmp/lib && exec timeout 60 slurmd -D -N n2"
restart_slurmd n2

must rmmod pmemu
check_exit "without the module srun fails" 125 'not loaded' as_user alice srun $slow touch "$mark"
sed -i s/^required/optional/ /etc/slurm/plugstack.conf
submit alice $slow --wrap "touch $mark"
check_end "so does a batch job, even if the plugin is optional" FAILED:125
check_eq "  neither ran" "$(ls "$tmp/marks")" ''
must insmod "$PMEMU_KO"
must ask-module set-group $pmemu_gid
check_tidy "  then"
check "with the module again, such a job runs" as_user alice srun $slow touch "$mark"
check "  and leaves its mark" test -e "$mark"

finish

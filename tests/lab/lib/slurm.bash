# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2120,SC2154
#
# A cluster of Debian's munged, slurmctld and slurmd inside the guest. Source
# tests/lib.sh first, and call start_slurm.
#
# The nodes n1 and n2 each have a slurmd, a host name and $slurm_cpus CPUs. They
# share the guest's files and its pmemu.ko. alice and bob are members of pmemu's
# group and outsider is not; each has an account of that name, and a home in $tmp.

[[ -e /run/lab/settings ]] ||
	bail "this adds users and starts daemons, so it runs only in the lab; use tests/run"
command -v slurmctld >/dev/null ||
	bail "Slurm is missing; run: tools/packaging/install-deps full"

. tests/lab/lib/users.bash

slurm=$tmp/slurm
slurm_nodes=(n1 n2)
slurm_cpus=${slurm_cpus:-2}
patience=${patience:-120}
declare -A slurmd_pids=()

add_slurm_users() {
	local user

	sed -i '/^\(alice\|bob\|outsider\|pmemu\):/d' /etc/passwd /etc/group
	for user in alice bob outsider; do
		echo "$user:x:${!user}:${!user}::$tmp/$user:/bin/sh" >>/etc/passwd
		echo "$user:x:${!user}:" >>/etc/group
		must install -d -o $user -g $user "$tmp/$user"
	done
	echo "pmemu:x:$pmemu_gid:alice,bob" >>/etc/group
	must ask-module set-group $pmemu_gid
}

# A job's pmemuctl then needs no "${calibrated[@]}".
write_pmemu_conf() {
	must mkdir -p /etc/pmemu
	echo 'calibration = { dram_latency = "100ns"; stall_per_miss = "67ns"; };' \
		>/etc/pmemu/pmemu.conf
}

# The cluster has only loopback, where getaddrinfo() wants an address beside 127.0.0.1.
name_hosts() {
	must /run/lab/busybox ip address add 127.0.0.2/8 dev lo
	echo head >/proc/sys/kernel/hostname
	echo "127.0.0.1 localhost head ${slurm_nodes[*]}" >/etc/hosts
}

# write_slurm_conf [LINE...]
write_slurm_conf() {
	local node port=7000

	rm -rf /etc/slurm
	must mkdir -p /etc/slurm/plugstack.conf.d "$slurm/state"
	echo 'include /etc/slurm/plugstack.conf.d/*.conf' >/etc/slurm/plugstack.conf
	printf '%s\n' CgroupPlugin=cgroup/v2 IgnoreSystemd=yes >/etc/slurm/cgroup.conf
	{
		cat <<-END
			ClusterName=lab
			SlurmctldHost=head
			SlurmUser=root
			StateSaveLocation=$slurm/state
			SlurmctldPidFile=$slurm/slurmctld.pid
			SlurmctldLogFile=$slurm/slurmctld.log
			SlurmdSpoolDir=$slurm/%n
			SlurmdPidFile=$slurm/%n.pid
			SlurmdLogFile=$slurm/%n.log
			SlurmdParameters=config_overrides
			ProctrackType=proctrack/cgroup
			TaskPlugin=task/none
			MpiDefault=none
			MailProg=/bin/true
			SelectType=select/cons_tres
			SelectTypeParameters=CR_CPU
			SchedulerType=sched/builtin
			SchedulerParameters=sched_interval=1,batch_sched_delay=0,sched_min_interval=0
			# A requeued job waits for this long.
			AuthInfo=cred_expire=10
			MessageTimeout=60
			KillWait=5
			MinJobAge=3600
			ReturnToService=2
			PartitionName=all Nodes=ALL Default=YES
		END
		for node in "${slurm_nodes[@]}"; do
			echo "NodeName=$node Port=$((++port)) CPUs=$slurm_cpus"
		done
		printf '%s\n' "$@"
	} >/etc/slurm/slurm.conf
}

start_munge() {
	must install -d -o munge -g munge /run/munge
	must install -o munge -g munge -m 600 <(head -c 128 /dev/urandom) /run/munge/key
	must setpriv --reuid=munge --regid=munge --clear-groups \
		munged --force --key-file /run/munge/key --log-file /run/munge/log \
		--seed-file /run/munge/seed
}

slurm_logs() { tail -n 25 "$slurm"/*.log 2>&1 | sed 's/^/# /'; }

# await_slurm COMMAND... polls, at a pace that leaves the daemons some CPU.
await_slurm() {
	local deadline=$((SECONDS + patience))

	until "$@"; do
		((SECONDS < deadline)) || {
			slurm_logs
			return 1
		}
		sleep 0.2
	done
}

# These print a state, such as idle, drained or down; and PENDING, RUNNING or FAILED.
node_state() { sinfo --noheader --nodes "$1" --format %T 2>/dev/null; }
job_state() { squeue --noheader --states all --jobs "$1" --format %T | sort -u | xargs; }

node_is() { [[ $(node_state "$1") =~ ^($2)$ ]]; }
job_is() { [[ $(job_state "$1") =~ ^($2)$ ]]; }
queue_is_empty() { [[ -z $(squeue --noheader 2>&1) ]]; }

# start_slurmd NODE [COMMAND...]: COMMAND runs first, in the node's own mount namespace.
start_slurmd() {
	local cgroup=/sys/fs/cgroup/system.slice/slurmd-$1.service

	must mkdir -p "$slurm/$1" "$cgroup"
	echo +cpu +cpuset +memory | tee /sys/fs/cgroup{,/system.slice}/cgroup.subtree_control >/dev/null
	rm -f "$slurm/$1.log"
	(
		echo "$BASHPID" >"$cgroup/cgroup.procs"
		# shellcheck disable=SC2016
		exec unshare --uts --mount sh -ec \
			'echo "$0" >/proc/sys/kernel/hostname; "$@"; exec slurmd -D -N "$0"' "$@"
	) &>>"$slurm/$1.stderr" &
	slurmd_pids[$1]=$!
	disown
	must await_slurm grep -qs 'slurmd started on' "$slurm/$1.log"
}

is_gone() { ! kill -0 "$1" 2>/dev/null; }

# kill_slurmd NODE: the daemon alone. Its jobs run on, as they do under Slurm.
kill_slurmd() {
	kill -KILL "${slurmd_pids[$1]}"
	must wait_until is_gone "${slurmd_pids[$1]}"
}

# crash_node NODE: the daemon and its jobs die. Slurm is told, and requeues what it may.
crash_node() {
	local scope=/sys/fs/cgroup/system.slice/$1_slurmstepd.scope

	kill_slurmd "$1"
	echo 1 >"$scope/cgroup.kill"
	must wait_until grep -qx 'populated 0' "$scope/cgroup.events"
	must scontrol update NodeName="$1" State=DOWN Reason=crashed
}

# restart_slurmd NODE [COMMAND...], as start_slurmd, whether it runs or not.
restart_slurmd() {
	is_gone "${slurmd_pids[$1]}" || kill_slurmd "$1"
	start_slurmd "$@"
	must await_slurm node_is "$1" 'idle|mixed|allocated'
}

# prepare_slurm [LINE...] adds the lines to slurm.conf. Nothing runs yet.
prepare_slurm() {
	share_programs
	add_slurm_users
	write_pmemu_conf
	name_hosts
	write_slurm_conf "$@"
}

# start_slurm [LINE...] calls prepare_slurm, unless the test has.
start_slurm() {
	local node

	[[ -d $slurm ]] || prepare_slurm "$@"
	start_munge
	must slurmctld
	for node in "${slurm_nodes[@]}"; do
		start_slurmd "$node"
	done
	for node in "${slurm_nodes[@]}"; do
		must await_slurm node_is "$node" idle
	done
}

# as_user NAME COMMAND..., in that user's home.
as_user() {
	setpriv --reuid="$1" --regid="$1" --init-groups \
		env -C "$tmp/$1" HOME="$tmp/$1" USER="$1" "${@:2}"
}

# plug_in, between prepare_slurm and start_slurm. The test needs the goal slurm-plugin.
plug_in() {
	must mkdir -p "$tmp/lib/pmemu"
	must cp -rL "$BUILD/settle" "$BUILD/spank_pmemu.so" "$tmp/lib/pmemu"
	must cp "$BUILD/devices.conf" "$(command -v workload)" "$tmp/bin"
	echo "required $tmp/lib/pmemu/spank_pmemu.so prefix=$tmp" >/etc/slurm/plugstack.conf
}

# submit USER SBATCH_ARGUMENT... sets job.
submit() { job=$(as_user "$1" sbatch --parsable "${@:2}") || bail "sbatch refused: $*"; }

# check_end NAME STATE:STATUS waits for the end of $job.
check_end() {
	await_slurm job_is "$job" 'COMPLETED|FAILED|CANCELLED|TIMEOUT'
	check_eq "$1" "$(job_state "$job"):$(scontrol --oneliner show job "$job" |
		grep -oP ' ExitCode=\K\d+' | sort -u)" "$2"
}

# check_tidy NAME, once the queue is empty.
check_tidy() {
	must await_slurm queue_is_empty
	check_eq "$1: no target is left, and no node is drained" \
		"$(pmemuctl status --json | jq -c .targets) $(sinfo --noheader --format %T)" '[] idle'
}

# list_reports FOLDER prints their names, without what all have in common.
list_reports() {
	find "$1" -maxdepth 1 -name 'pmemu-*' -printf '%f\n' | sed 's/^pmemu-//; s/.json$//' | sort | xargs
}

# check_reports NAME FOLDER JQ_FILTER, on a list of them all. Then it removes them.
check_reports() {
	check_json "$1" "$(jq -cs . "$2"/pmemu-*)" "length > 0 and ($3)"
	rm -f "$2"/pmemu-*
}

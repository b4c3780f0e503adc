#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: --nodes 2
# kernels: oldest newest
# when: full
#
# Each thing that the module asks of a kernel, once, on the two ends of its range.

. tests/lab/lib/core.bash

# Switching the tracepoints on is among those things.
must echo 0 >$steady

note "this is Linux $(uname -r)"
found=$(registers)
patience=5

# Workloads run on node 1, and need their memory there: their files too, which the
# boot may have cached on either node.
mapfile -t files < <(which workload && ldd "$(which workload)" | grep -o '/[^ ]*')
must numactl --all --membind=1 cp "${files[@]}" "$tmp"
spawn() {
	LD_LIBRARY_PATH=$tmp numactl --all --physcpubind=1 --membind=1 "$tmp/workload" "$@" &
	pid=$!
}

# follow BACKEND: threads, children and exec are seen, charged and pay.
follow() {
	local work=(load 8000 syscalls 5)

	hold thread "${work[@]}" end fork exec "${work[@]}" end "${work[@]}" join
	slow "$pid" 300
	check_to_the_end "$1"
	check_settled "$1: it is paid"
	check_eq "$1: three threads have paid" \
		"$(got threads_seen) $(got owed_ns) $(got backend) $(got degraded)" "3 0 $1 null"
	check_match "$1: the binding of their memory is seen" "$(got signals)" l1_stalls
}

follow direct
check_eq "every register is restored" "$(registers)" "$found"

echo 1 >"$silicon/watchdog"
follow perf
echo 0 >"$silicon/watchdog"

# With no system call, only the timer and the user-return notifier make it pay.
hold forever
cgroup=/sys/fs/cgroup/slow
must mkdir $cgroup
must pmemuctl start "${calibrated[@]}" --latency 300ns --write-latency 1us \
	--read-bandwidth 10GB/s --cgroup /slow >/dev/null
echo "$pid" >$cgroup/cgroup.procs
release "$held"

cgroup_has_paid() {
	report=$(pmemuctl status --json --threads --cgroup /slow) && (($(got paid_ns) > $1))
}

eventually "a process that moves into a cgroup pays" cgroup_has_paid 1000000
check_eq "a dump lists it" "$(got tid)" "$pid"
check_range "it is interrupted" "$(got interrupts)" 5 100000000
must echo 0 >/sys/devices/system/cpu/cpu1/online
must echo 1 >/sys/devices/system/cpu/cpu1/online
must taskset -pc 1 "$pid" >/dev/null
cgroup_has_paid 0
eventually "and pays after its CPU has gone and come" cgroup_has_paid "$(got paid_ns)"

get_machine=1 start=3 get_thread=7
check_match "a refusal has its message" "$(send-request $start "2=$$")" '^EINVAL: .*device'
check_match "so has a dump's" "$(send-request dump $get_thread 1=99)" '^ENOENT: .*no such target'
check_match "an unknown attribute is refused" "$(send-request $start 99=1)" '^EINVAL: Unknown attribute'
check_match "by a command that takes none too" "$(send-request $get_machine 1=1)" '^EINVAL'

check "the module unloads under a live target" rmmod pmemu
check "which lives on" kill -0 "$pid"
finish_off "$pid"
must insmod "$PMEMU_KO"

# Laying the chase out misses too, but less than once for each of its 32,768 lines.
must pmemuctl stat --json -o "$tmp/counts" -e cpu/event=0xd1,umask=0x20/ -- \
	workload fork load 50000 end join
check_range "stat follows a child" "$(field "$(<"$tmp/counts")" count)" 50000 82768
check "doctor passes" pmemuctl doctor
check_eq "no access to a register has faulted" "$(pmu_stat faults)" 0

finish

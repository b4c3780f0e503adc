#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Every lab test relies on pmemu-lab to pass on what the guest does.

. tests/lib.sh

lab=(tools/lab/pmemu-lab run --no-spin --speed 1)

# shellcheck disable=SC2016
check_exit "status and stderr pass through" 7 '(^|[[:space:]])on stderr$' "${lab[@]}" -- \
	sh -c 'echo on stderr >&2; echo "$(id -u) $(pwd -P) $1"; : >"$2"; exit 7' \
	sh "it's \$one word" "$tmp/written"
check_eq "so do stdout, the directory and the arguments" "$stdout" "0 $(pwd -P) it's \$one word"
check "the guest's writes do not reach the host" test ! -e "$tmp/written"

check_exit "a kernel warning fails the run, and is shown" 125 'kernel complained.*WARNING: staged' \
	"${lab[@]}" -- sh -c 'echo "<2>WARNING: staged by a test" >/dev/kmsg'
# Counter 0 is one miss short of wrapping, with INT set.
check_exit "so does an overflow's NMI that nobody answers" 125 'NMI' "${lab[@]}" --no-load -- sh -c '
	cd /sys/kernel/debug/pmemu_lab && echo 0 0xc1 0xffffffff >wrmsr && echo 0 0x186 0x5120d1 >wrmsr &&
	taskset -c 0 silicon-loop flush'
# This QEMU faults at its first start.
cat >"$tmp/qemu-system-x86_64" <<-END
	#!/bin/sh
	ulimit -c 0
	mkdir "$tmp/faulted" 2>/dev/null && kill -SEGV \$\$
	exec $(command -v qemu-system-x86_64) "\$@"
END
chmod +x "$tmp/qemu-system-x86_64"
check_exit "a boot in which QEMU faults is repeated" 7 '^ran$' \
	env "PATH=$tmp:$PATH" "${lab[@]}" -- sh -c "test -d $tmp/faulted && echo ran >&2; exit 7"
check_exit "a timeout gives 124" 124 'no result after 1 s' "${lab[@]}" --timeout 1 -- sleep 1000
check_exit "a bad option is refused" 125 '--cpu takes one of' "${lab[@]}" --cpu z80 -- true
check_exit "so is a CPU that the machine cannot have" 125 'spr or gnr, not icx' \
	"${lab[@]}" --machine spr-snc-cxl --cpu icx -- true
check_exit "and CPUs that its nodes cannot share" 125 'multiple of 4' \
	"${lab[@]}" --machine zen4-nps4 --smp 2 -- true
check_exit "and fake nodes beside real ones" 125 'has one node' "${lab[@]}" --fake-nodes 2 --nodes 2 -- true
check_exit "and a quirk of another CPU" 125 'needs --cpu adl' "${lab[@]}" --quirk low-power-core -- true
check_exit "and out-of-order cores that would not be timed" 125 'drop it, or --no-spin' "${lab[@]}" --overlap -- true
check_exit "or that the CPU lacks" 125 'no out-of-order core' tools/lab/pmemu-lab run --overlap --cpu bnl -- true

compare=(tools/lab/pmemu-lab compare)
check_exit "compare needs a device" 125 'needs a device' "${compare[@]}" -- true
check_exit "it names a bad figure before it boots" 125 "--write-bandwidth: .*'2'" \
	"${compare[@]}" --write-bandwidth 2 -- true
check_exit "and an unknown preset" 125 '--device: .*optane-100' "${compare[@]}" --device optane-10 -- true
check_exit "and a slow node that is faster than the other socket" 125 'at least 160ns' \
	"${compare[@]}" --nodes 2 --slow-node 1 --latency 120ns -- true
check_exit "and a bad list of nodes" 125 "--slow-node: .*'x'" \
	"${compare[@]}" --fake-nodes 2 --slow-node 1,x --latency 300ns -- true

finish

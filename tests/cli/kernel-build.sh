#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# when: full
#
# What tests/lab/module/kernels.sh cannot show: the one file that the lab replaces builds
# on the same kernels, and the build notices what would otherwise go wrong silently.

. tests/lib.sh

must cp -rs "$PWD"/{kmod,arch,include} "$tmp"
must ln -s kmod/Kbuild "$tmp/Kbuild"

kbuild() { MAKEFLAGS='' make -s -C "$kdir" M="$tmp" "$@"; }

# One directory serves both, as build/kmod does when KDIR changes.
for kernel in oldest newest; do
	kdir=$(tools/lab/get-kernel $kernel)/build || bail "no kernel $kernel"
	check "$kernel: regs.c builds" kbuild kmod/pmu/x86/regs.o
	check_eq "$kernel: all that it needs is exported" \
		"$(nm -uj "$tmp/kmod/pmu/x86/regs.o" 2>&1 | grep -vxFf <(cut -f2 "$kdir/Module.symvers"))" ''
	cp "$tmp/kernel_features.h" "$tmp/$kernel"
done
check_match "the oldest kernel lacks features" "$(<"$tmp/oldest")" 'LACKS_TASK_STATE.*LACKS_PREV_STATE'
check_eq "the newest lacks none" "$(<"$tmp/newest")" ''

check_exit "a probe with the wrong prototype does not build" 2 '_Generic.*HOOK\(on, sched_switch\)' \
	kbuild KCFLAGS=-DLACKS_PREV_STATE kmod/target/hooks.o
check_exit "an unfit kernel is refused with the reason" 2 'CONFIG_PREEMPT_RT forbids' \
	kbuild KCFLAGS=-DCONFIG_PREEMPT_RT kmod/pmu/x86/regs.o
echo '#include "kmod/target/target.h"' >"$tmp/kmod/delay/new.c"
check_exit "a use that goes upwards does not build" 2 'target.h: No such file' kbuild kmod/delay/new.o

finish

#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The build refuses a use that goes upwards, and no folder outgrows a listing.

. tests/lib.sh

must cp -r Makefile arch daemon include kmod tools "$tmp"

build() { MAKEFLAGS='' make -s -W tools/lib/sys/new.c -C "$tmp" BUILD=build build/obj/tools/lib/sys/new.o; }

echo '#include "tools/lib/base/error.h"' >"$tmp/tools/lib/sys/new.c"
check "a folder may use one below it" build
echo '#include "tools/lib/host/host.h"' >"$tmp/tools/lib/sys/new.c"
check_exit "but none above" 2 'host.h: No such file' build
echo 'uses += tools/lib/host' >>"$tmp/tools/lib/sys/layer.mk"
check_exit "even if it says so" 2 'may not use tools/lib/host' build

check_eq "no folder has over 40 files" \
	"$(find Documentation arch daemon include kmod tests tools -type f -printf '%h\n' |
		sort | uniq -c | awk '$1 > 40')" ''

finish

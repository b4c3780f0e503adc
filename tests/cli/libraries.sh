#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# needs: library-users
#
# The libraries as the linker and the loader see them, and the allocator.

. tests/lib.sh

BUILD=$(realpath "${BUILD:-build}")

# exports LIBRARY: its symbols, as NAME@@VERSION.
exports() { nm -D --defined-only "$1" | awk '$2 != "A" { print $3 }' | sort; }

check_eq "libpmemu exports what its headers name, each in the version that brought it" \
	"$(exports "$BUILD/libpmemu.so" | grep -v @@PMEMU_PRIVATE)" \
	"$(grep -ohP '^[a-z]+ \*?\Kpmemu_\w+(?=\()|\.long \Kpmemu_\w+' include/pmemu{,_inline}.h |
		sed -E 's/^pmemu_(settle|inline_hook)$/&@@PMEMU_1.1/; t; s/$/@@PMEMU_1.0/' | sort)"
check_eq "libnvmemul has libpmemu inside, and exports nothing of the tools or unversioned" \
	"$(exports "$BUILD/libnvmemul.so" | grep -vP '^(?!pmemu_)\w+@@NVMEMUL_1.0$')" \
	"$(exports "$BUILD/libpmemu.so")"
check_eq "the shim has each call of PMDK's that persists, in its version" \
	"$(exports "$BUILD/libpmemu-pmdk.so")" \
	"$(for library in libpmem.so libpmem2.so; do exports "$(cc -print-file-name=$library)"; done |
		grep -E 'pmem_(mem|deep_|flush|drain|persist|msync)|pmem2_get_\w+_fn' | sort)"

needed() { readelf -d "$1" | sed -n '/NEEDED/{/ld-linux/!s/.*\[\(.*\)\]/\1/p}' | sort | xargs; }

check_eq "libpmemu needs libc alone" "$(needed "$BUILD/libpmemu.so")" libc.so.6
check_eq "and the shim only libpmemu besides" "$(needed "$BUILD/libpmemu-pmdk.so")" 'libc.so.6 libpmemu.so.1'
cat >"$tmp/user.py" <<'END'
import ctypes, errno, sys
pmemu = ctypes.CDLL(sys.argv[1], use_errno=True)
pmemu.pmemu_malloc.restype = ctypes.c_void_p
block = ctypes.c_void_p(pmemu.pmemu_malloc(ctypes.c_size_t(64)))
ctypes.memmove(block, b"kept", 5)
pmemu.pmemu_persist(block, ctypes.c_size_t(64))
print(ctypes.string_at(block).decode(), pmemu.pmemu_pause(), errno.errorcode[ctypes.get_errno()])
pmemu.pmemu_free(block)
END
check "Python's ctypes loads it" python3 "$tmp/user.py" "$BUILD/libpmemu.so"
check_eq "and can allocate, persist and ask for its target" "$stdout" 'kept -1 ESRCH'

check "the allocator keeps its blocks whole" "$BUILD/lab/bin/uses-heap"
check "also where the program's malloc is jemalloc's" \
	env LD_PRELOAD=libjemalloc.so.2 "$BUILD/lab/bin/uses-heap"

cat >"$tmp/user.cc" <<'END'
#include <pmemu.h>
#include <pflush.h>
#include <pmalloc.h>
#include <nvmemul/debug.h>
#include <nvmemul/model.h>
int main()
{
	int *volatile object = new int;
	void *volatile block = malloc(1);
	pmemu_free(pmemu_malloc(1));
	free(block);
	delete object;
	return 0;
}
END
check "the headers are C++" g++ -Wall -Wextra -pedantic -Werror -Iinclude -o "$tmp/user" \
	"$tmp/user.cc" -L"$BUILD" -lpmemu -Wl,-rpath,"$BUILD"
check "and C89" cc -std=gnu89 -Wall -Werror -fsyntax-only include/{pmemu,pflush,pmalloc}.h

# provider SYMBOL COMMAND...: the libraries to which the loader binds it.
provider() {
	LD_BIND_NOW=1 LD_DEBUG=bindings "${@:2}" 2>&1 |
		sed -n "s,.* to [^ ]*/\([^/ ]*\) .*symbol \`$1'.*,\1,p" | sort -u
}
check_eq "the program keeps its malloc" "$(provider free "$tmp/user")" libc.so.6
check_eq "and its new" "$(provider _Znwm "$tmp/user")" libstdc++.so.6
check_eq "so does one that has the shim preloaded" \
	"$(LD_PRELOAD=$BUILD/libpmemu-pmdk.so provider free /bin/true)" libc.so.6

echo 'int main(void) { return 0; }' >"$tmp/idle.c"
must cc -o "$tmp/idle" "$tmp/idle.c" -Wl,--as-needed -L"$BUILD" -lnvmemul -Wl,-rpath,"$BUILD"
check_exit "--as-needed keeps libnvmemul in a program that calls none of it" 255 'cannot read /absent' \
	env NVMEMUL_INI=/absent "$tmp/idle"

# libnvmemul gets as far as its constructor, which finds no file.
export NVMEMUL_INI=/absent
starts() { check_exit "$1" 255 'cannot read /absent' "${@:2}"; }

check_eq "a process with both libraries has one ledger" \
	"$(LD_PRELOAD=$BUILD/libpmemu.so provider pmemu_drain "$tmp/idle")" libpmemu.so

check_match "a program's copy of latency_model is the one that is filled in" \
	"$(readelf -rW "$BUILD/libnvmemul.so")" 'GLOB_DAT[^R]*latency_model'

for library in libpmemu.so libnvmemul.so libpmemu-pmdk.so; do
	check_eq "$library needs no static TLS" "$(readelf -d "$BUILD/$library" | grep -c STATIC_TLS)" 0
done
check "dlopen() loads libpmemu" "$BUILD/lab/bin/loads-library" "$BUILD/libpmemu.so" pmemu_malloc
echo 'void *pmalloc(unsigned long); void *get(unsigned long n) { return pmalloc(n); }' >"$tmp/get.c"
must cc -shared -fPIC -o "$tmp/plug-in.so" "$tmp/get.c" -L"$BUILD" -lnvmemul -Wl,-rpath,"$BUILD"
starts "and a plug-in that has libnvmemul" "$BUILD/lab/bin/loads-library" "$tmp/plug-in.so" get

for way in fork step; do
	check "signal handlers persist and allocate: $way" \
		env LD_PRELOAD="$BUILD/libpmemu-pmdk.so" "$BUILD/lab/bin/uses-signals" $way
done

must mkdir "$tmp/copy" "$tmp/old"
must cp "$BUILD/libnvmemul.so" "$tmp/copy"
check "a lone copy of libnvmemul.so links" env -C "$tmp/copy" cc ../idle.c ../get.c libnvmemul.so
starts "and runs" env -C "$tmp/copy" LD_LIBRARY_PATH=. ./a.out

# link_with_old SONAME [FLAG]: a program, and a library of that name that ends it.
link_with_old() {
	must cc -shared -fPIC -o "$tmp/old/$1" -Wl,-soname,"$1" "${@:2}" -x c - <<'END'
#include <unistd.h>
void *pmalloc(unsigned long n) { return 0; }
__attribute__((constructor)) static void begin(void) { _exit(9); }
END
	must cc -o "$tmp/linked" "$tmp/idle.c" "$tmp/get.c" "$tmp/old/$1" -Wl,-z,now,-rpath,"$tmp/old"
}

link_with_old libnvmemul.so
starts "preloaded, it takes the place of Quartz's library" env LD_PRELOAD="$BUILD/libnvmemul.so" "$tmp/linked"
starts "as it does on the search path" env LD_LIBRARY_PATH="$tmp/copy" "$tmp/linked"
echo 'NVMEMUL_1.0 { pmalloc; };' >"$tmp/old.map"
link_with_old libnvmemul.so.1 -Wl,--version-script,"$tmp/old.map"
starts "a program that was linked with pmemu 0.1.0 still starts" env LD_LIBRARY_PATH="$BUILD" "$tmp/linked"

finish

#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# needs: library-users
#
# libpmemu-settle.so settles in OpenMP's and MPI's calls, and each call still goes
# where the loader would have sent it.

. tests/libpmemu/runtimes/common.bash

for binding in "${bindings[@]}"; do
	read -ra flags <<<"$binding"
	build gcc openmp -fopenmp "${flags[@]}"
	settles "$binding: libgomp's threads owe nothing when they meet" "$tmp/openmp"
done
check_exit "without the shim, they do owe" 1 owes "$tmp/openmp"
build gcc openmp -fopenmp -fsanitize=address
settles "it works under a sanitizer" "$tmp/openmp"

# compile NAME FLAG...: from stdin.
compile() { must cc -o "$tmp/$1" -x c - -x none -Wl,-rpath,"$tmp" -L"$tmp" "${@:2}"; }

compile libmock.so -shared -fPIC <<'END'
#include <stdarg.h>
int MPI_F_STATUS_IGNORE = 42;
int MPI_Init(void) { return 1; }
int MPI_Pcontrol(int level, ...)
{
	va_list list;
	va_start(list, level);
	return va_arg(list, double);
}
END
compile libprofiler.so -shared -fPIC <<<'int MPI_Init(void) { return 2; }'
compile mocked -fPIC -rdynamic -Wl,-z,relro,-z,now -lmock <<'END'
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
extern int MPI_F_STATUS_IGNORE, MPI_Init(void), MPI_Pcontrol(int, ...), MPI_Send(void) __attribute__((weak));
static int settled;
void pmemu_settle(void) { settled++; asm("xorps %%xmm0, %%xmm0; xor %%eax, %%eax" ::: "xmm0", "eax"); }
int main(int argc, char **argv)
{
	int init = MPI_Init(), control = MPI_Pcontrol(1, 3.0);
	if (argc > 1)
		return system(argv[1]);
	printf("init %d control %d data %d send %d settled %d", init, control, MPI_F_STATUS_IGNORE, !!MPI_Send, settled);
}
END
check_eq "floating-point arguments, data and missing functions stay as they are" \
	"$(LD_PRELOAD=$shim "$tmp/mocked")" "init 1 control 3 data 42 send 0 settled 2"
check_match "a profiler that is preloaded before it is still called" \
	"$(LD_PRELOAD="$tmp/libprofiler.so $shim" "$tmp/mocked")" "^init 2 .* settled 2"
# shellcheck disable=SC2016 # the program's shell expands it
protections='awk "/mocked/ { print \$2 }" /proc/$PPID/maps'
check_eq "read-only pages are read-only again" \
	"$(LD_PRELOAD=$shim "$tmp/mocked" "$protections")" "$("$tmp/mocked" "$protections")"

# shellcheck disable=SC2016 # assembly
compile libbare.so -shared -fPIC <<<'asm(".globl MPI_Init; MPI_Init: mov $3, %eax; ret");'
check_match "a profiler whose symbol has no type is called too" \
	"$(LD_PRELOAD="$tmp/libbare.so $shim" "$tmp/mocked")" "^init 3 "

# The library has gained versions since the program was linked.
echo 'OLD { }; NEW { };' >"$tmp/versions"
compile libversions.so -shared -fPIC <<<'int omp_set_lock(void) { return 0; }'
compile unversioned -Wl,-z,lazy -lversions <<<'int omp_set_lock(void); int main(void) { return omp_set_lock(); }'
compile libversions.so -shared -fPIC -Wl,--version-script="$tmp/versions" <<'END'
__attribute__((symver("omp_set_lock@OLD"))) int old(void) { return 0; }
__attribute__((symver("omp_set_lock@@NEW"))) int new(void) { return 1; }
END
settles "a call without a version goes to the oldest, as the loader has it" "$tmp/unversioned"

# As two of Python's modules do. The loader is done before the shim's constructor runs.
for number in 1 2; do
	compile "libprivate$number.so" -shared -fPIC \
		<<<"int omp_set_lock(void) { return $number; } int GOMP_barrier(void) { return $number; }"
	compile "module$number.so" -shared -fPIC -Wl,-z,lazy "-lprivate$number" \
		<<<'int GOMP_barrier(void); int run(void) { return GOMP_barrier(); }'
done
compile libloader.so -shared -fPIC -ldl <<'END'
#include <dlfcn.h>
int (*run[2])(void);
__attribute__((constructor)) static void load(void)
{
	run[0] = dlsym(dlopen("module1.so", RTLD_LAZY), "run");
	run[1] = dlsym(dlopen("module2.so", RTLD_LAZY), "run");
}
END
compile interpreter -Wl,--no-as-needed -lloader -lmock <<'END'
#include <stdio.h>
extern int (*run[2])(void);
int main(void) { printf("%d %d", run[0](), run[1]()); }
END
check_eq "modules keep their private runtimes" "$(LD_PRELOAD=$shim "$tmp/interpreter")" "1 2"

finish

libpmemu(3)

; SPDX-License-Identifier: GPL-2.0

# NAME

libpmemu - allocate on, flush to, settle with and pause emulated slow memory

# SYNOPSIS

```
#include <pmemu.h>

void *pmemu_malloc(size_t size);
void *pmemu_calloc(size_t count, size_t size);
void *pmemu_aligned_alloc(size_t alignment, size_t size);
void *pmemu_realloc(void *block, size_t size);
void pmemu_free(void *block);
int pmemu_slow_node(void);

void pmemu_flush(const void *address, size_t length);
void pmemu_drain(void);
void pmemu_persist(const void *address, size_t length);

void pmemu_settle(void);

int pmemu_pause(void);
int pmemu_resume(void);
int pmemu_get_totals(struct pmemu_totals *totals);
```

Build C or C++ with *pkg-config --cflags --libs libpmemu*, and run the program
with *pmemuctl run*.

# DESCRIPTION

The library starts no target. In a process that has none, it allocates and
flushes at full speed, which gives the baseline.

Every function is safe in threads, in signal handlers and after *fork*(2). The
library starts no thread, handles no signal, keeps no descriptor open and does not
replace *malloc*(3). It can be loaded with *dlopen*(3), as by Python's ctypes.

## Allocating

The functions behave as their namesakes in libc do, and a size of 0 gives a block
to free. The blocks' pages are bound to the first node of *--slow-node*. With no slow
node, they follow the caller's NUMA policy. Under *--slow-pmalloc* or *--slow-path* they
are slow wherever they are; the library then opens _/dev/zero_ whenever it needs more. The memory does not outlive the
process. A freed block of up to 1 MiB is kept for later blocks of about its size,
and a larger one goes back to the kernel.

Which memory is slow is looked up once, at the first call, so the target must have started by then.
*pmemu_slow_node*() returns the node, or -1.

*make bench-alloc* times the allocation, first write and release of blocks of 16
to 256 bytes, with 1 to 100,000 live at once, and fails beyond twice the time of
glibc's *malloc*. On a virtual AMD EPYC machine, *pmemu_malloc*() took 0.23 to 1.25
times that, and Quartz's interface, which zeroes, 0.22 to 1.38 times.

## Flushing

*pmemu_flush*() writes back each 64-byte line that the range touches, with the
first of CLWB, CLFLUSHOPT and CLFLUSH that the CPU has. *pmemu_drain*() waits for
the calling thread's flushes. *pmemu_persist*() does both.

A drain spins until it and the flushes since the last one have together taken
the device's flush latency. So the latency is charged once, however many lines
there were, and a latency below the real flush's adds nothing. A drain that
follows no flush is free, and is not counted.

Each flushed line draws on the device's write bandwidth, whether or not it was
dirty. If the device has a block size, a batch draws the blocks that it opened, if that
is more. A thread remembers up to 64 blocks as open. The counters may see the same line as a write-back, so in each batch a thread
draws the larger of the two counts, not their sum.

A batch ends after 4096 lines or 500 us. The thread then tells the module its counts,
and learns of a new device or of a pause from outside. A thread with no target
asks about every millisecond. The counts are also sent when a thread ends, and at
*exit*(3). At *\_exit*(2) and *execve*(2) the module takes the caller's. A thread
that is killed, or whose counts are paged out just then, leaves its last batch out
of the report's counts and the write bandwidth, though its drains were waited for.

Reporting needs no descriptor: it is a call of *getpid*(2), which a *seccomp*(2)
filter should allow. If the program installs one that fails the call, drains are
still waited for and the counts arrive at the exit; more than two batches degrade the
run. A thread or process that starts under such a filter cannot report at all, so its
first flush ends the program with status 125.

## Settling

A thread runs at DRAM's speed, and pays for its misses in lumps. *pmemu_settle*()
pays what the calling thread owes now. Call it wherever the thread's progress can be
seen: before RDTSC, before an inline lock is taken or released, and before a barrier.

```
pmemu_settle(); start = __rdtsc();
look_up(key);
pmemu_settle(); ticks = __rdtsc() - start;
```

It is one call of *getpid*(2), and keeps *errno*. The call's own time counts as part of
the delay, so it lengthens nothing as long as the debt is the greater. A thread whose
settlements find less skips more and more of them, until they waste at most 3.5% of its
time, or 0.4% if it owes nothing or is not slowed.

These limit it:

- An operation whose delay is less than a settlement costs is timed right only in the
  mean. _accuracy.md_ gives that cost. In a virtual machine, where reading the counters
  is slow, it is far higher. The report's _lumps_ show how finely a run was settled.
- After a phase with no misses, up to about a hundred operations are settled late.
  After *pmemu_resume*(), other threads and _libpmemu-settle.so_ may skip their calls for 256 times
  a settlement's cost.
- Flushes wait for the write bandwidth in their batches, not here.
- Under a *seccomp*(2) filter that fails *getpid*(2), it does nothing.

## Pausing

*pmemu_pause*() lets all threads of the calling process run at full speed, uncounted,
until *pmemu_resume*(). A paused parent's children begin paused. A program under
*pmemuctl run --paused* need only resume after its load phase. Both calls need the
rights of *pmemuctl set*.

## Totals

*pmemu_get_totals*() gives the figures of the whole target so far. Subtract two
readings to measure a phase.

[[ *Member*
:[ *Meaning*
|  delay_ns
:  The delay computed for cache misses and bandwidth
|  settled_ns
:  The part of it that is paid or credited
|  stall_ns
:  Counted stalls on loads
|  read_lines, written_lines
:  Traffic, as far as it is counted
|  flushed_lines, drains
:  As charged
|  flush_delay_ns
:  Spun in drains; no part of delay_ns
|  paused
:  The calling thread is paused
|  degraded
:  The figures cannot be trusted

# RETURN VALUE

An allocation that fails returns NULL with *ENOMEM*, as it does if the slow node is
outside the cpuset, or *EINVAL* for an alignment that is no power of two. Pausing,
resuming and reading totals return 0, or -1 with *ESRCH* if the process has no
target, *EPERM*, or an error of *socket*(2).

# PMDK

*pmemuctl run --pmdk* preloads a shim in front of libpmem and libpmem2. It sets
*PMEM_IS_PMEM_FORCE=1*, and *PMEM2_FORCE_GRANULARITY=CACHE_LINE* unless you have set
that, so a pool in tmpfs will do:

```
pmemuctl run --device optane-100 --pmdk -- ./stack /dev/shm/pool 100000
```

Each of libpmem's flushes, copies, fills and *pmem_msync*() is charged as one flush
of its range, non-temporal or not, and as a drain unless its name or flags say
otherwise. libpmemobj persists through those calls, so its logs and transactions
are charged too.

So are the functions that libpmem2 hands out for a mapping whose granularity is a cache
line. A mapping of byte or page granularity flushes no lines, and is not charged.

The shim does not see a static PMDK, or an instruction in the program itself: build
those as the next section says. The run ends with a warning if it saw no persist at all.

# INLINE FLUSHES

A program that has its own CLWB, CLFLUSHOPT or CLFLUSH needs no edit. Compile and link it
with the flags of *pmemu-inline*:

```
make CXX="g++ $(pkg-config --cflags --libs pmemu-inline)"
pmemuctl run --device optane-100 -- ./btree
```

They put a call of libpmemu after each flush, SFENCE and MFENCE. That covers C and C++
under GCC and Clang: intrinsics, inline assembly, and the old spellings _.byte 0x66; clflush_
and _.byte 0x66; xsaveopt_. *\_\_sync_synchronize*() and a sequentially consistent
*atomic_thread_fence*() count as fences. With no target the program runs unslowed.

- Each flush is one line, and draws on the write bandwidth as under *Flushing*.
- A fence is a drain. It waits until the flush latency has passed since the thread's last
  flush, so flushes overlap each other and the work that follows them.
- On Intel's CPUs each CLFLUSH is a drain too, as they execute those in order. AMD's do not.
- A locked instruction is no drain, though it orders flushes.
- Non-temporal stores have no hook. The counters charge them, in any program: see devices.md.

AMD's CPUs can count flushes, but need the flags all the same. The count has no fence and no address,
so it cannot tell one persist of four lines from four of one, and on Zen 4 its counter would cost the model a term.

*make bench-inline* times records of dirty lines, each flushed and then fenced with MFENCE.
It runs on the real CPU, with a mock in the module's place. These are the medians of 15
interleaved rounds on a virtual AMD EPYC at 2.6 GHz; the rounds' interquartile range was at most 7.9%.
The last two columns have that flush latency.

[[ *Record*
:] *No flags*
:] *No target*
:] *300 ns*
:] *1000 ns*
|  one CLWB
:  196 ns
:  217 ns
:  331 ns
:  1045 ns
|  four
:  214 ns
:  302 ns
:  397 ns
:  1101 ns
|  one CLFLUSH
:  245 ns
:  266 ns
:  336 ns
:  1046 ns
|  four
:  273 ns
:  343 ns
:  386 ns
:  1079 ns

The calls' time counts towards the latency, and so does that of fences with nothing to drain.
With no target nothing hides it, so take the time on DRAM from a build without the flags. A flush
latency that is below the real flush and its calls together is not reached.

## Flushes that nothing charges

On a device with a flush latency, *pmemuctl run* and *sweep* search the program's code for flush
instructions. If one has no call after it, the run is degraded, and the report names the file.
The same holds if the program loads libpmem or libpmem2 without *--pmdk*. *pmemuctl start* warns
instead. If those flushes do not matter to you, give *--flush-latency none*.

The flags cannot cover these:

- Assembly files, other languages, and an instruction that is all _.byte_. Call
  *pmemu_persist*() in their place.
- A program that is linked with *-static*.
- A CLFLUSH after an instruction whose last byte happens to be 0x66. Put a NOP between them.
- A large program under GCC's *-flto*, unless it has *-flto-partition=one* too.

The search takes in each word of the command that names a program, and each file whose code
a process maps, which the settling library reports. For a server it takes what the target's
processes have mapped. It leaves out:

- the libraries under _/lib_ and _/usr/lib_, other than PMDK's, and the flush with which
  OpenSSL gathers entropy;
- all but the command's words for a process that lacks the settling library, as under
  *--no-settle* or *env -i*, or that runs as another user;
- what a process loads with *dlopen*(), if it then ends by *\_exit*() or a signal;
- code that is made at run time, and files that are deleted by the end or lie in a container,
  but for a server's own program;
- the targets of *pmemud*, and runs with *--quartz-config*, whose write latency is for *pflush*() alone.

# SETTLING IN UNMODIFIED PROGRAMS

The settling library _libpmemu-settle.so_, a shim, calls *pmemu_settle*() before each of these:

- *clock_gettime*(), *gettimeofday*() and *timespec_get*(), and so C++'s chrono
- taking and releasing a pthread mutex, spinlock or rwlock, or a C11 mutex
- waiting for and signalling a condition, a barrier or a semaphore
- OpenMP's barriers, locks, critical sections, reductions and task calls, and the
  start and end of a parallel region, in GCC's and LLVM's runtimes
- every call of MPI

*pmemuctl run* and *sweep* preload it, unless they have *--no-settle* or *--no-inject*,
or the sweep slows a server. The Slurm plugin always does. A program that *pmemuctl start*, *pmemud* or such a sweep
will slow can be started with it:

```
LD_PRELOAD=/usr/lib/pmemu/libpmemu-settle.so ./server
```

That is the packages' path. After *make install* it is in _PREFIX/lib/pmemu_.

It works beside other preloaded libraries, such as jemalloc, and with GCC's address
and thread sanitizers. Put it last in *LD_PRELOAD*. A program that defines
*\_\_asan_default_options*() needs *verify_asan_link_order=0* in *ASAN_OPTIONS*, which
*pmemuctl* adds. It does not see:

- static programs, 32-bit programs, Go and inline locks;
- calls of OpenMP and MPI from code that *dlopen*(3) loads, such as Python's modules;
- the end of an OpenMP task. What a thread owes for tasks that it ran while it
  waited is paid at its next call.

Give *--no-settle* if a *seccomp*(2) filter kills the program for *getpid*(2). The
loader of a child that cannot reach the library, as in a container, prints a warning
and goes on without it.

# NOTES

For programs written for Quartz, see _quartz.md_ in pmemu's documentation.

# SEE ALSO

*pmemuctl*(1), *libpmem*(7), *numa*(7)

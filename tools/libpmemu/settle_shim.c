// SPDX-License-Identifier: GPL-2.0
/*
 * Preloaded in front of libc, so that a thread is out of debt wherever it or
 * another can see how far it has come.
 *
 * It settles before it takes a lock too. Otherwise it would pay under the lock,
 * and hold others up, for misses that it had outside.
 */
#include "pmemu.h"
#include "tools/libpmemu/settle.h"
#include "tools/libpmemu/symbols.h"

/* Each of the calls takes at most four integers or pointers, and returns one. */
typedef long call(long a, long b, long c, long d);

/* The other models may allocate. This one needs the library to be preloaded. */
static __thread struct backoff backoff
	__attribute__((tls_model("initial-exec")));

void pmemu_settle(void)
{
	settle(&backoff);
}

/* Apart, so that a call which skips saves no register. */
__attribute__((noinline)) static long settle_and_call(long a, long b, long c,
						      long d, const char *name,
						      call *_Atomic *next)
{
	if (!*next)
		*next = next_function(name);
	pmemu_settle();
	return (*next)(a, b, c, d);
}

#define SETTLE_UNLESS(skips, name)                                \
	call name;                                                \
	long name(long a, long b, long c, long d)                 \
	{                                                         \
		static call *_Atomic next;                        \
		call *known = next;                               \
                                                                  \
		if (known && (skips))                             \
			return known(a, b, c, d);                 \
		return settle_and_call(a, b, c, d, #name, &next); \
	}

/* A clock ends an operation, which may be long whatever came before it. */
#define SETTLE_BEFORE_CLOCK(name) \
	SETTLE_UNLESS(backoff_skips(&backoff, __builtin_ia32_rdtsc()), name)
#define SETTLE_BEFORE(name) SETTLE_UNLESS(backoff_skips_blindly(&backoff), name)

SETTLE_BEFORE_CLOCK(clock_gettime)
SETTLE_BEFORE_CLOCK(gettimeofday)
SETTLE_BEFORE_CLOCK(timespec_get)

SETTLE_BEFORE(pthread_mutex_lock)
SETTLE_BEFORE(pthread_mutex_trylock)
SETTLE_BEFORE(pthread_mutex_timedlock)
SETTLE_BEFORE(pthread_mutex_clocklock)
SETTLE_BEFORE(pthread_mutex_unlock)

SETTLE_BEFORE(pthread_spin_lock)
SETTLE_BEFORE(pthread_spin_trylock)
SETTLE_BEFORE(pthread_spin_unlock)

SETTLE_BEFORE(pthread_rwlock_rdlock)
SETTLE_BEFORE(pthread_rwlock_tryrdlock)
SETTLE_BEFORE(pthread_rwlock_timedrdlock)
SETTLE_BEFORE(pthread_rwlock_clockrdlock)
SETTLE_BEFORE(pthread_rwlock_wrlock)
SETTLE_BEFORE(pthread_rwlock_trywrlock)
SETTLE_BEFORE(pthread_rwlock_timedwrlock)
SETTLE_BEFORE(pthread_rwlock_clockwrlock)
SETTLE_BEFORE(pthread_rwlock_unlock)

SETTLE_BEFORE(pthread_cond_wait)
SETTLE_BEFORE(pthread_cond_timedwait)
SETTLE_BEFORE(pthread_cond_clockwait)
SETTLE_BEFORE(pthread_cond_signal)
SETTLE_BEFORE(pthread_cond_broadcast)

SETTLE_BEFORE(pthread_barrier_wait)

SETTLE_BEFORE(sem_wait)
SETTLE_BEFORE(sem_trywait)
SETTLE_BEFORE(sem_timedwait)
SETTLE_BEFORE(sem_clockwait)
SETTLE_BEFORE(sem_post)

SETTLE_BEFORE(mtx_lock)
SETTLE_BEFORE(mtx_trylock)
SETTLE_BEFORE(mtx_timedlock)
SETTLE_BEFORE(mtx_unlock)

SETTLE_BEFORE(cnd_wait)
SETTLE_BEFORE(cnd_timedwait)
SETTLE_BEFORE(cnd_signal)
SETTLE_BEFORE(cnd_broadcast)

/* AddressSanitizer ends a program unless it is loaded first, which it need not be. */
const char *__asan_default_options(void);

const char *__asan_default_options(void)
{
	return "verify_asan_link_order=0";
}

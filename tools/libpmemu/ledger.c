// SPDX-License-Identifier: GPL-2.0
/*
 * A thread counts by itself and reports in batches. The module's answer tells it
 * of a new device, a pause or a stop, so no thread or signal is needed for that.
 *
 * Any of this can run in a signal handler that has interrupted any of this. So
 * it takes no lock, and has no __thread variable, whose first use may allocate.
 */
#include "tools/libpmemu/ledger.h"

#include <sys/mman.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "tools/lib/base/tsc.h"
#include "tools/libpmemu/ask.h"

/* The module lets write bandwidth go unused for twice this long. */
#define BATCH_NS 500000
/* A thread with no target asks this often, and need not measure the TSC. */
#define UNSLOWED_TICKS 2000000
#define MAX_THREADS 65536

#define NO_VECTORS __attribute__((target("general-regs-only")))

/* A child finds it blank: what is counted so far is for the parent to report. */
static struct book {
	atomic_uint nr_opened;
	struct ledger ledgers[MAX_THREADS];
} * book;

static pthread_key_t own_key;
static atomic_bool is_set_up, exiting;
static atomic_uint generation;
static _Atomic double ticks_per_ns;
/* For a thread that is forbidden to ask. */
static _Atomic u64 last_answer;

#define SAY(text) \
	((void)!write(STDERR_FILENO, "libpmemu: " text "\n", sizeof(text) + 10))

/* False if seccomp refuses the call. */
static bool call_module(const u64 *counts, struct pmemu_flush_tally *tally,
			union pmemu_flush_answer *answer)
{
	register u64 delay_ns asm("r10") = counts[PMEMU_FLUSH_DELAY_NS];
	register void *address asm("r9") = tally;
	register u64 word asm("r8") = 0;
	u64 key = PMEMU_FLUSH_KEY;
	long result = SYS_getpid;

	asm volatile("syscall; xor %%edi, %%edi"
		     : "+a"(result), "+D"(key), "+r"(word)
		     : "S"(counts[PMEMU_FLUSH_LINES] |
			   counts[PMEMU_FLUSH_TRANSFERS] << 32),
		       "d"(counts[PMEMU_FLUSH_DRAINS]), "r"(delay_ns),
		       "r"(address)
		     : "rcx", "r11", "cc", "memory");
	answer->word = word;
	return result > 0;
}

/* Leaves in counts what it could not send. */
static bool send_counts(u64 *counts, struct pmemu_flush_tally *tally,
			union pmemu_flush_answer *answer)
{
	static const u64 most[] = { PMEMU_PERSIST_LINES_MAX, UINT32_MAX,
				    UINT32_MAX, UINT32_MAX };
	u64 part[PMEMU_FLUSH_NR_COUNTS], left;

	do {
		for (int i = 0; i < PMEMU_FLUSH_NR_COUNTS; i++)
			part[i] = MIN(counts[i], most[i]);
		if (!call_module(part, tally, answer))
			return false;
		left = 0;
		for (int i = 0; i < PMEMU_FLUSH_NR_COUNTS; i++)
			left |= counts[i] -= part[i];
	} while (left);
	return true;
}

static void take(struct pmemu_flush_tally *tally, u64 *sum)
{
	for (int i = 0; i < PMEMU_FLUSH_NR_COUNTS; i++) {
		__u64 told = __atomic_load_n(&tally->told[i], __ATOMIC_ACQUIRE);
		__u64 made = __atomic_load_n(&tally->made[i], __ATOMIC_ACQUIRE);

		/* What a rival leaves goes with the next report. */
		if (made > told &&
		    __sync_bool_compare_and_swap(&tally->told[i], told, made))
			sum[i] += made - told;
	}
}

static void heed(struct ledger *own, union pmemu_flush_answer answer)
{
	u64 lines = own->tally.made[PMEMU_FLUSH_LINES];
	u64 wait_ticks = UNSLOWED_TICKS;

	if (answer.flags & PMEMU_FLUSH_SLOWED) {
		if (!ticks_per_ns)
			ticks_per_ns = pmemu_tsc_per_ns();
		own->tick_length = (1ULL << 32) / ticks_per_ns;
		own->latency_ticks = answer.flags & PMEMU_FLUSH_NO_INJECT ?
					     0 :
					     answer.latency_ns * ticks_per_ns;
		own->block_lines = answer.block_lines;
		wait_ticks = BATCH_NS * ticks_per_ns;
	}
	own->counting = answer.flags & PMEMU_FLUSH_SLOWED &&
			!(answer.flags & PMEMU_FLUSH_PAUSED);
	own->due_tick = __builtin_ia32_rdtsc() + wait_ticks;
	/* The first line goes at once, so that a crash cannot hide them all. */
	own->due_lines = lines ? lines + PMEMU_FLUSH_BATCH_LINES : 1;
}

enum occasion {
	FOR_OWN,
	FOR_ALL,
	FOR_CLOSING
};

static void report(struct ledger *own, enum occasion occasion)
{
	u64 counts[PMEMU_FLUSH_NR_COUNTS] = {};
	unsigned int current = generation;
	union pmemu_flush_answer answer;
	bool sent;

	take(&own->tally, counts);
	for (unsigned int i = 0; occasion == FOR_ALL && i < book->nr_opened;
	     i++)
		take(&book->ledgers[i].tally, counts);

	sent = send_counts(counts, occasion == FOR_CLOSING ? NULL : &own->tally,
			   &answer);
	if (sent)
		last_answer = answer.word;
	else
		answer.word = last_answer;
	own->is_known |= sent;
	if (!own->is_known && counts[PMEMU_FLUSH_LINES]) {
		SAY("this thread's flushes cannot be charged; let the seccomp filter allow getpid()");
		_exit(125);
	}
	/* The module collects these when the thread exits. */
	for (int i = 0; i < PMEMU_FLUSH_NR_COUNTS; i++)
		ledger_add(own, i, counts[i]);
	heed(own, answer);
	own->generation = current;
}

NO_VECTORS static bool is_own(const struct ledger *ledger)
{
	return ledger && ledger->owner == pthread_self();
}

static void close_ledger(void *own)
{
	struct ledger *ledger = own;

	if (!is_own(ledger))
		return;
	report(ledger, FOR_CLOSING);
	ledger->owner = 0;
}

static void make_book(void)
{
	book = mmap(NULL, sizeof(*book), PROT_READ | PROT_WRITE,
		    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
	if (book == MAP_FAILED || pthread_key_create(&own_key, close_ledger)) {
		SAY("there is no memory or thread key to count flushes with; raise ulimit -v");
		_exit(125);
	}
	madvise(book, sizeof(*book), MADV_NOHUGEPAGE);
	madvise(book, sizeof(*book), MADV_WIPEONFORK);
	is_set_up = true;
}

static struct ledger *claim_ledger(void)
{
	for (unsigned int i = 0; i < MAX_THREADS; i++) {
		struct ledger *ledger = &book->ledgers[i];
		unsigned int opened = i;
		pthread_t nobody = 0;

		atomic_compare_exchange_strong(&book->nr_opened, &opened,
					       i + 1);
		if (!ledger->owner &&
		    atomic_compare_exchange_strong(&ledger->owner, &nobody,
						   pthread_self()))
			return ledger;
	}
	SAY("over 65536 threads flush at once; use fewer");
	_exit(125);
}

NO_VECTORS struct ledger *ledger_peek(void)
{
	struct ledger *own = is_set_up ? pthread_getspecific(own_key) : NULL;

	return is_own(own) ? own : NULL;
}

struct ledger *ledger_own(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	struct ledger *own = ledger_peek();

	if (own)
		return own;
	/* Another library's constructor may flush before ours has run. */
	pthread_once(&once, make_book);
	own = claim_ledger();
	own->due_tick = 0;
	own->undrained = false;
	own->is_known = false;
	own->flush_ticks = 0;
	own->inline_tick = 0;
	own->backoff = (struct backoff){};
	pthread_setspecific(own_key, own);
	return own;
}

NO_VECTORS bool ledger_is_stale(const struct ledger *ledger, u64 now_tick)
{
	return now_tick >= ledger->due_tick || ledger->generation != generation;
}

NO_VECTORS bool ledger_is_full(const struct ledger *ledger)
{
	return ledger->tally.made[PMEMU_FLUSH_LINES] >= ledger->due_lines ||
	       exiting;
}

struct ledger *ledger_report(void)
{
	struct ledger *own = ledger_own();

	report(own, FOR_OWN);
	return own;
}

struct ledger *ledger_get(void)
{
	struct ledger *own = ledger_own();

	if (ledger_is_stale(own, __builtin_ia32_rdtsc()))
		report(own, FOR_OWN);
	return own;
}

void ledger_put(struct ledger *ledger)
{
	if (ledger_is_full(ledger))
		report(ledger, FOR_OWN);
}

void ledger_report_all(void)
{
	report(ledger_own(), FOR_ALL);
}

void ledger_invalidate(void)
{
	generation++;
}

union pmemu_flush_answer ledger_ask(void)
{
	ledger_report();
	return (union pmemu_flush_answer){ .word = last_answer };
}

static void introduce_thread(void)
{
	ledger_report();
}

/* Under an inherited filter: a slowed program must not flush for free. */
static void ask_if_slowed(void)
{
	struct pmemu_target_info target;
	int error = ask_module(PMEMU_CMD_GET_SELF, &target);

	if (!error)
		last_answer =
			(union pmemu_flush_answer){ .flags =
							    PMEMU_FLUSH_SLOWED }
				.word;
	else if (error != ENOENT && error != PMEMU_ENOMODULE)
		SAY("pmemu.ko cannot be reached, so no flush is charged; let the seccomp filter allow getpid()");
}

/* Before the program can have a signal handler, or a seccomp filter of its own. */
__attribute__((constructor(101))) static void report_at_start(void)
{
	introduce_thread();
	if (!ledger_own()->is_known)
		ask_if_slowed();
	pthread_atfork(NULL, NULL, introduce_thread);
	/* A later constructor may start a target. */
	ledger_invalidate();
}

__attribute__((destructor)) static void report_at_exit(void)
{
	exiting = true;
	ledger_report_all();
}

// SPDX-License-Identifier: GPL-2.0
/*
 * Makes requests from a description of the protocol. Each is mostly right, so that
 * its few flaws get past the first checks.
 */
#include <string.h>

#include "tests/stress/requests.h"
#include "uapi/pmemu_cpu.h"

enum kind {
	END,
	FLAG,
	U8,
	U32,
	U64,
	PID,
	ID,
	STRING,
	ROUTES,
	CURVES,
	NEST,
	GROUP
};

/**
 * struct field - an attribute
 * @type: its number
 * @kind: of its value
 * @percent: how often it is given; above 100, it repeats
 * @low: the least of its usual numbers
 * @high: the greatest; for a string, its greatest length
 * @words: a string's usual values, up to a NULL
 * @nest: the fields of a nest, or of a group that has no header; up to an END
 */
struct field {
	u16 type;
	enum kind kind;
	unsigned int percent;
	u64 low, high;
	const char *const *words;
	const struct field *nest;
};

#define RANGE(from, to) .low = (from), .high = (to)
#define WORDS(longest, ...) \
	.high = (longest), .words = ((const char *const[]){ __VA_ARGS__, NULL })
#define TEXTS(longest) WORDS(longest, "a", "b", "", "=\"\\\n\x1b[0m\xff%s%n")
#define PATHS                                                              \
	WORDS(PMEMU_CGROUP_PATH_MAX, "/a", "/a/b", "/c", "a", "/a/", "//", \
	      "/a/../b", "/.", "")

#define SLOW_PATHS                                                             \
	WORDS(PMEMU_SLOW_PATH_MAX, "/dev/shm/a", "/dev/shm/a/b", "/dev/shm/b", \
	      "/tmp", "/", "/\n\xff%s", "a", "/a/", "/a/../b", "")

static const struct field device[] = {
	{ PMEMU_DEVICE_A_READ_LATENCY_NS, U32, 90, RANGE(100, 2000) },
	{ PMEMU_DEVICE_A_WRITE_LATENCY_NS, U32, 15, RANGE(100, 4000) },
	{ PMEMU_DEVICE_A_READ_KBPS, U32, 20, RANGE(1000, 9000000) },
	{ PMEMU_DEVICE_A_WRITE_KBPS, U32, 15, RANGE(1000, 9000000) },
	{ PMEMU_DEVICE_A_FLUSH_LATENCY_NS, U32, 20, RANGE(0, 1000) },
	{ PMEMU_DEVICE_A_SEQUENTIAL_LATENCY_NS, U32, 20, RANGE(0, 2000) },
	{ PMEMU_DEVICE_A_BLOCK_BYTES, U32, 20, RANGE(256, 256) },
	{ PMEMU_DEVICE_A_SLOW_BP, U32, 25, RANGE(0, PMEMU_WHOLE_BP) },
	{ PMEMU_DEVICE_A_SLOW_NODE, U32, 10, RANGE(0, 2) },
	{ PMEMU_DEVICE_A_SLOW_NODES, U64, 8, RANGE(0, 4) },
	{ PMEMU_DEVICE_A_SLOW_PATH, STRING, 8, SLOW_PATHS },
	{ PMEMU_DEVICE_A_SLOW_PMALLOC, FLAG, .percent = 5 },
	{ PMEMU_DEVICE_A_SECOND_TIER, STRING, 3, TEXTS(PMEMU_NAME_MAX) },
	{ PMEMU_DEVICE_A_KERNEL_TIME, FLAG, .percent = 10 },
	{ PMEMU_DEVICE_A_SHARE, STRING, 10, TEXTS(PMEMU_NAME_MAX) },
	{ PMEMU_DEVICE_A_CURVES, CURVES, 40, RANGE(1, 500000) },
	{ PMEMU_DEVICE_A_NAME, STRING, 20, TEXTS(PMEMU_NAME_MAX) },
	{}
};

/* Two devices like the above would hardly ever make a pair. */
static const struct field first_tier[] = {
	{ PMEMU_DEVICE_A_READ_LATENCY_NS, U32, 98, RANGE(100, 2000) },
	{ PMEMU_DEVICE_A_SLOW_NODES, U64, 20, RANGE(1, 2) },
	{ PMEMU_DEVICE_A_SLOW_PATH, STRING, 90,
	  WORDS(PMEMU_SLOW_PATH_MAX, "/dev/shm/a", "/") },
	{ PMEMU_DEVICE_A_SLOW_PMALLOC, FLAG, .percent = 20 },
	{ PMEMU_DEVICE_A_SECOND_TIER, STRING, 30, TEXTS(PMEMU_NAME_MAX) },
	{}
};

static const struct field second_tier[] = {
	{ PMEMU_DEVICE_A_READ_LATENCY_NS, U32, 98, RANGE(100, 2000) },
	{ PMEMU_DEVICE_A_READ_KBPS, U32, 20, RANGE(1000, 9000000) },
	{ PMEMU_DEVICE_A_SLOW_NODES, U64, 90, RANGE(1, 2) },
	{ PMEMU_DEVICE_A_SLOW_PATH, STRING, 30, SLOW_PATHS },
	{ PMEMU_DEVICE_A_SLOW_PMALLOC, FLAG, .percent = 20 },
	{ PMEMU_DEVICE_A_SECOND_TIER, STRING, 5, TEXTS(PMEMU_NAME_MAX) },
	{}
};

static const struct field calibration[] = {
	{ PMEMU_CALIBRATION_A_DRAM_LATENCY_PS, U32, 98, RANGE(1000, 100000) },
	{ PMEMU_CALIBRATION_A_STALL_PER_MISS_PS, U32, 98, RANGE(1000, 100000) },
	{ PMEMU_CALIBRATION_A_INTERRUPT_COST_NS, U32, 30, RANGE(0, 20000) },
	{ PMEMU_CALIBRATION_A_SOURCE, STRING, 20, TEXTS(PMEMU_LABEL_MAX) },
	{ PMEMU_CALIBRATION_A_PARALLELISM_PCT, U32, 20, RANGE(0, 6400) },
	{ PMEMU_CALIBRATION_A_STREAM_DEPTH_PCT, U32, 20, RANGE(0, 25600) },
	{ PMEMU_CALIBRATION_A_LATE_GAIN_PCT, U32, 20, RANGE(0, 3200) },
	{ PMEMU_CALIBRATION_A_LATE_SLACK_NS, U32, 20, RANGE(0, 1000) },
	{}
};

static const struct field sound_calibration[] = {
	{ PMEMU_CALIBRATION_A_DRAM_LATENCY_PS, U32, 100, RANGE(70000, 100000) },
	{ PMEMU_CALIBRATION_A_STALL_PER_MISS_PS, U32, 100, RANGE(1000, 70000) },
	{}
};

static const struct field nothing[] = { {} };
static const struct field by_id[] = { { PMEMU_TARGET_A_ID, ID, .percent = 90 },
				      {} };

static const struct field selector[] = {
	{ PMEMU_TARGET_A_ID, ID, .percent = 70 },
	{ PMEMU_TARGET_A_PID, PID, .percent = 20 },
	{ PMEMU_TARGET_A_CGROUP, STRING, 10, PATHS },
	{}
};

static const struct field tuning[] = {
	{ PMEMU_TARGET_A_DEVICE, NEST, 95, .nest = device },
	{ PMEMU_TARGET_A_SECOND_DEVICE, NEST, 4, .nest = device },
	{ PMEMU_TARGET_A_CALIBRATION, NEST, 90, .nest = calibration },
	{ PMEMU_TARGET_A_E_CORE_CALIBRATION, NEST, 10, .nest = calibration },
	{ PMEMU_TARGET_A_EPOCH_MAX_NS, U32, 20, RANGE(0, 2000000) },
	{ PMEMU_TARGET_A_BEST_EFFORT, FLAG, .percent = 40 },
	{ PMEMU_TARGET_A_OPTIONAL, U32, 30, RANGE(0, 0x3f) },
	{ PMEMU_TARGET_A_BROKEN_SIGNALS, U32, 10, RANGE(0, 0x7fff) },
	{ PMEMU_TARGET_A_PREFETCH_GAIN_PCT, U32, 10, RANGE(0, 1000) },
	{ PMEMU_TARGET_A_ROUTES, ROUTES, 30, RANGE(0, 1) },
	{}
};

static const struct field set[] = { { 0, GROUP, 100, .nest = selector },
				    { 0, GROUP, 100, .nest = tuning },
				    {} };

static const struct field start[] = {
	{ PMEMU_TARGET_A_PID, PID, .percent = 80 },
	{ PMEMU_TARGET_A_CGROUP, STRING, 20, PATHS },
	{ 0, GROUP, 100, .nest = tuning },
	{ PMEMU_TARGET_A_MODEL, U32, 30, RANGE(0, PMEMU_NR_MODELS) },
	{ PMEMU_TARGET_A_NO_INJECT, FLAG, .percent = 20 },
	{ PMEMU_TARGET_A_HOLD, FLAG, .percent = 20 },
	{ PMEMU_TARGET_A_PAUSED, FLAG, .percent = 20 },
	{ PMEMU_TARGET_A_TRIAL, FLAG, .percent = 10 },
	{ PMEMU_TARGET_A_PROFILE, FLAG, .percent = 10 },
	{ PMEMU_TARGET_A_LABEL, STRING, 30, TEXTS(PMEMU_LABEL_MAX) },
	{}
};

static const struct field set_tiers[] = {
	{ PMEMU_TARGET_A_ID, ID, .percent = 95 },
	{ PMEMU_TARGET_A_DEVICE, NEST, 80, .nest = first_tier },
	{ PMEMU_TARGET_A_SECOND_DEVICE, NEST, 80, .nest = second_tier },
	{}
};

static const struct field start_tiers[] = {
	{ PMEMU_TARGET_A_PID, PID, .percent = 98 },
	{ PMEMU_TARGET_A_DEVICE, NEST, 98, .nest = first_tier },
	{ PMEMU_TARGET_A_SECOND_DEVICE, NEST, 80, .nest = second_tier },
	{ PMEMU_TARGET_A_CALIBRATION, NEST, 98, .nest = sound_calibration },
	{ PMEMU_TARGET_A_PROFILE, FLAG, .percent = 50 },
	{}
};

static const struct field cpu_event[] = {
	{ PMEMU_CPU_EVENT_A_SIGNAL, STRING, 95,
	  WORDS(PMEMU_CPU_KEY_MAX, "l3_stalls", "store_stalls", "l3_misses",
		"read_lines", "none") },
	{ PMEMU_CPU_EVENT_A_E_CORE, FLAG, .percent = 10 },
	{ PMEMU_CPU_EVENT_A_CONFIG, U64, 95, RANGE(0, 0xffff) },
	{ PMEMU_CPU_EVENT_A_OFFCORE, U64, 10, RANGE(0, 0xffff) },
	{ PMEMU_CPU_EVENT_A_COUNTERS, U8, 30, RANGE(0, 0xff) },
	{}
};

static const struct field cpu[] = {
	{ PMEMU_CPU_A_LIKE, STRING, 50,
	  WORDS(PMEMU_CPU_KEY_MAX, "skx", "spr", "adl", "hsx", "zen3", "") },
	{ PMEMU_CPU_A_EVENT, NEST, 200, .nest = cpu_event },
	{}
};

static const struct field machine[] = {
	{ PMEMU_MACHINE_A_BACKEND, U32, 30, RANGE(0, PMEMU_NR_BACKENDS) },
	{ PMEMU_MACHINE_A_EPOCH_MIN_NS, U32, 30, RANGE(200000, 1000000) },
	{ PMEMU_MACHINE_A_EPOCH_MAX_NS, U32, 30, RANGE(500000, 5000000) },
	{ PMEMU_MACHINE_A_GROUP, U32, 10, RANGE(MEMBERS_GID, MEMBERS_GID) },
	{ PMEMU_MACHINE_A_MEMBERS_KERNEL_TIME, U8, 10, RANGE(0, 1) },
	{ PMEMU_MACHINE_A_CPU, NEST, 50, .nest = cpu },
	{}
};

static const struct field persist[] = {
	{ PMEMU_PERSIST_A_LINES, U32, 80, RANGE(0, 1000) },
	{ PMEMU_PERSIST_A_DRAINS, U32, 80, RANGE(0, 1000) },
	{ PMEMU_PERSIST_A_DELAY_NS, U32, 80, RANGE(0, 1000000) },
	{}
};

static const struct field event[] = {
	{ PMEMU_EVENT_A_UNIT, U32, 97, RANGE(0, PMEMU_NR_UNITS - 1) },
	{ PMEMU_EVENT_A_CONFIG, U64, 97, RANGE(0, 0x3ff) },
	{ PMEMU_EVENT_A_CONFIG1, U64, 10, RANGE(0, 0xffff) },
	{ PMEMU_EVENT_A_COUNTERS, U8, 20, RANGE(0, 0xff) },
	{ PMEMU_EVENT_A_MODES, U8, 10, RANGE(1, 3) },
	{ PMEMU_EVENT_A_CORE_TYPES, U8, 10, RANGE(1, 3) },
	{}
};

static const struct field events[] = { { 1, NEST, 200, .nest = event }, {} };

static const struct field session[] = {
	{ PMEMU_COUNT_A_EVENTS, NEST, 95, .nest = events },
	{ PMEMU_COUNT_A_PID, PID, .percent = 85 },
	{ PMEMU_COUNT_A_PER_THREAD, FLAG, .percent = 50 },
	{}
};

static const struct netlink_command {
	enum family family;
	u8 number;
	u16 flags;
	const struct field *fields;
} commands[] = {
	{ FAMILY_TARGETS, PMEMU_CMD_GET_MACHINE, 0, nothing },
	{ FAMILY_TARGETS, PMEMU_CMD_SET_MACHINE, 0, machine },
	{ FAMILY_TARGETS, PMEMU_CMD_START, 0, start },
	{ FAMILY_TARGETS, PMEMU_CMD_START, 0, start },
	{ FAMILY_TARGETS, PMEMU_CMD_START, 0, start },
	{ FAMILY_TARGETS, PMEMU_CMD_SET, 0, set },
	{ FAMILY_TARGETS, PMEMU_CMD_SET, 0, set },
	{ FAMILY_TARGETS, PMEMU_CMD_START, 0, start_tiers },
	{ FAMILY_TARGETS, PMEMU_CMD_START, 0, start_tiers },
	{ FAMILY_TARGETS, PMEMU_CMD_SET, 0, set_tiers },
	{ FAMILY_TARGETS, PMEMU_CMD_STOP, 0, selector },
	{ FAMILY_TARGETS, PMEMU_CMD_GET_TARGET, 0, selector },
	{ FAMILY_TARGETS, PMEMU_CMD_GET_TARGET, NLM_F_DUMP, nothing },
	{ FAMILY_TARGETS, PMEMU_CMD_GET_THREAD, NLM_F_DUMP, by_id },
	{ FAMILY_TARGETS, PMEMU_CMD_GET_PROFILE, NLM_F_DUMP, by_id },
	{ FAMILY_TARGETS, PMEMU_CMD_PAUSE, 0, selector },
	{ FAMILY_TARGETS, PMEMU_CMD_RESUME, 0, selector },
	{ FAMILY_TARGETS, PMEMU_CMD_GET_SELF, 0, nothing },
	{ FAMILY_TARGETS, PMEMU_CMD_PERSIST, 0, persist },
	{ FAMILY_COUNT, PMEMU_COUNT_CMD_OPEN, 0, session },
	{ FAMILY_COUNT, PMEMU_COUNT_CMD_OPEN, 0, session },
	{ FAMILY_COUNT, PMEMU_COUNT_CMD_OPEN, 0, session },
	{ FAMILY_COUNT, PMEMU_COUNT_CMD_READ, NLM_F_DUMP, nothing },
};

/* Beyond any that the protocol has. */
#define UNKNOWN_TYPE 100
#define LONGEST_VALUE 2048
#define MOST_REPEATS 40

static struct request *request;
static const struct subjects *subjects;
/* One in so many choices is made badly. */
static unsigned int care;

static bool slips(void)
{
	return !below(care);
}

static char *end_of_request(void)
{
	return (char *)&request->header + request->size;
}

static bool has_room(void)
{
	return request->size + 2 * LONGEST_VALUE < sizeof(request->attributes);
}

static struct nlattr *put(u16 type, const void *value, size_t size)
{
	struct nlattr *attribute = (struct nlattr *)end_of_request();

	memset(attribute, 0, NLA_HDRLEN + NLA_ALIGN(size));
	*attribute = (struct nlattr){ NLA_HDRLEN + size, type };
	memcpy(attribute + 1, value, size);
	request->size += NLA_ALIGN(attribute->nla_len);
	return attribute;
}

static u64 odd_number(void)
{
	static const u64 limits[] = {
		0,
		PMEMU_LATENCY_MAX_NS,
		PMEMU_LATENCY_MAX_NS * 1000,
		PMEMU_BANDWIDTH_MIN_KBPS,
		PMEMU_BANDWIDTH_MAX_KBPS,
		PMEMU_PERSIST_LINES_MAX,
		/* Times 1000, it wraps in 32 bits. */
		4294968,
	};
	u64 number = below(2) ? ONE_OF(limits) : 1ULL << below(64);

	return number + below(3) - 1;
}

static u64 number_for(const struct field *field)
{
	static const u32 no_process[] = { 0, 2, 1 << 23, 1U << 31, -1U };

	if (field->kind == PID)
		return slips() ? ONE_OF(no_process) : ONE_OF(subjects->pids);
	if (slips())
		return odd_number();
	if (field->kind == ID)
		return subjects->newest_id - below(4);
	return field->low + below(field->high - field->low + 1);
}

static void put_number(const struct field *field)
{
	static const size_t sizes[] = {
		[FLAG] = 0, [U8] = 1, [U32] = 4, [U64] = 8, [PID] = 4, [ID] = 4
	};
	u64 value[2] = { field->kind == FLAG ? 0 : number_for(field) };
	size_t size = sizes[field->kind];

	if (slips()) {
		size = below(sizeof(value));
		request->malformed |= size != sizes[field->kind];
	}
	put(field->type, value, size);
}

static void put_string(const struct field *field)
{
	char text[LONGEST_VALUE];
	size_t nr_words = 0, length;
	bool ended = !slips();

	while (field->words[nr_words])
		nr_words++;
	strcpy(text, field->words[below(nr_words)]);
	length = strlen(text);
	if (slips()) {
		length = field->high - 1 + below(4);
		memset(text, 'x', length);
		text[0] = '/';
		text[length] = '\0';
	}
	request->malformed |= !ended || length > field->high;
	put(field->type, text, length + ended);
}

/* The field's range is that of the nodes. Of several, only the last is read. */
static void put_routes(const struct field *field, bool is_last)
{
	struct pmemu_route routes[4];
	size_t size = below(ARRAY_SIZE(routes) + 1) * sizeof(*routes);

	for (size_t i = 0; i < ARRAY_SIZE(routes); i++)
		routes[i] = (struct pmemu_route){
			.cpu_node = number_for(field),
			.memory_node = number_for(field),
			.offset_ps = slips() ? odd_number() :
					       below(400000) - 200000,
			.signals = slips() ? odd_number() :
					     below(8) << PMEMU_SIGNAL_FAR_FILLS,
		};
	if (slips()) {
		size = below(sizeof(routes));
		request->malformed |= is_last && size % sizeof(*routes) != 0;
	}
	put(field->type, routes, size);
}

/* The field's range is that of the steps in bandwidth. */
static void put_curves(const struct field *field)
{
	struct pmemu_curve curves[PMEMU_CURVES_MAX + 1] = {};
	size_t size = (1 + below(PMEMU_CURVES_MAX)) * sizeof(*curves);

	for (size_t i = 0; i < ARRAY_SIZE(curves); i++) {
		struct pmemu_curve_point point = { 1000000, 100 };

		curves[i].read_bp = PMEMU_ALL_READS_BP - 1500 * i;
		curves[i].nr_points = 1 + below(PMEMU_CURVE_POINTS_MAX);
		for (size_t j = 0; j < PMEMU_CURVE_POINTS_MAX; j++) {
			point.kbps += 1 + below(field->high);
			point.latency_ns += below(200);
			curves[i].points[j] = point;
		}
	}
	if (slips()) {
		u32 odd = odd_number();

		memcpy((char *)curves + below(size / sizeof(odd)) * sizeof(odd),
		       &odd, sizeof(odd));
	}
	/* Not malformed: of an attribute that is repeated, only one is read. */
	if (slips())
		size = below(sizeof(curves) + 1);
	put(field->type, curves, size);
}

static void put_fields(const struct field *fields);

static void put_nest(const struct field *field)
{
	struct nlattr *nest = put(field->type | (slips() ? 0 : NLA_F_NESTED),
				  "", 0);

	put_fields(field->nest);
	nest->nla_len = end_of_request() - (char *)nest;
}

static void put_fields(const struct field *fields)
{
	for (const struct field *field = fields; field->kind; field++) {
		unsigned int count = field->percent > 100 ?
					     1 + below(field->percent / 100) :
					     below(100) < field->percent;

		if (count && slips())
			count = field->percent > 100 ? below(MOST_REPEATS) : 2;
		while (count-- && has_room()) {
			if (field->kind == NEST)
				put_nest(field);
			else if (field->kind == GROUP)
				put_fields(field->nest);
			else if (field->kind == STRING)
				put_string(field);
			else if (field->kind == ROUTES)
				put_routes(field, !count);
			else if (field->kind == CURVES)
				put_curves(field);
			else
				put_number(field);
		}
	}
	/* The items of a list may have any type. */
	if (slips() && has_room() && fields != events) {
		put(below(2) ? 0 : UNKNOWN_TYPE + below(1000), "abcd", 4);
		request->malformed = true;
	}
}

/* Either may cut a flaw out, or mend it. */
static void damage(void)
{
	size_t size = request->size - NLMSG_HDRLEN;
	char *payload = (char *)&request->command;

	request->malformed = false;
	if (below(2))
		request->size = NLMSG_HDRLEN + below(size);
	else
		for (int i = below(3); i >= 0; i--)
			payload[below(size)] ^= 1 << below(8);
}

void make_request(struct request *made, const struct subjects *named)
{
	static const unsigned int cares[] = { 8, 30, 30, 100 };
	const struct netlink_command *command = &ONE_OF(commands);
	u16 flags = command->flags;

	request = made;
	subjects = named;
	care = ONE_OF(cares);

	request->family = command->family;
	request->malformed = false;
	request->size = NLMSG_HDRLEN + GENL_HDRLEN;
	request->command = (struct genlmsghdr){ .cmd = command->number,
						.version = 1 };
	put_fields(command->fields);
	if (slips()) {
		request->command.cmd = below(16);
		request->malformed = false;
	}
	if (slips())
		flags ^= below(2) ? NLM_F_DUMP : below(256) << 8;
	if (!below(6))
		damage();
	request->header = (struct nlmsghdr){
		.nlmsg_len = request->size,
		.nlmsg_flags = NLM_F_REQUEST | NLM_F_ACK | flags,
	};
}

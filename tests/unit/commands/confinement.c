// SPDX-License-Identifier: GPL-2.0
/* From a survey of a made-up machine to its routes, and on to a confinement. */
#include "tests/unit/unit.h"
#include "tools/pmemuctl/target/confinement.h"

#define CPUS_PER_NODE 4
#define FAR PMEMU_SIGNAL(FAR_FILLS)
#define REMOTE PMEMU_SIGNAL(REMOTE_FILLS)
#define EXPANDER PMEMU_SIGNAL(EXPANDER_FILLS)

static struct pmemu_survey survey;
static struct pmemu_routes routes;
static struct pmemu_circumstances given;
static struct pmemu_confinement choice;
static unsigned int nr_chases;

static void lay_nodes(u32 sockets, u32 per_socket, u32 cards)
{
	struct pmemu_topology *topology = &survey.topology;

	survey = (struct pmemu_survey){};
	topology->cpu_nodes = BIT(sockets * per_socket) - 1;
	topology->memory_nodes = BIT(sockets * per_socket + cards) - 1;
	pmemu_for_each_node(node, topology->cpu_nodes) {
		topology->socket[node] = node / per_socket;
		for (int i = 0; i < CPUS_PER_NODE; i++)
			CPU_SET(node * CPUS_PER_NODE + i,
				&topology->cpus[node]);
		pmemu_for_each_node(memory, topology->memory_nodes)
			topology->distance[node][memory] =
				memory == node				 ? 10 :
				memory / per_socket == node / per_socket ? 12 :
									   21;
	}
}

static struct pmemu_sighting chase(u32 cpu, u32 memory, u32 sibling_ns)
{
	nr_chases++;
	if (!(survey.topology.cpu_nodes & BIT(memory)))
		return (struct pmemu_sighting){ (200 + memory) * 1000,
						FAR | EXPANDER };
	if (cpu == memory)
		return (struct pmemu_sighting){ 70000, 0 };
	if (survey.topology.socket[cpu] == survey.topology.socket[memory])
		return (struct pmemu_sighting){ (70 + sibling_ns) * 1000, FAR };
	return (struct pmemu_sighting){ 130000, FAR | REMOTE };
}

/* The command may use all of it, at 450 ns. */
static void build(u32 sockets, u32 per_socket, u32 cards, u32 sibling_ns,
		  u32 signals)
{
	const struct pmemu_topology *topology = &survey.topology;

	lay_nodes(sockets, per_socket, cards);
	nr_chases = 0;
	given = (struct pmemu_circumstances){
		.topology = topology,
		.memory_nodes = topology->memory_nodes,
		.routes = &routes,
		.calibration = { 100000, 70000, 0, 0 },
		.latency_ns = 450,
		.signals = signals | PMEMU_SIGNAL(L3_STALLS),
	};
	pmemu_for_each_node(cpu, topology->cpu_nodes) {
		CPU_OR(&given.cpus, &given.cpus, &topology->cpus[cpu]);
		pmemu_for_each_node(memory, topology->memory_nodes)
			if (pmemu_survey_needs(&survey, cpu, memory))
				survey.pair[cpu][memory] = chase(cpu, memory,
								 sibling_ns);
	}
	pmemu_survey_routes(&survey, 0, 0, &routes);
}

static void assert_route(u32 cpu, u32 memory, int offset_ns, u32 signals)
{
	const struct pmemu_route *route = pmemu_routes_find(&routes, cpu,
							    memory);

	ck_assert_ptr_nonnull(route);
	ck_assert_int_eq(route->offset_ps, offset_ns * 1000);
	ck_assert_uint_eq(route->signals, signals);
}

static void assert_choice(u64 kept_nodes, int preferred_node, int nr_cpus)
{
	pmemu_confinement_choose(&given, &choice);
	ck_assert_uint_eq(choice.kept_nodes, kept_nodes);
	ck_assert_int_eq(choice.preferred_node, preferred_node);
	ck_assert_int_eq(CPU_COUNT(&choice.cpus), nr_cpus);
}

static const char *description(void)
{
	static char text[256];

	pmemu_confinement_describe(&choice, text, sizeof(text));
	return text;
}

TEST(few_nodes_are_chased_pair_by_pair)
{
	build(2, 2, 0, 15, 0);
	ck_assert_uint_eq(nr_chases, 16);
}

TEST(many_nodes_are_chased_once_each_and_a_card_from_each_socket)
{
	build(2, 12, 2, 15, 0);
	ck_assert_uint_eq(nr_chases, 24 + 2 * 2);
	ck_assert_uint_eq(routes.count, 24 * 26);
	assert_route(17, 17, 0, 0);
	assert_route(17, 12, 15, FAR);
	assert_route(17, 3, 60, FAR | REMOTE);
	assert_route(17, 24, 154, FAR | EXPANDER);
	assert_route(17, 25, 155, FAR | EXPANDER);
}

TEST(a_pair_that_is_slower_than_its_like_is_chased_again)
{
	build(1, 4, 0, 15, 0);
	ck_assert(!pmemu_survey_needs(&survey, 1, 3));
	survey.pair[1][3].step_ps = 170000;
	ck_assert(pmemu_survey_needs(&survey, 1, 3));
	ck_assert(!pmemu_survey_needs(&survey, 1, 2));

	pmemu_survey_note(&survey, 1, 3, (struct pmemu_sighting){ 86000, FAR });
	pmemu_survey_note(&survey, 1, 3, (struct pmemu_sighting){ 99000, FAR });
	ck_assert(!pmemu_survey_needs(&survey, 1, 3));
	pmemu_survey_routes(&survey, 0, 0, &routes);
	assert_route(1, 3, 16, FAR);
}

TEST(a_pair_that_has_no_like_is_chased_again)
{
	build(1, 1, 1, 0, 0);
	ck_assert(pmemu_survey_needs(&survey, 0, 0));
	ck_assert(pmemu_survey_needs(&survey, 0, 1));
}

TEST(a_card_that_was_not_chased_has_no_route)
{
	build(2, 1, 2, 0, 0);
	survey.pair[0][3] = survey.pair[1][3] = (struct pmemu_sighting){};
	pmemu_survey_routes(&survey, 0, 0, &routes);
	ck_assert_ptr_null(pmemu_routes_find(&routes, 0, 3));
	ck_assert_uint_eq(routes.count, 6);
}

TEST(offsets_are_from_the_calibrated_pair_or_one_like_it)
{
	build(2, 1, 0, 0, 0);
	survey.pair[0][1] = (struct pmemu_sighting){};
	pmemu_survey_routes(&survey, 0, 1, &routes);
	assert_route(0, 1, 0, FAR | REMOTE);
	assert_route(0, 0, -60, 0);

	survey.pair[1][0] = (struct pmemu_sighting){};
	pmemu_survey_routes(&survey, 0, 1, &routes);
	ck_assert_uint_eq(routes.count, 0);
}

static const struct {
	u32 sockets, per_socket, cards, sibling_ns, signals;
	u64 kept_nodes;
	int preferred_node, nr_cpus;
} machines[] = {
	/* The counters tell all apart, or what they cannot does not matter. */
	{ 2, 1, 0, 0, FAR, 0, PMEMU_ANY_NODE, 8 },
	{ 4, 1, 0, 0, FAR, 0, PMEMU_ANY_NODE, 16 },
	{ 1, 4, 0, 15, FAR, 0, PMEMU_ANY_NODE, 16 },
	{ 2, 4, 0, 15, FAR | REMOTE, 0, PMEMU_ANY_NODE, 32 },
	{ 1, 2, 0, 1, 0, 0, PMEMU_ANY_NODE, 8 },
	/* Nothing goes to a card unasked. */
	{ 1, 1, 1, 0, 0, 0, PMEMU_ANY_NODE, 4 },
	{ 1, 2, 1, 15, FAR, 0, PMEMU_ANY_NODE, 8 },
	/* One node, a whole socket, and one node of each socket. */
	{ 2, 1, 0, 0, 0, 0x1, 0, 4 },
	{ 2, 4, 0, 15, FAR, 0xf, PMEMU_ANY_NODE, 16 },
	{ 2, 2, 0, 1, 0, 0x3, PMEMU_ANY_NODE, 8 },
	{ 2, 3, 0, 15, REMOTE, 0x9, PMEMU_ANY_NODE, 8 },
};

TEST_ROWS(a_confinement_keeps_as_many_cpus_as_it_can, machines)
{
	build(machines[_i].sockets, machines[_i].per_socket, machines[_i].cards,
	      machines[_i].sibling_ns, machines[_i].signals);
	assert_choice(machines[_i].kept_nodes, machines[_i].preferred_node,
		      machines[_i].nr_cpus);
	ck_assert_int_eq(!*description(), !machines[_i].kept_nodes);
}

TEST(what_matters_depends_on_the_model_and_the_device)
{
	build(1, 2, 0, 15, 0);
	assert_choice(0x1, 0, 4);
	given.signals = PMEMU_SIGNAL(L3_MISSES);
	assert_choice(0, PMEMU_ANY_NODE, 8);
	given.latency_ns = 200;
	assert_choice(0x1, 0, 4);
	given.latency_ns = 0;
	assert_choice(0, PMEMU_ANY_NODE, 8);
}

TEST(of_equal_nodes_the_calibrated_one_is_kept_and_else_the_largest)
{
	build(2, 1, 0, 0, 0);
	given.cpu_node = 1;
	assert_choice(0x2, 1, 4);
	ck_assert_uint_eq(choice.cpu_node, 1);
	ck_assert_str_eq(
		description(),
		"the counters cannot tell node 0's memory from node 1's, so the command runs on the CPUs of node 1 and prefers the memory of node 1");

	CPU_CLR(7, &given.cpus);
	assert_choice(0x1, 0, 4);
	ck_assert_uint_eq(choice.cpu_node, 0);
}

TEST(a_users_affinity_is_kept)
{
	build(2, 1, 0, 0, 0);
	given.own_cpus = true;
	CPU_CLR(0, &given.cpus);
	assert_choice(0, 1, 7);
	assert_contains(description(), "command prefers the memory of node 1");

	given.cpus = survey.topology.cpus[1];
	assert_choice(0, PMEMU_ANY_NODE, 4);
}

TEST(a_users_policy_is_kept)
{
	build(2, 1, 0, 0, 0);
	given.policy = PMEMU_POLICY_NEAREST;
	assert_choice(0x1, PMEMU_ANY_NODE, 4);
	given.own_cpus = true;
	assert_choice(0, PMEMU_ANY_NODE, 8);

	/* No CPU is given up where that would not help, or is not needed. */
	given.own_cpus = false;
	given.policy = PMEMU_POLICY_INTERLEAVE;
	assert_choice(0, PMEMU_ANY_NODE, 8);
	given.memory_nodes = 0x2;
	assert_choice(0, PMEMU_ANY_NODE, 8);
}

TEST(low_power_cores_are_for_those_who_choose_them)
{
	build(1, 1, 0, 0, 0);
	pmemu_cpu_list_parse("0", &given.low_power_cpus);
	assert_choice(0, PMEMU_ANY_NODE, 3);
	ck_assert(!CPU_ISSET(0, &choice.cpus));
	assert_contains(description(), "low-power");

	given.own_cpus = true;
	assert_choice(0, PMEMU_ANY_NODE, 4);
	given.own_cpus = false;
	given.cpus = given.low_power_cpus;
	assert_choice(0, PMEMU_ANY_NODE, 1);
}

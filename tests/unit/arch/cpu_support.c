// SPDX-License-Identifier: GPL-2.0
/* Generates the support table, and holds Documentation/admin/cpus.md to it. */
#include <stdio.h>
#include <stdlib.h>

#include "arch/x86/cpu.h"
#include "arch/unified.h"
#include "tests/unit/unit.h"

#define PAGE "Documentation/admin/cpus.md"
#define HEADING \
	"| Key | CPU | Family | Models | Waits by | Traffic | L2 evictions | Far memory | Expander |\n"

static void print_models(FILE *out, const struct pmemu_cpu *cpu)
{
	const struct pmemu_model_range *range;

	for_each_model_range(range, cpu) {
		fprintf(out, " %02X", range->first);
		if (range->last != range->first)
			fprintf(out, "-%02X", range->last);
	}
}

static const char *basis_of(u32 of_cpu)
{
	u32 signals = pmemu_unified_signals(of_cpu, of_cpu);

	if (signals & PMEMU_SIGNAL(L3_STALLS))
		return "L3 stalls";
	if (signals & PMEMU_SIGNAL(L2_STALLS))
		return "misses, L2 stalls";
	if (signals & PMEMU_SIGNAL(MEMORY_STALLS))
		return "misses, stalls";
	if (signals & PMEMU_SIGNAL(L3_MISS_CYCLES))
		return "misses, time in flight";
	return signals ? "misses: coarse" : "nothing: counts only";
}

static void print_row(FILE *out, const struct pmemu_cpu *cpu)
{
	static const enum pmemu_signal columns[] = {
		PMEMU_SIGNAL_READ_LINES,
		PMEMU_SIGNAL_DIRTY_LINES,
		PMEMU_SIGNAL_FAR_FILLS,
		PMEMU_SIGNAL_EXPANDER_FILLS,
	};
	u32 signals = cpu->obstacle ? 0 : pmemu_cpu_signals(cpu);

	fprintf(out, "| `%s` | %s%s | %u |", cpu->key, cpu->name,
		cpu->core[PMEMU_CORE_EFFICIENT] ? " (hybrid)" : "",
		cpu->family);
	print_models(out, cpu);
	fprintf(out, " | %s |", basis_of(signals));
	for (size_t i = 0; i < ARRAY_SIZE(columns); i++)
		fputs(signals & BIT(columns[i]) ? " yes |" : " no |", out);
	fputc('\n', out);
}

static char *make_table(void)
{
	char *table;
	size_t size;
	FILE *out = open_memstream(&table, &size);

	fputs(HEADING "|---|---|---|---|---|---|---|---|---|\n", out);
	for (const struct pmemu_cpu *const *cpu = pmemu_cpus; *cpu; cpu++)
		print_row(out, *cpu);
	fputc('\n', out);
	fclose(out);
	return table;
}

static void rewrite_page(const char *page, const char *old, const char *table)
{
	FILE *file = fopen(PAGE, "we");

	ck_assert_ptr_nonnull(file);
	fprintf(file, "%.*s%s%s", (int)(old - page), page, table,
		strstr(old, "\n\n") + 2);
	fclose(file);
}

TEST(support_table_is_current)
{
	char *table = make_table(), *page = NULL, *old;
	FILE *file = fopen(PAGE, "re");
	size_t size;

	ck_assert_msg(file && getdelim(&page, &size, '\0', file) > 0,
		      "cannot read " PAGE);
	fclose(file);
	old = strstr(page, "| Key | CPU |");
	ck_assert_msg(old && strstr(old, "\n\n"), PAGE " has no support table");
	if (getenv("UPDATE_DOCS"))
		rewrite_page(page, old, table);
	else
		ck_assert_msg(!strncmp(old, table, strlen(table)), PAGE
			      " is stale; run this test with UPDATE_DOCS=1");
	free(table);
	free(page);
}

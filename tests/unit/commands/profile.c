// SPDX-License-Identifier: GPL-2.0
/* This program's own code stands in for a target's. */
#include <link.h>

#include "tests/unit/unit.h"
#include "tools/pmemuctl/target/profile.h"

static char self[] = "/proc/self/exe", none[] = "";

static int find_offset(struct dl_phdr_info *info,
		       size_t size __attribute__((unused)), void *address)
{
	for (int i = 0; i < info->dlpi_phnum; i++)
		if (info->dlpi_phdr[i].p_flags & PF_X)
			*(u64 *)address += info->dlpi_phdr[i].p_offset -
					   info->dlpi_phdr[i].p_vaddr -
					   info->dlpi_addr;
	return 1;
}

static u64 offset_of(const void *function)
{
	u64 address = (u64)function;

	dl_iterate_phdr(find_offset, &address);
	return address;
}

static void assert_row(const json_t *profile, const char *list, size_t rank,
		       const char *name, double share_pct)
{
	const json_t *row = json_array_get(json_object_get(profile, list),
					   rank);

	ck_assert_pstr_eq(pmemu_json_text_at(row, "name"), name);
	ck_assert_double_eq(
		json_number_value(json_object_get(row, "share_pct")),
		share_pct);
}

TEST(sites_add_up_by_function_and_by_mapping)
{
	char pool[] = "/pool\n", heap[] = "[heap]", gone[] = "/gone (deleted)";
	struct pmemu_site_info sites[] = {
		{ self, pool, offset_of(profile_print), 200, 2 },
		{ gone, heap, 4096, 150, 1 },
		{ self, heap, offset_of(profile_print) + 4, 300, 3 },
		{ self, heap, offset_of(profile_fetch), 250, 2 },
		{ none, none, 0, 40, 1 },
	};
	json_t *profile = profile_of_sites(
		&(struct pmemu_site_list){ sites, ARRAY_SIZE(sites) }, 1000);

	assert_row(profile, "functions", 0, "profile_print", 50);
	assert_row(profile, "functions", 1, "profile_fetch", 25);
	assert_row(profile, "functions", 2, "[unknown]", 15);
	assert_row(profile, "functions", 3, "[unknown]", 10);
	assert_row(profile, "mappings", 0, "[heap]", 70);
	assert_row(profile, "mappings", 1, "/pool\\x0a", 20);
	assert_row(profile, "mappings", 2, "[unknown]", 10);
	json_decref(profile);
}

// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/base/suggest.h"

#include <ctype.h>
#include <string.h>
#include <sys/param.h>

#include "types.h"

#define WORD_MAX 64

static bool same(char a, char b)
{
	return tolower((u8)a) == tolower((u8)b);
}

/* Insertions, deletions, replacements and swaps of neighbours count one each. */
static size_t edit_distance(const char *a, const char *b)
{
	size_t a_length = strlen(a), b_length = strlen(b);
	u8 cost[WORD_MAX + 1][WORD_MAX + 1];

	if (a_length > WORD_MAX || b_length > WORD_MAX)
		return SIZE_MAX;
	for (size_t i = 0; i <= a_length; i++)
		cost[i][0] = i;
	for (size_t j = 0; j <= b_length; j++)
		cost[0][j] = j;
	for (size_t i = 1; i <= a_length; i++) {
		for (size_t j = 1; j <= b_length; j++) {
			int replace = cost[i - 1][j - 1] +
				      !same(a[i - 1], b[j - 1]);
			int best = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;

			if (i > 1 && j > 1 && same(a[i - 1], b[j - 2]) &&
			    same(a[i - 2], b[j - 1]))
				best = MIN(best, cost[i - 2][j - 2] + 1);
			cost[i][j] = MIN(best, replace);
		}
	}
	return cost[a_length][b_length];
}

const char *pmemu_suggest(const char *word, const char *const *names,
			  size_t nr_names)
{
	/* A third of a word may be wrong before a guess stops being of help. */
	size_t limit = MAX(strlen(word) / 3, 1) + 1;
	const char *nearest = NULL;

	for (size_t i = 0; i < nr_names; i++) {
		size_t distance = edit_distance(word, names[i]);

		if (distance < limit) {
			limit = distance;
			nearest = names[i];
		}
	}
	return nearest;
}

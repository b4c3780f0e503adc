// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/curves/import.h"

#include <string.h>

int pmemu_family_read(struct pmemu_family *family, char *text, const char *path,
		      struct pmemu_curve_hints *hints, struct pmemu_error *err)
{
	/* JSON behind a comment is still JSON, and its parser names the fault. */
	if (strchr(text, '{') && !strcasestr(text, "Delay"))
		return pmemu_family_read_json(family, text, path, hints, err);
	return pmemu_family_read_mlc(family, text, path, hints, err);
}

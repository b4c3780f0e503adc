// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/events/cpu_key.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "tools/lib/sys/identity.h"

int pmemu_cpu_key_parse(const char *text, struct pmemu_cpu_key *key,
			struct pmemu_error *err)
{
	struct pmemu_identity identity;
	int nr_dashes = 0;

	if (!text) {
		pmemu_identity_read(&identity);
		text = identity.hardware.cpu_key;
	}
	*key = (struct pmemu_cpu_key){};
	if (strlen(text) >= sizeof(key->text) ||
	    !pmemu_cpu_id_parse(text, &key->id))
		return pmemu_fail(
			err, EINVAL,
			"'%.64s' names no CPU; write vendor-family-model-stepping, the last two in hex, as in " PMEMU_EXAMPLE_CPU,
			text);
	strcpy(key->text, text);
	snprintf(key->vendor, sizeof(key->vendor), "%.*s",
		 (int)strcspn(text, "-"), text);
	for (; *text; text++)
		nr_dashes += *text == '-';
	key->has_stepping = nr_dashes == 3;
	return 0;
}

bool pmemu_cpu_key_is(const struct pmemu_cpu_key *key, const u8 *models)
{
	if (key->id.vendor != PMEMU_VENDOR_INTEL || key->id.family != 6)
		return false;
	while (*models && *models != key->id.model)
		models++;
	return *models;
}

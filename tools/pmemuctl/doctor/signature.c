// SPDX-License-Identifier: GPL-2.0
/*
 * DKMS signs with a key of its own and succeeds, and the kernel then rejects the
 * module. Its log and its keyrings are root's, but the firmware's lists are not.
 */
#include <string.h>

#include "tools/lib/base/text_file.h"
#include "tools/pmemuctl/doctor/doctor.h"

#define EFIVARS "/sys/firmware/efi/efivars/"
#define SECURE_BOOT EFIVARS "SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c"
/* A variable's file begins with its attributes. */
#define EFIVAR_VALUE 4

#define ENROL                                                                 \
	"run 'sudo mokutil --import /var/lib/dkms/mok.pub' (on Ubuntu, "      \
	"/var/lib/shim-signed/mok/MOK.der), reboot and choose Enroll MOK at " \
	"the console"

/* Each holds certificates in DER. */
static const char *const key_lists[] = {
	"/sys/firmware/efi/mok-variables/MokListRT",
	EFIVARS "MokListRT-605dab50-e046-4300-abb6-3dd810dd8b23",
	EFIVARS "db-d719b2cb-3d3a-4596-a3bc-dad00e67656f",
};

/* What makes the kernel insist on a trusted signature, or NULL. */
static const char *find_enforcer(void)
{
	char variable[8], lockdown[64], enforce[4];
	bool secure_boot, locked;

	secure_boot = pmemu_file_start(SECURE_BOOT, variable,
				       sizeof(variable)) > EFIVAR_VALUE &&
		      variable[EFIVAR_VALUE];
	/* Most distributions lock down under Secure Boot, but not all do. */
	locked = pmemu_file_start("/sys/kernel/security/lockdown", lockdown,
				  sizeof(lockdown)) ?
			 !strstr(lockdown, "[none]") :
			 secure_boot;
	pmemu_file_start("/sys/module/module/parameters/sig_enforce", enforce,
			 sizeof(enforce));

	if (!locked && *enforce != 'Y')
		return NULL;
	if (secure_boot)
		return "Secure Boot";
	return locked ? "kernel lockdown" : "module.sig_enforce";
}

/* Every certificate holds its issuer's name and its serial number as they are. */
static bool lists_key(const char *list, size_t size,
		      const struct pmemu_modinfo *file)
{
	unsigned char serial[sizeof(file->serial) / 3 + 1];
	size_t length = 0;

	while (3 * length < strlen(file->serial) &&
	       sscanf(file->serial + 3 * length, "%2hhx", &serial[length]) == 1)
		length++;
	return memmem(list, size, serial, length) &&
	       memmem(list, size, file->signer, strlen(file->signer));
}

static enum verdict look_for_key(const struct pmemu_modinfo *file)
{
	static char list[1 << 18];
	bool read_moks = false;

	if (!*file->serial)
		return VERDICT_UNKNOWN;
	for (size_t i = 0; i < ARRAY_SIZE(key_lists); i++) {
		size_t size = pmemu_file_start(key_lists[i], list,
					       sizeof(list));

		if (lists_key(list, size, file))
			return VERDICT_OK;
		read_moks |= size && strstr(key_lists[i], "Mok");
	}
	return read_moks ? VERDICT_OBSTACLE : VERDICT_UNKNOWN;
}

void examine_signature(struct doctor *doctor, const struct pmemu_modinfo *file)
{
	const char *enforcer = find_enforcer();
	enum verdict verdict;

	if (!enforcer)
		return;
	if (!*file->signature) {
		record(doctor, "signature", VERDICT_OBSTACLE,
		       "%s rejects pmemu.ko, which is not signed; install it through DKMS, which signs it, then " ENROL,
		       enforcer);
		return;
	}
	verdict = look_for_key(file);
	if (verdict == VERDICT_OK)
		record(doctor, "signature", verdict,
		       "%s needs a trusted signature, and the key '%s' is enrolled",
		       enforcer, file->signer);
	else if (verdict == VERDICT_OBSTACLE)
		record(doctor, "signature", verdict,
		       "%s rejects pmemu.ko, as the key '%s' is not enrolled; " ENROL,
		       enforcer, file->signer);
	else
		record(doctor, "signature", verdict,
		       "%s needs a trusted signature, and the key '%s' is in no list that can be read; if loading fails with 'Key was rejected by service', " ENROL,
		       enforcer, file->signer);
}

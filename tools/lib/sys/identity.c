// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/sys/identity.h"

#include <cpuid.h>
#include <numa.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/sysinfo.h>
#include <sys/utsname.h>
#include <systemd/sd-id128.h>

#include "tools/lib/base/text_file.h"

#define CACHE "/sys/devices/system/cpu/cpu0/cache/index%d/"
#define CPUID_BRAND 0x80000002
#define MACHINE_ID_KEY                                                        \
	SD_ID128_MAKE(6b, 1f, c4, 52, 9e, 07, 4d, a3, 8c, 35, e2, 70, 19, bd, \
		      46, f8)

static void read_cpu_key(struct pmemu_hardware *hardware)
{
	u32 vendor[4] = {}, signature, ebx, ecx, edx, family, model;

	__cpuid(0, signature, vendor[0], vendor[2], vendor[1]);
	__cpuid(1, signature, ebx, ecx, edx);
	family = signature >> 8 & 0xf;
	model = signature >> 4 & 0xf;
	if (family == 0xf)
		family += signature >> 20 & 0xff;
	if (family >= 6)
		model |= signature >> 12 & 0xf0;
	snprintf(hardware->cpu_key, sizeof(hardware->cpu_key), "%.12s-%u-%X-%X",
		 (const char *)vendor, family, model, signature & 0xf);
}

static void read_brand(struct pmemu_hardware *hardware)
{
	u32 words[13] = {};

	for (u32 i = 0; i < 3; i++)
		__get_cpuid(CPUID_BRAND + i, &words[4 * i], &words[4 * i + 1],
			    &words[4 * i + 2], &words[4 * i + 3]);
	/* Vendors pad it on either side. */
	snprintf(hardware->brand, sizeof(hardware->brand), "%s",
		 pmemu_trim((char *)words));
}

static u32 read_last_cache_kib(void)
{
	int level, last_level = 0, kib = 0;

	for (int i = 0; (level = pmemu_file_number(CACHE "level", i)) > 0;
	     i++) {
		if (level >= last_level) {
			last_level = level;
			kib = pmemu_file_number(CACHE "size", i);
		}
	}
	return MAX(kib, 0);
}

void pmemu_identity_read(struct pmemu_identity *identity)
{
	struct pmemu_hardware *hardware = &identity->hardware;
	struct utsname names;
	struct sysinfo info;
	sd_id128_t id;

	*identity = (struct pmemu_identity){};
	read_cpu_key(hardware);
	read_brand(hardware);
	hardware->cache_kib = read_last_cache_kib();
	hardware->nodes = MAX(numa_num_configured_nodes(), 1);
	if (!sysinfo(&info))
		hardware->memory_mib = (u64)info.totalram * info.mem_unit >> 20;
	if (sd_id128_get_machine_app_specific(MACHINE_ID_KEY, &id) >= 0)
		sd_id128_to_string(id, hardware->machine_id);
	if (!uname(&names)) {
		snprintf(identity->host, sizeof(identity->host), "%s",
			 names.nodename);
		snprintf(identity->kernel, sizeof(identity->kernel), "%s",
			 names.release);
	}
}

const char *pmemu_vendor_name(enum pmemu_vendor vendor)
{
	static const char *const names[] = {
		[PMEMU_VENDOR_INTEL] = "GenuineIntel",
		[PMEMU_VENDOR_AMD] = "AuthenticAMD",
	};

	return names[vendor];
}

static enum pmemu_vendor find_vendor(const char *name, size_t length)
{
	enum pmemu_vendor vendor = PMEMU_VENDOR_AMD;

	while (vendor != PMEMU_VENDOR_OTHER &&
	       (strlen(pmemu_vendor_name(vendor)) != length ||
		strncasecmp(name, pmemu_vendor_name(vendor), length)))
		vendor--;
	return vendor;
}

bool pmemu_cpu_id_parse(const char *key, struct pmemu_cpu_id *id)
{
	enum {
		VENDOR = 1,
		FAMILY,
		MODEL,
		SUFFIX,
		STEPPING,
		NR_PARTS
	};
	regmatch_t part[NR_PARTS];
	regex_t form;
	bool valid;

	if (regcomp(&form,
		    "^([a-z]+)-([0-9]{1,3})-([0-9a-f]{1,2})(-([0-9a-f]))?$",
		    REG_EXTENDED | REG_ICASE))
		return false;
	valid = !regexec(&form, key, NR_PARTS, part, 0);
	regfree(&form);
	if (!valid)
		return false;

	*id = (struct pmemu_cpu_id){
		.vendor = find_vendor(key, part[VENDOR].rm_eo),
		.family = strtoul(key + part[FAMILY].rm_so, NULL, 10),
		.model = strtoul(key + part[MODEL].rm_so, NULL, 16),
	};
	if (part[STEPPING].rm_so >= 0)
		id->stepping = strtoul(key + part[STEPPING].rm_so, NULL, 16);
	return true;
}

const char *pmemu_hardware_difference(const struct pmemu_hardware *a,
				      const struct pmemu_hardware *b)
{
	u32 more_mib = MAX(a->memory_mib, b->memory_mib);
	u32 less_mib = MIN(a->memory_mib, b->memory_mib);

	if (strcmp(a->cpu_key, b->cpu_key) || strcmp(a->brand, b->brand))
		return "the CPU";
	if (a->cache_kib != b->cache_kib)
		return "the cache size";
	if (a->nodes != b->nodes)
		return "the number of NUMA nodes";
	/* Each kernel keeps a slightly different amount to itself. */
	if (more_mib - less_mib > more_mib / 16)
		return "the amount of memory";
	if (strcmp(a->machine_id, b->machine_id))
		return "the machine id";
	return NULL;
}

u32 pmemu_node_of_cpu(int cpu)
{
	int node = numa_available() < 0 ? 0 : numa_node_of_cpu(cpu);

	return MAX(node, 0);
}

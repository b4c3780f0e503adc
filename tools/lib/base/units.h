/* SPDX-License-Identifier: GPL-2.0 */
/* Quantities as users write them. Nothing here depends on the locale. */
#ifndef PMEMU_BASE_UNITS_H
#define PMEMU_BASE_UNITS_H

#include <stdint.h>

#include "tools/lib/base/error.h"

/* Linux numbers no NUMA node higher. */
#define PMEMU_NODE_MAX 1023

/* Returned by value, so that a call can be an argument of printf. */
struct pmemu_quantity {
	char text[32];
};

/* "300ns", "300 NS", "0.3us". Rounds to the nearest picosecond. */
int pmemu_parse_time(const char *text, uint64_t *ps, struct pmemu_error *err);

/* "6.6GB/s", "500 MiB/s". A small b, which may mean bits, is refused. */
int pmemu_parse_bandwidth(const char *text, uint64_t *bytes_per_s,
			  struct pmemu_error *err);

/* "256B", "4 KiB". */
int pmemu_parse_bytes(const char *text, uint64_t *bytes,
		      struct pmemu_error *err);

/* A CPU's clock: "2.3GHz", "2300 MHz". */
int pmemu_parse_frequency(const char *text, uint64_t *hz,
			  struct pmemu_error *err);

/* "66.7%" or "66.7", from 0 to 100. Rounds to the nearest hundredth. */
int pmemu_parse_percentage(const char *text, double *pct,
			   struct pmemu_error *err);

/* A number without a unit, such as "2.5", in hundredths. */
int pmemu_parse_hundredths(const char *text, uint64_t *hundredths,
			   struct pmemu_error *err);

/* A decimal whole number from min to max. */
int pmemu_parse_count(const char *text, uint64_t min, uint64_t max,
		      uint64_t *count, struct pmemu_error *err);

/* To four significant digits, in the forms that are read above. */
struct pmemu_quantity pmemu_format_ps(uint64_t ps);
struct pmemu_quantity pmemu_format_ns(uint64_t ns);
struct pmemu_quantity pmemu_format_bandwidth(uint64_t bytes_per_s);
struct pmemu_quantity pmemu_format_bytes(uint64_t bytes);

#endif

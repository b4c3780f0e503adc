/* SPDX-License-Identifier: GPL-2.0 */
/* The files in which other tools save their curves. */
#ifndef PMEMU_CURVES_IMPORT_H
#define PMEMU_CURVES_IMPORT_H

#include "tools/lib/curves/family.h"

#define PMEMU_CURVE_FILE_MAX_BYTES (4 << 20)
#define PMEMU_BYTES_PER_MB 1e6
#define PMEMU_BYTES_PER_GB 1e9

/* What the user knows, for files that do not say it. 0 where it is not given. */
struct pmemu_curve_hints {
	/* What a 1 in a JSON file stands for. */
	double unit_bytes_per_s, unit_ns;
	/* For MLC's output. */
	bool has_read_pct;
	double read_pct;
	/* The reader sets this once a table has needed it. */
	bool took_read_pct;
};

/* Each adds the curves of @text, one or more, which is the file at @path. */

/* Whichever of the two below @text is. */
int pmemu_family_read(struct pmemu_family *family, char *text, const char *path,
		      struct pmemu_curve_hints *hints, struct pmemu_error *err);

/* Intel Memory Latency Checker's output. It cuts @text up. */
int pmemu_family_read_mlc(struct pmemu_family *family, char *text,
			  const char *path, struct pmemu_curve_hints *hints,
			  struct pmemu_error *err);

/* Mess's and PROFET's. */
int pmemu_family_read_json(struct pmemu_family *family, const char *text,
			   const char *path,
			   const struct pmemu_curve_hints *hints,
			   struct pmemu_error *err);

#endif

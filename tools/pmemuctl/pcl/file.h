/* SPDX-License-Identifier: GPL-2.0 */
/*
 * MITgcm's data.pcl: a count, then that many PCL ids, each line taken by one of
 * Fortran's list-directed reads.
 */
#ifndef PMEMUCTL_PCL_FILE_H
#define PMEMUCTL_PCL_FILE_H

#include "tools/lib/events/pcl.h"

#define PMEMU_PCL_FILE_MAX_BYTES (64 << 10)
/* Lines that are not blank, up to the last id. */
#define PMEMU_PCL_MAX_LINES 256

struct pmemu_pcl_line {
	size_t number;
	enum {
		PMEMU_PCL_COUNT,
		PMEMU_PCL_ID,
		/* A comment or a title. */
		PMEMU_PCL_TEXT,
	} kind;
	/* The count or the id that was meant; -1 for an id that cannot be told. */
	int value;
	/* Its first word, cut short. */
	char word[32];
	/* Why Fortran stops at it, or NULL. */
	const char *fault;
	/* What Fortran does with it that may be a surprise, or NULL. */
	const char *remark;
	/* Its writer may well have meant something else. */
	bool ambiguous;
};

struct pmemu_pcl_file {
	/* The count's line is among them. */
	struct pmemu_pcl_line lines[PMEMU_PCL_MAX_LINES];
	size_t nr_lines;
	/* How many ids the count asks for, and how many there are up to that. */
	size_t nr_wanted;
	size_t nr_ids;
	/* The first line after those that holds an id, or 0. */
	size_t unread_line;
};

/* Cuts text up. It fails only if it finds no count; path is for messages. */
int pmemu_pcl_parse(char *text, const char *path, struct pmemu_pcl_file *file,
		    struct pmemu_error *err);
int pmemu_pcl_read(const char *path, struct pmemu_pcl_file *file,
		   struct pmemu_error *err);

/*
 * For measuring a list: fails, naming the line, unless every id of the file is
 * known and unambiguous. Rates pass. Returns the number of ids.
 */
int pmemu_pcl_read_ids(const char *path, int ids[PMEMU_PCL_NR_IDS],
		       struct pmemu_error *err);

#endif

// SPDX-License-Identifier: GPL-2.0
#include "tools/lab/labctl/pages.h"

#include <err.h>
#include <fcntl.h>
#include <fts.h>
#include <inttypes.h>
#include <linux/magic.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "tools/lab/labctl/labctl.h"
#include "tools/lab/labctl/map.h"
#include "types.h"

#define PAGE_BYTES 4096
#define PAGES_PER_GB (1 << 18)
#define PAGEMAP_FRAME_MASK ((1ULL << 55) - 1)

static struct lab_page_set *empty_set(unsigned int set)
{
	return memset(lab_page_set(set), 0, sizeof(struct lab_page_set));
}

static void add_frame(struct lab_page_set *pages, uint64_t frame)
{
	/* A PC with RAM above 4 GB has none in the gigabyte below that. */
	uint64_t page = frame < 4 * PAGES_PER_GB ? frame : frame - PAGES_PER_GB;

	if (page < LAB_MAX_PAGES)
		pages->words[page / 64] |= 1ULL << page % 64;
	else
		errx(EXIT_LAB,
		     "a slow path or fake node needs a lab with --memory %dG or less",
		     LAB_MAX_PAGES / PAGES_PER_GB);
}

static void add_mapping(struct lab_page_set *pages, const char *start,
			size_t size)
{
	FILE *pagemap = fopen("/proc/self/pagemap", "re");
	uint64_t entry;

	if (!pagemap ||
	    fseek(pagemap, (uintptr_t)start / PAGE_BYTES * sizeof(entry),
		  SEEK_SET))
		err(EXIT_LAB, "/proc/self/pagemap");
	for (size_t done = 0; done < size; done += PAGE_BYTES) {
		if (fread(&entry, sizeof(entry), 1, pagemap) != 1 ||
		    !(entry & PAGEMAP_FRAME_MASK))
			errx(EXIT_LAB,
			     "cannot find a slow file's pages: that takes root, and room for all of them");
		add_frame(pages, entry & PAGEMAP_FRAME_MASK);
	}
	fclose(pagemap);
}

static void add_file(struct lab_page_set *pages, const char *path, size_t size)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	struct statfs fs;
	char *start;

	if (fd < 0 || fstatfs(fd, &fs))
		err(EXIT_LAB, "%s", path);
	/* Any other file's pages are a cache, which comes and goes. */
	if (fs.f_type != TMPFS_MAGIC)
		errx(EXIT_LAB, "%s is not on tmpfs; put slow files in /dev/shm",
		     path);
	start = mmap(NULL, size, PROT_READ, MAP_SHARED | MAP_POPULATE, fd, 0);
	if (start == MAP_FAILED)
		err(EXIT_LAB, "cannot map %s", path);
	add_mapping(pages, start, size);
	munmap(start, size);
	close(fd);
}

void pages_of_path(unsigned int set, const char *path)
{
	struct lab_page_set *pages = empty_set(set);
	char *roots[] = { strdupa(path), NULL };
	FTS *tree = fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR,
			     NULL);
	const FTSENT *entry;
	int nr_files = 0;

	if (!tree)
		err(EXIT_LAB, "'%s'", path);
	while ((entry = fts_read(tree))) {
		if (entry->fts_errno)
			errx(EXIT_LAB, "%s: %s", entry->fts_path,
			     strerror(entry->fts_errno));
		if (entry->fts_info != FTS_F || !entry->fts_statp->st_size)
			continue;
		add_file(pages, entry->fts_path, entry->fts_statp->st_size);
		nr_files++;
	}
	fts_close(tree);
	if (!nr_files)
		errx(EXIT_LAB,
		     "%s has no pages; give slow files their size first", path);
}

/* A zone can span the hole, which is not RAM. */
static void add_zone(struct lab_page_set *pages, uint64_t start,
		     uint64_t spanned)
{
	bool spans_hole = start + spanned >= 4 * PAGES_PER_GB;

	for (uint64_t frame = start; frame < start + spanned; frame++)
		if (!spans_hole || frame / PAGES_PER_GB != 3)
			add_frame(pages, frame);
}

void pages_of_nodes(unsigned int set, uint64_t nodes)
{
	struct lab_page_set *pages = empty_set(set);
	FILE *zones = fopen("/proc/zoneinfo", "re");
	uint64_t start, spanned = 0;
	unsigned int node = 0;
	char line[256];

	if (!zones)
		err(EXIT_LAB, "/proc/zoneinfo");
	/* Each zone has these three lines, in this order. */
	while (fgets(line, sizeof(line), zones)) {
		sscanf(line, "Node %u", &node);
		if (!(nodes >> node & 1))
			continue;
		sscanf(line, " spanned %" SCNu64, &spanned);
		if (sscanf(line, " start_pfn: %" SCNu64, &start) == 1)
			add_zone(pages, start, spanned);
	}
	fclose(zones);
}

uint64_t pages_count(unsigned int set)
{
	const struct lab_page_set *pages;
	uint64_t count = 0;

	if (!set)
		return 0;
	pages = lab_page_set(set);
	for (size_t i = 0; i < ARRAY_SIZE(pages->words); i++)
		count += __builtin_popcountll(pages->words[i]);
	return count;
}

// SPDX-License-Identifier: GPL-2.0
/*
 * lookup INDEX RECORDS KEYS REQUESTS: a stand-in for a key-value store, in two new files
 * of one size. Each request follows four links in the index, and then reads one record.
 */
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define LINKS 4

struct entry {
	_Alignas(64) long next;
};

static struct entry *make_table(const char *path, long keys)
{
	int fd = open(path, O_RDWR | O_CREAT | O_EXCL, 0600);
	struct entry *table;

	if (fd < 0 || unlink(path) || ftruncate(fd, keys * sizeof(*table)))
		err(1, "%s", path);
	table = mmap(NULL, keys * sizeof(*table), PROT_READ | PROT_WRITE,
		     MAP_SHARED, fd, 0);
	if (table == MAP_FAILED)
		err(1, "%s", path);
	close(fd);
	for (long i = 0; i < keys; i++)
		table[i].next = random() % keys;
	return table;
}

int main(int argc, char **argv)
{
	long keys = argc == 5 ? atol(argv[3]) : 0, requests, key = 0;
	struct entry *index, *records;

	if (keys < 1)
		errx(2, "usage: lookup INDEX RECORDS KEYS REQUESTS");
	requests = atol(argv[4]);
	index = make_table(argv[1], keys);
	records = make_table(argv[2], keys);
	for (long i = 0; i < requests; i++) {
		/* Without the i, the links would soon go round in a circle. */
		for (int link = 0; link < LINKS; link++)
			key = (index[key].next + i) % keys;
		key = records[key].next;
	}
	printf("served %ld requests, the last for key %ld\n", requests, key);
	return 0;
}

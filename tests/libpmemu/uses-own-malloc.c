// SPDX-License-Identifier: GPL-2.0
/* Its allocator is not ready before main(), and nothing calls it after that. */
#include <stdlib.h>

void *malloc(size_t size)
{
	(void)size;
	abort();
}

int main(void)
{
	return 0;
}

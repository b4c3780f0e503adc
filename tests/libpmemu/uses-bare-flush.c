// SPDX-License-Identifier: GPL-2.0
/* Has one flush that nothing charges. It is also built static, hooked, and as a plug-in. */
#include <stdlib.h>
#include <unistd.h>

void *allocate_flushed(size_t size);

__attribute__((noinline)) void *allocate_flushed(size_t size)
{
	void *block = calloc(1, size);

	/* Built with pmemu_inline.h, it looks as if it had a prefix. */
	asm volatile("movb $0x66, (%0); clflush (%0)"
		     :
		     : "r"(block)
		     : "memory");
	return block;
}

/* With an argument it is a server, which says when it runs. */
int main(int argc, char **argv)
{
	free(allocate_flushed(1));
	if (argc > 1)
		unlink(argv[1]);
	while (argc > 1)
		usleep(1000);
	return 0;
}

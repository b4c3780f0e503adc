// SPDX-License-Identifier: GPL-2.0
#include "tools/libpmemu/pmdk/operation.h"

#include <dlfcn.h>
#include <err.h>

#include "pmemu.h"
#include "tools/libpmemu/private.h"

struct operation {
	const struct library *library;
	char *start;
	size_t length;
	unsigned int flags;
	/* Of a flush, a move and a fill. */
	enum flush_kind kind;
	const char *source;
	int byte;
	int status;
};

/* Not RTLD_NEXT, which misses a library that came with a plug-in. */
void *function_in(const char *soname, const char *version, const char *name)
{
	void *library = dlopen(soname, RTLD_LAZY);
	void *function = library ? dlsym(library, name) : NULL;

	if (!function)
		errx(125, "pmemuctl run --pmdk needs PMDK %s or later: %s",
		     version, dlerror());
	return function;
}

static void flush_piece(const char *piece, size_t length, void *operation)
{
	struct operation *op = operation;

	switch (op->kind) {
	case FLUSH:
		op->library->flush(piece, length);
		break;
	case DEEP_FLUSH:
		op->library->deep_flush(piece, length);
		break;
	case MSYNC:
		op->status = op->status ?: op->library->msync(piece, length);
		break;
	}
}

static void move_piece(const char *piece, size_t length, void *operation)
{
	const struct operation *op = operation;
	size_t offset = piece - op->start;

	/* In ascending pieces it would overwrite its own source. */
	if ((uintptr_t)op->start - (uintptr_t)op->source < op->length) {
		if (offset)
			return;
		length = op->length;
	}
	op->library->memmove(op->start + offset, op->source + offset, length,
			     op->flags | PMEM_F_MEM_NODRAIN);
}

static void fill_piece(const char *piece, size_t length, void *operation)
{
	const struct operation *op = operation;

	op->library->memset((char *)piece, op->byte, length,
			    op->flags | PMEM_F_MEM_NODRAIN);
}

void drain(struct call call)
{
	call.library->drain();
	if (call.is_charged)
		pmemu_drain();
}

static int perform(struct call call, pmemu_flusher *do_piece,
		   struct operation op)
{
	op.library = call.library;
	if (call.is_charged && !(op.flags & PMEM_F_MEM_NOFLUSH))
		pmemu_flush_with(op.start, op.length, do_piece, &op);
	else
		do_piece(op.start, op.length, &op);
	if (!(op.flags & (PMEM_F_MEM_NODRAIN | PMEM_F_MEM_NOFLUSH)))
		drain(call);
	return op.status;
}

int flush(struct call call, enum flush_kind kind, const void *address,
	  size_t length, unsigned int flags)
{
	return perform(call, flush_piece,
		       (struct operation){ .start = (char *)address,
					   .length = length,
					   .flags = flags,
					   .kind = kind });
}

void *move(struct call call, void *to, const void *from, size_t length,
	   unsigned int flags)
{
	perform(call, move_piece,
		(struct operation){ .start = to,
				    .length = length,
				    .flags = flags,
				    .source = from });
	return to;
}

void *fill(struct call call, void *to, int byte, size_t length,
	   unsigned int flags)
{
	perform(call, fill_piece,
		(struct operation){ .start = to,
				    .length = length,
				    .flags = flags,
				    .byte = byte });
	return to;
}

/* SPDX-License-Identifier: GPL-2.0 */
/* The instructions that push lines out to memory, and those that wait for them. */
#ifndef LAB_PLUGIN_PERSIST_H
#define LAB_PLUGIN_PERSIST_H

#include "tools/lab/plugin/pipeline.h"
#include "tools/lab/plugin/qemu.h"

/* Both have an entry for each CPU. @pipelines is NULL without --overlap. */
void persist_start(struct core *cores, struct pipeline *pipelines);

bool persist_is_flush(const struct qemu_insn *insn);

/* Whether its accesses are this file's, and so not to be sent through the cache. */
bool persist_takes_accesses(const struct qemu_insn *insn);

/* For a block in user mode. */
void persist_instrument(const struct qemu_block *block);

#endif

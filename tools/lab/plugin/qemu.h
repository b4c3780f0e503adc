/* SPDX-License-Identifier: GPL-2.0 */
/* What the lab uses of QEMU's plugin interface; Debian ships no header. */
#ifndef LAB_PLUGIN_QEMU_H
#define LAB_PLUGIN_QEMU_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define QEMU_API_VERSION 1
#define QEMU_NO_REGISTERS 0
#define QEMU_LOADS_AND_STORES 3

struct qemu_block;
struct qemu_insn;
struct qemu_hwaddr;

typedef void qemu_reset_fn(uint64_t id);
typedef void qemu_translate_fn(uint64_t id, struct qemu_block *block);
typedef void qemu_execute_fn(unsigned int cpu, void *data);
typedef void qemu_access_fn(unsigned int cpu, uint32_t info, uint64_t vaddr,
			    void *data);

void qemu_plugin_reset(uint64_t id, qemu_reset_fn *fn);
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, qemu_translate_fn *fn);
void qemu_plugin_register_vcpu_tb_exec_cb(struct qemu_block *block,
					  qemu_execute_fn *fn, int flags,
					  void *data);
void qemu_plugin_register_vcpu_insn_exec_cb(struct qemu_insn *insn,
					    qemu_execute_fn *fn, int flags,
					    void *data);
void qemu_plugin_register_vcpu_mem_cb(struct qemu_insn *insn,
				      qemu_access_fn *fn, int flags, int kinds,
				      void *data);

uint64_t qemu_plugin_tb_vaddr(const struct qemu_block *block);
size_t qemu_plugin_tb_n_insns(const struct qemu_block *block);
struct qemu_insn *qemu_plugin_tb_get_insn(const struct qemu_block *block,
					  size_t index);
uint64_t qemu_plugin_insn_vaddr(const struct qemu_insn *insn);
const void *qemu_plugin_insn_data(const struct qemu_insn *insn);
void *qemu_plugin_insn_haddr(const struct qemu_insn *insn);
size_t qemu_plugin_insn_size(const struct qemu_insn *insn);

bool qemu_plugin_mem_is_store(uint32_t info);
unsigned int qemu_plugin_mem_size_shift(uint32_t info);
struct qemu_hwaddr *qemu_plugin_get_hwaddr(uint32_t info, uint64_t vaddr);
bool qemu_plugin_hwaddr_is_io(const struct qemu_hwaddr *hwaddr);
uint64_t qemu_plugin_hwaddr_phys_addr(const struct qemu_hwaddr *hwaddr);

/* These are no part of that interface, but QEMU 7.2 exports them. */
struct qemu_apic;

void cpu_physical_memory_rw(uint64_t paddr, void *bytes, uint64_t size,
			    bool is_write);
struct qemu_apic *cpu_get_current_apic(void);
void apic_deliver_nmi(struct qemu_apic *apic);
bool qemu_mutex_iothread_locked(void);
void qemu_mutex_lock_iothread_impl(const char *file, int line);
void qemu_mutex_unlock_iothread(void);

static inline bool insn_is(const struct qemu_insn *insn, const char *opcode)
{
	size_t size = strlen(opcode);

	return qemu_plugin_insn_size(insn) == size &&
	       !memcmp(qemu_plugin_insn_data(insn), opcode, size);
}

/* What QEMU looks for in the plugin. */
extern const int qemu_plugin_version;
int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv);

#endif

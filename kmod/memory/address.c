// SPDX-License-Identifier: GPL-2.0
/*
 * No list of mappings or pages is kept. Each sample asks the kernel's own, so it follows
 * every mmap(), fork() and migration, at a cost that hardly grows with their number.
 */
#include <linux/fs.h>
#include <linux/mm.h>
#include <linux/uaccess.h>

#include "kmod/memory/address.h"
#include "uapi/pmemu_flush.h"

#define DELETED " (deleted)"

static bool get_user_page(unsigned long address, struct page **page)
{
	bool found;

	/* Or access_ok() warns of an interrupt, in older kernels. */
	pagefault_disable();
	found = current->mm &&
		get_user_page_fast_only(address & PAGE_MASK, 0, page);
	pagefault_enable();
	return found;
}

struct pmemu_page pmemu_page_at(unsigned long address)
{
	struct pmemu_page found = { .node = NUMA_NO_NODE };
	struct page *page;

	if (address >= TASK_SIZE_MAX) {
		/* The kernel's stacks and modules are mapped apart, and are at home. */
		found.node =
			virt_addr_valid((void *)address) ?
				page_to_nid(virt_to_page((void *)address)) :
				numa_mem_id();
	} else if (get_user_page(address, &page)) {
		found.node = page_to_nid(page);
		found.is_anonymous = PageAnon(page);
		put_page(page);
	}
	return found;
}

static bool is_pmalloc(struct vm_area_struct *vma)
{
	return vma->vm_file && vma_is_anonymous(vma) &&
	       vma->vm_pgoff >= PMEMU_PMALLOC_OFFSET >> PAGE_SHIFT;
}

static void name_anonymous(struct vm_area_struct *vma,
			   struct pmemu_mapping *mapping)
{
	const struct mm_struct *mm = vma->vm_mm;

	if (mapping->is_pmalloc)
		mapping->name = "[pmemu_malloc]";
	else if (vma->vm_start < mm->brk && vma->vm_end > mm->start_brk)
		mapping->name = "[heap]";
	else if (vma->vm_flags & VM_GROWSDOWN)
		mapping->name = "[stack]";
	else
		snprintf(mapping->room, sizeof(mapping->room), "[anon %lx-%lx]",
			 vma->vm_start, vma->vm_end);
}

static bool describe(struct vm_area_struct *vma, unsigned long address,
		     struct pmemu_mapping *mapping)
{
	mapping->is_pmalloc = is_pmalloc(vma);
	mapping->is_file = vma->vm_file && !vma_is_anonymous(vma);
	mapping->offset = 0;
	mapping->name = mapping->room;
	if (!mapping->is_file) {
		name_anonymous(vma, mapping);
		return true;
	}
	mapping->offset = (vma->vm_pgoff << PAGE_SHIFT) + address -
			  vma->vm_start;
	mapping->name = d_path(file_user_path(vma->vm_file), mapping->room,
			       sizeof(mapping->room));
	return !IS_ERR(mapping->name);
}

bool pmemu_mapping_at(unsigned long address, struct pmemu_mapping *mapping)
{
	struct mm_struct *mm = current->mm;
	struct vm_area_struct *vma;
	bool found;

	if (!mm || !mmap_read_trylock(mm))
		return false;
	vma = find_vma(mm, address);
	found = vma && vma->vm_start <= address &&
		describe(vma, address, mapping);
	mmap_read_unlock(mm);
	return found;
}

size_t pmemu_mapping_is_below(const struct pmemu_mapping *mapping,
			      const char *path)
{
	size_t length = strlen(path);
	const char *rest;

	if (!length || !mapping->is_file ||
	    strncmp(mapping->name, path, length))
		return 0;
	rest = mapping->name + length;
	return length == 1 || !*rest || *rest == '/' || !strcmp(rest, DELETED) ?
		       length :
		       0;
}

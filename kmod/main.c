// SPDX-License-Identifier: GPL-2.0
#include <linux/module.h>

#include "kmod/delay/meter.h"
#include "kmod/delay/sample.h"
#include "kmod/delay/thread.h"
#include "kmod/netlink/count.h"
#include "kmod/netlink/netlink.h"
#include "kmod/pmu/engine.h"
#include "kmod/pmu/overflow.h"
#include "kmod/pmu/sampler.h"
#include "kmod/pmu/x86/pmi.h"
#include "kmod/pmu/x86/pmu.h"
#include "kmod/pmu/x86/uncore.h"
#include "kmod/target/control.h"
#include "version.h"

static int __init pmemu_init(void)
{
	int err;

	pmemu_pmu_detect();
	if (pmemu_pmu.obstacle)
		pr_notice("cannot emulate: %s\n",
			  pmemu_reason_line(pmemu_pmu.obstacle));
	pmemu_counters_init(&pmemu_meter_ops);
	pmemu_engine_init();
	pmemu_sampler_init();

	err = pmemu_pmi_init(pmemu_overflow_raise);
	if (err)
		return err;
	err = pmemu_thread_init();
	if (err)
		goto err_pmi;
	err = pmemu_sample_init();
	if (err)
		goto err_threads;
	err = pmemu_uncore_init();
	if (err)
		goto err_samples;
	err = pmemu_count_init();
	if (err)
		goto err_uncore;
	err = pmemu_netlink_init();
	if (err)
		goto err_count;
	return 0;

err_count:
	pmemu_count_exit();
err_uncore:
	pmemu_uncore_exit();
err_samples:
	pmemu_sample_exit();
err_threads:
	pmemu_thread_exit();
err_pmi:
	pmemu_pmi_exit();
	return err;
}

static void __exit pmemu_exit(void)
{
	pmemu_count_exit();
	/* Targets stop first, while their end can still be announced. */
	pmemu_control_shutdown();
	pmemu_netlink_exit();
	pmemu_control_exit();
	pmemu_uncore_exit();
	pmemu_sample_exit();
	pmemu_thread_exit();
	pmemu_pmi_exit();
}

module_init(pmemu_init);
module_exit(pmemu_exit);

MODULE_DESCRIPTION("Run programs as if their memory were slower");
MODULE_LICENSE("GPL");
MODULE_VERSION(PMEMU_VERSION);

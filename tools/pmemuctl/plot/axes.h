/* SPDX-License-Identifier: GPL-2.0 */
/* Which dimension goes along the x axis, and which make series and panels. */
#ifndef PMEMUCTL_PLOT_AXES_H
#define PMEMUCTL_PLOT_AXES_H

#include "tools/pmemuctl/plot/dimension.h"

struct plot_axes {
	size_t x;
	u64 series, panels;
};

int plot_choose_axes(const struct plot_space *space,
		     const struct plot_options *options, struct plot_axes *axes,
		     struct pmemu_error *err);

#endif

/* SPDX-License-Identifier: GPL-2.0 */
/* The names in a formula that stand for the time or for this machine. */
#ifndef PMEMU_FORMULA_LITERAL_H
#define PMEMU_FORMULA_LITERAL_H

#include "tools/lib/formula/formula.h"

bool pmemu_is_literal(const char *name);
struct pmemu_formula *pmemu_literal_bind(const char *name,
					 struct pmemu_error *err);

#endif

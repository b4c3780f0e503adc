// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/formula/formula.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

struct pmemu_formula *pmemu_formula_new(int op, struct pmemu_formula *a,
					struct pmemu_formula *b,
					struct pmemu_error *err)
{
	struct pmemu_formula *node = malloc(sizeof(*node));

	if (!node) {
		pmemu_formula_free(a);
		pmemu_formula_free(b);
		pmemu_fail(err, ENOMEM, "out of memory");
		return NULL;
	}
	*node = (struct pmemu_formula){ .op = op, .arg = { a, b } };
	return node;
}

void pmemu_formula_free(struct pmemu_formula *formula)
{
	if (!formula)
		return;
	for (size_t i = 0; i < ARRAY_SIZE(formula->arg); i++)
		pmemu_formula_free(formula->arg[i]);
	free(formula->name);
	free(formula);
}

static bool is_constant(const struct pmemu_formula *node)
{
	if (!node || node->op == PMEMU_FORMULA_NUMBER)
		return true;
	return node->arg[0] && is_constant(node->arg[0]) &&
	       is_constant(node->arg[1]) && is_constant(node->arg[2]);
}

static int replace(struct pmemu_formula **node, struct pmemu_formula *by)
{
	if (!by)
		return -1;
	pmemu_formula_free(*node);
	*node = by;
	return 0;
}

static int bind_test(struct pmemu_formula *node, pmemu_binder *binder,
		     void *context, struct pmemu_error *err)
{
	bool known = !pmemu_formula_bind(&node->arg[0], binder, context, err);

	if (!known && err->code != ENOENT)
		return -1;
	pmemu_formula_free(node->arg[0]);
	*node = (struct pmemu_formula){ .op = PMEMU_FORMULA_NUMBER,
					.number = known };
	return 0;
}

int pmemu_formula_bind(struct pmemu_formula **formula, pmemu_binder *binder,
		       void *context, struct pmemu_error *err)
{
	struct pmemu_formula *node = *formula, **arg, *branch;

	if (!node)
		return 0;
	if (node->op == PMEMU_FORMULA_NAME)
		return replace(formula, binder(context, node->name, err));
	if (node->op == PMEMU_FORMULA_HAS_EVENT)
		return bind_test(node, binder, context, err);
	arg = node->arg;
	if (node->op != PMEMU_FORMULA_IF)
		return pmemu_formula_bind(&arg[0], binder, context, err) ?:
			       pmemu_formula_bind(&arg[1], binder, context,
						  err);
	if (pmemu_formula_bind(&arg[1], binder, context, err))
		return -1;
	if (!is_constant(arg[1]))
		return pmemu_formula_bind(&arg[0], binder, context, err) ?:
			       pmemu_formula_bind(&arg[2], binder, context,
						  err);
	arg += pmemu_formula_value(arg[1], &(struct pmemu_event_counts){}) ? 0 :
									     2;
	branch = *arg;
	*arg = NULL;
	replace(formula, branch);
	return pmemu_formula_bind(formula, binder, context, err);
}

/* perf takes the remainder of whole numbers. */
static double modulo(double a, double b)
{
	if (!(fabs(a) < 0x1p62 && fabs(b) < 0x1p62))
		return NAN;
	return (int64_t)b ? (double)((int64_t)a % (int64_t)b) : NAN;
}

static double apply(int op, double a, double b)
{
	if (isnan(a) || isnan(b))
		return NAN;
	switch (op) {
	case '+':
		return a + b;
	case '-':
		return a - b;
	case '*':
		return a * b;
	case '/':
		return b ? a / b : NAN;
	case '%':
		return modulo(a, b);
	case '<':
		return a < b;
	case '>':
		return a > b;
	case '&':
		return a && b;
	case '|':
		return a || b;
	case '^':
		return !a != !b;
	case PMEMU_FORMULA_MIN:
		return a < b ? a : b;
	case PMEMU_FORMULA_MAX:
		return a > b ? a : b;
	default:
		return b ? a / b : 0;
	}
}

double pmemu_formula_value(const struct pmemu_formula *formula,
			   const struct pmemu_event_counts *counts)
{
	struct pmemu_formula *const *arg = formula->arg;
	double condition;

	switch (formula->op) {
	case PMEMU_FORMULA_NUMBER:
		return formula->number;
	case PMEMU_FORMULA_COUNT:
		return counts->counts[formula->event];
	case PMEMU_FORMULA_SOURCE_COUNT:
		return counts->nr_boxes && arg[0]->op == PMEMU_FORMULA_COUNT ?
			       counts->nr_boxes[arg[0]->event] :
			       1;
	case PMEMU_FORMULA_SECONDS:
		return counts->seconds;
	case PMEMU_FORMULA_TSC_TICKS:
		return counts->tsc_ticks;
	case PMEMU_FORMULA_IF:
		condition = pmemu_formula_value(arg[1], counts);
		if (isnan(condition))
			return NAN;
		return pmemu_formula_value(arg[condition ? 0 : 2], counts);
	default:
		return apply(formula->op, pmemu_formula_value(arg[0], counts),
			     pmemu_formula_value(arg[1], counts));
	}
}

bool pmemu_formula_uses(const struct pmemu_formula *formula, u32 *uses)
{
	bool is_sum = formula->op == '+';

	if (formula->op == PMEMU_FORMULA_COUNT)
		return !uses[formula->event]++;
	for (size_t i = 0; i < ARRAY_SIZE(formula->arg) && formula->arg[i]; i++)
		is_sum &= pmemu_formula_uses(formula->arg[i], uses);
	return is_sum;
}

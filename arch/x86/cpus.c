// SPDX-License-Identifier: GPL-2.0
#include "arch/x86/zen_cores.h"
#include "arch/x86/uncores.h"

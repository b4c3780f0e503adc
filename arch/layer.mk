# SPDX-License-Identifier: GPL-2.0
# Signals, models and the choice among them. Pure: the module and the tools share it.
uses :=

# SPDX-License-Identifier: GPL-2.0
# Errors, text, units, files and time: what any program needs.
uses :=

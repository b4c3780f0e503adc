# SPDX-License-Identifier: GPL-2.0
# Errors, text, JSON, tables, units, files, time and samples: what any program needs.
uses :=

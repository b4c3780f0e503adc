# SPDX-License-Identifier: GPL-2.0
# The plugin for Slurm. It loads into slurmstepd, so it leaves the work to pmemuctl.
uses :=

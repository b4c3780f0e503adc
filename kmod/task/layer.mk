# SPDX-License-Identifier: GPL-2.0
# Tasks as Linux has them: who owns them, their descendants, and hooks on their life.
uses :=

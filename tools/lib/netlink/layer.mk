# SPDX-License-Identifier: GPL-2.0
# The module's two protocols, on plain structs.
uses := tools/lib/base arch/x86

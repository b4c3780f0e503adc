# SPDX-License-Identifier: GPL-2.0
# A CPU's events, metrics and PCL ids: from files or built in, and from names to bits.
uses := tools/lib/sys tools/lib/formula

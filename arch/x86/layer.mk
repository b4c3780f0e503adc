# SPDX-License-Identifier: GPL-2.0
# CPU tables, the encoding of events, and uncore addresses. As pure as arch.
uses := arch

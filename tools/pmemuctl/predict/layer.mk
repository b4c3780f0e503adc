# SPDX-License-Identifier: GPL-2.0
# pmemuctl predict: the slowdown from perf events or a recording of them, with no module.
uses := tools/pmemuctl/cli tools/lib/trial

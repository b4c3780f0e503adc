# SPDX-License-Identifier: GPL-2.0
# pmemuctl predict: the slowdown from perf events or their record, with no module.
uses := tools/pmemuctl/cli tools/lib/trial

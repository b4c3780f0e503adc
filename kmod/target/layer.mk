# SPDX-License-Identifier: GPL-2.0
# The life of targets, which threads are theirs, and the machine's settings.
uses := kmod/delay kmod/task

# SPDX-License-Identifier: GPL-2.0
# The hot paths: a thread's counts become an epoch, a debt and a payment.
uses := kmod/memory

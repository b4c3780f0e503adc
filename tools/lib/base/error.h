/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The library never prints or exits. A function that fails returns -1 (or
 * NULL) and leaves the cause and the fix in a struct pmemu_error.
 */
#ifndef PMEMU_BASE_ERROR_H
#define PMEMU_BASE_ERROR_H

#define PMEMU_PRINTF(string, first) \
	__attribute__((format(printf, string, first)))

struct pmemu_error {
	/* A positive errno, for callers that treat some failures apart. */
	int code;
	/* No final newline. It may quote a user's bytes: escape it to show it. */
	char message[1536];
};

/* Both return -1. */
int pmemu_fail(struct pmemu_error *err, int code, const char *format, ...)
	PMEMU_PRINTF(3, 4);
/* Takes the code from errno and appends ": " and its description. */
int pmemu_fail_errno(struct pmemu_error *err, const char *format, ...)
	PMEMU_PRINTF(2, 3);

/* These add to the message of an error that is set, and return -1. */
int pmemu_error_prefix(struct pmemu_error *err, const char *format, ...)
	PMEMU_PRINTF(2, 3);
int pmemu_error_append(struct pmemu_error *err, const char *format, ...)
	PMEMU_PRINTF(2, 3);

#endif

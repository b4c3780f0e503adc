// SPDX-License-Identifier: GPL-2.0
#include "tools/pmemuctl/predict/perf_stat_name.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define MODIFIERS "ukUKhGHIpPSDWebRX"

const char *const pmemu_perf_pmu_names[PMEMU_PERF_NR_PMUS] = {
	[PMEMU_PERF_PLAIN] = "cpu",
	[PMEMU_PERF_CPU_CORE] = "cpu_core",
	[PMEMU_PERF_CPU_ATOM] = "cpu_atom",
	[PMEMU_PERF_CPU_LOWPOWER] = "cpu_lowpower",
};

bool pmemu_perf_is_name_char(char c)
{
	return isalnum((u8)c) || c == '_' || c == '.' || c == '-';
}

static const char *skip(const char *text, const char *word)
{
	return strncasecmp(text, word, strlen(word)) ? NULL :
						       text + strlen(word);
}

static const char *read_pmu(const char *text, char end,
			    enum pmemu_perf_pmu *pmu)
{
	for (int i = 0; i < PMEMU_PERF_NR_PMUS; i++) {
		const char *rest = skip(text, pmemu_perf_pmu_names[i]);

		if (rest && *rest == end) {
			*pmu = i;
			return rest + 1;
		}
	}
	return NULL;
}

static const char *read_modifiers(const char *text, enum pmemu_perf_mode *mode)
{
	size_t length = strspn(text, MODIFIERS);
	bool user = memchr(text, 'u', length) || memchr(text, 'U', length);
	bool kernel = memchr(text, 'k', length) || memchr(text, 'K', length);

	if (user != kernel)
		*mode = user ? PMEMU_PERF_USER : PMEMU_PERF_KERNEL;
	return text + length;
}

/* A separator that a name could hold still ends it, if a number follows. */
static bool ends_name(const char *text)
{
	const char *next = text;

	while (ispunct((u8)*next))
		next++;
	return !pmemu_perf_is_name_char(*text) ||
	       (next > text && isdigit((u8)*next));
}

static const char *read_term(const char *text, u64 *config)
{
	static const struct {
		const char *name;
		unsigned int shift;
	} terms[] = {
		{ "config", 0 }, { "event", 0 }, { "umask", 8 },
		{ "edge", 18 },	 { "inv", 23 },	 { "cmask", 24 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(terms); i++) {
		const char *rest = skip(text, terms[i].name);
		u64 value = 1;
		char *end;

		if (!rest)
			continue;
		if (*rest == '=') {
			value = strtoull(rest + 1, &end,
					 skip(rest + 1, "0x") ? 16 : 10);
			rest = end;
		}
		*config |= value << terms[i].shift;
		return rest;
	}
	return NULL;
}

/* "r60006a3", or between a PMU's slashes "event=0xa3,umask=6,cmask=6". */
static const char *read_code(const char *text, bool has_pmu, u64 *config)
{
	char *end;

	*config = 0;
	if (tolower((u8)*text) == 'r' && isxdigit((u8)text[1])) {
		*config = strtoull(text + 1, &end, 16);
		return end;
	}
	if (!has_pmu)
		return NULL;
	while ((text = read_term(text, config)) && *text == ',')
		text++;
	return text;
}

bool pmemu_perf_may_name(const char *line, const struct pmemu_perf_event *event)
{
	if (event->name)
		return strcasestr(line, event->name);
	for (const char *c = line; (c = strpbrk(c, "rR=")); c++)
		if (*c == '=' ||
		    (isxdigit((u8)c[1]) && (c == line || !isalnum((u8)c[-1]))))
			return true;
	return false;
}

/*
 * NAME, NAME:u, cpu/NAME/u, cpu/NAME:u/ or "NAME [cpu_atom]". Terms after a
 * name make another event.
 */
const char *pmemu_perf_name_read(const char *text,
				 const struct pmemu_perf_event *event,
				 struct pmemu_perf_spelling *spelling)
{
	const char *inner;
	u64 config = 0;

	*spelling = (struct pmemu_perf_spelling){};
	inner = read_pmu(text, '/', &spelling->pmu);
	text = event->name ? skip(inner ?: text, event->name) :
			     read_code(inner ?: text, inner, &config);
	if (!text || (!event->name && config != event->config))
		return NULL;
	while (*text == ':' && isalpha((u8)text[1])) {
		text = read_modifiers(text + 1, &spelling->mode);
		if (!ends_name(text))
			return NULL;
	}
	if (inner) {
		if (*text != '/')
			return NULL;
		text = read_modifiers(text + 1, &spelling->mode);
	}
	if (skip(text, " ["))
		read_pmu(text + 2, ']', &spelling->pmu);
	return ends_name(text) ? text : NULL;
}

// SPDX-License-Identifier: GPL-2.0
#include "tools/lib/config/keys.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "tools/lib/base/suggest.h"
#include "tools/lib/base/units.h"

#define MAX_KEYS 64

int pmemu_config_offer(struct pmemu_error *err, const char *word,
		       const char *const *names, size_t nr_names)
{
	const char *guess = pmemu_suggest(word, names, nr_names);

	if (guess)
		return pmemu_error_append(err, "; did you mean '%s'?", guess);
	for (size_t i = 0; i < nr_names; i++)
		pmemu_error_append(err, "%s%s",
				   i ? ", " : "; choose from: ", names[i]);
	return -1;
}

static struct pmemu_quantity describe(const config_setting_t *setting)
{
	struct pmemu_quantity out;

	switch (config_setting_type(setting)) {
	case CONFIG_TYPE_GROUP:
		return (struct pmemu_quantity){ "a { } block" };
	case CONFIG_TYPE_LIST:
		return (struct pmemu_quantity){ "a ( ) list" };
	case CONFIG_TYPE_ARRAY:
		return (struct pmemu_quantity){ "a [ ] array" };
	case CONFIG_TYPE_BOOL:
		strcpy(out.text,
		       config_setting_get_bool(setting) ? "true" : "false");
		break;
	case CONFIG_TYPE_STRING:
		snprintf(out.text, sizeof(out.text), "the string \"%.18s\"",
			 config_setting_get_string(setting));
		break;
	case CONFIG_TYPE_FLOAT:
		snprintf(out.text, sizeof(out.text), "the number %g",
			 config_setting_get_float(setting));
		break;
	default:
		snprintf(out.text, sizeof(out.text), "the number %lld",
			 config_setting_get_int64(setting));
	}
	return out;
}

/* NULL for what is neither a string nor, where that will do, a number. */
static const char *text_of(const config_setting_t *setting,
			   const struct pmemu_config_key *key,
			   struct pmemu_quantity *room)
{
	if (key->type != CONFIG_TYPE_FLOAT ||
	    !config_setting_is_number(setting))
		return config_setting_get_string(setting);
	snprintf(room->text, sizeof(room->text), "%.15g",
		 config_setting_type(setting) == CONFIG_TYPE_FLOAT ?
			 config_setting_get_float(setting) :
			 (double)config_setting_get_int64(setting));
	return room->text;
}

static void read_key(struct pmemu_config *config,
		     const config_setting_t *setting,
		     const struct pmemu_config_key *key, void *object)
{
	unsigned int line = config_setting_source_line(setting);
	void *field = (char *)object + key->offset;
	struct pmemu_quantity room;
	const char *text = text_of(setting, key, &room);
	struct pmemu_error err;

	if (key->read ? config_setting_type(setting) != key->type : !text)
		pmemu_config_fault(&config->file, line,
				   "%s cannot be %s; write it as in %s = %s;",
				   key->name, describe(setting).text, key->name,
				   key->example);
	else if (key->read)
		key->read(config, setting, field);
	else if (key->parse ? key->parse(text, field, &err) :
			      pmemu_setting_parse(field, key->attr, text, &err))
		pmemu_config_fault(&config->file, line, "%s: %s", key->name,
				   err.message);
}

static void check_known(struct pmemu_config *config,
			const config_setting_t *setting, const char *what,
			const struct pmemu_config_key *keys)
{
	const char *name = config_setting_name(setting), *names[MAX_KEYS];
	struct pmemu_error err;
	size_t count;

	for (count = 0; keys[count].name; count++) {
		if (!strcmp(name, keys[count].name))
			return;
		assert(count < MAX_KEYS);
		names[count] = keys[count].name;
	}
	pmemu_fail(&err, EINVAL, "'%.64s' is not a key of %s", name, what);
	pmemu_config_offer(&err, name, names, count);
	pmemu_config_fault(&config->file, config_setting_source_line(setting),
			   "%s", err.message);
}

bool pmemu_config_read_block(struct pmemu_config *config,
			     const config_setting_t *block, const char *what,
			     const struct pmemu_config_key *keys, void *object)
{
	unsigned int faults_before = config->file.nr_faults;

	if (!config_setting_is_group(block)) {
		pmemu_config_fault(
			&config->file, config_setting_source_line(block),
			"%s cannot be %s; write it as in { %s = %s; }", what,
			describe(block).text, keys->name, keys->example);
		return false;
	}
	for (int i = 0; i < config_setting_length(block); i++)
		check_known(config, config_setting_get_elem(block, i), what,
			    keys);
	for (; keys->name; keys++) {
		const config_setting_t *setting =
			config_setting_get_member(block, keys->name);

		if (setting)
			read_key(config, setting, keys, object);
	}
	return config->file.nr_faults == faults_before;
}

void pmemu_config_read_bool(struct pmemu_config *config __attribute__((unused)),
			    const config_setting_t *setting, void *field)
{
	*(bool *)field = config_setting_get_bool(setting);
}

void *pmemu_config_allocate(struct pmemu_config *config,
			    const config_setting_t *setting, int limit,
			    size_t size)
{
	unsigned int line = config_setting_source_line(setting);
	int count = config_setting_length(setting);
	void *items;

	if (count > limit) {
		pmemu_config_fault(&config->file, line,
				   "there are %d %s; the limit is %d", count,
				   config_setting_name(setting), limit);
		return NULL;
	}
	items = calloc(count ?: 1, size);
	if (!items)
		pmemu_config_fault(&config->file, line, "out of memory");
	return items;
}

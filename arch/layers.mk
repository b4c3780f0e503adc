# SPDX-License-Identifier: GPL-2.0
#
# Keeps each folder to those that its layer.mk says it uses, and to what they use.
# It is compiled against a view of each: a directory of links to that folder's
# headers alone. The Makefile and Kbuild both include this, and set `top` and `views`.

view_of = $(views)/$(subst /,-,$1)
includes_of = $(foreach folder,$(reach.$1),-I$(call view_of,$(folder)))
views_of = $(foreach folder,$(reach.$1),$(call view_of,$(folder)))

# $(call layer,FOLDER) comes after the calls for all that FOLDER uses, so there can be
# no cycle. reach.FOLDER is itself and what it may use, the highest first.
define layer
include $(top)/$1/layer.mk
$$(if $$(filter-out $$(layers),$$(uses)),$$(error $1 may not use $$(filter-out $$(layers),$$(uses)), which is not below it))
reach.$1 := $1 $$(filter $$(foreach folder,$$(uses),$$(reach.$$(folder))),$$(layers))
layers := $1 $$(layers)

# A directory changes when a file is added or removed.
$(call view_of,$1): $(top)/$1
	@rm -rf $$@ && mkdir -p $$@/$1
	@find $$< -maxdepth 1 -name '*.h' -exec ln -sr -t $$@/$1 {} +
endef

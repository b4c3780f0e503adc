#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# pmemuctl's help, and its answers to a mistyped command line.

. tests/lib.sh

PATH=$(realpath "${BUILD:-build}"):$PATH
export PMEMU_CONFIG=/dev/null

# check_help WORD... goes on to the commands that this one lists.
check_help() {
	local text word

	text=$(pmemuctl "$@" --help)
	check_match "${*:-pmemuctl} has help" "$text" "^Usage: pmemuctl $*"
	check_eq "and 'help $*' prints the same" "$(pmemuctl help "$@")" "$text"
	while read -r word; do
		check_help "$@" "$word"
	done < <(sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p' <<<"$text")
}

check_help
check_match "the help lists the commands" "$(pmemuctl --help)" 'Commands:.  run .*  config '
check_match "the version" "$(pmemuctl --version)" '^pmemuctl [0-9]+\.[0-9]+\.[0-9]+$'

check_exit "a mistyped command" 2 "did you mean 'status'" pmemuctl stauts
check_exit "one that resembles none" 2 "no command 'xyzzy'.*--help" pmemuctl xyzzy
check_exit "help on it" 2 "no command 'xyzzy'" pmemuctl help xyzzy
check_exit "a missing second word" 2 'events needs a command' pmemuctl events
check_exit "a mistyped one" 2 "did you mean 'show'" pmemuctl events shwo

check_exit "a mistyped option" 2 'did you mean --latency' pmemuctl start --latncy=1us
check_exit "one dash" 2 'two dashes' pmemuctl start -Z
check_exit "a missing value" 2 'latency needs a value.*300ns' pmemuctl start --latency
check_exit "a needless one" 2 'json takes no value' pmemuctl status --json=1
check_exit "two latencies" 2 'given twice' pmemuctl start --latency 1us --latency 2us
check_exit "a stray word" 2 "only options, and 'extra'" pmemuctl doctor extra
check_exit "run keeps its status apart from the command's" 125 "no option '--zzzzzz'" \
	pmemuctl run --zzzzzz -- touch "$tmp/ran"
check "and runs nothing" test ! -e "$tmp/ran"

finish

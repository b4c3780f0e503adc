# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Bash completion for pmemuctl. Commands and options are read from its --help,
# so they are always those of the installed version.

# _pmemuctl_commands PROGRAM [COMMAND], from lines such as "  run   Run a command".
_pmemuctl_commands() {
	"$1" --help "${@:2}" 2>/dev/null | sed -n '/^Commands:/,/^$/s/^  \([a-z-]*\) .*/\1/p'
}

# One line an option: "--output FILE", "-o FILE", "--csv [FILE", "--json".
_pmemuctl_options() {
	"$1" --help "${@:2}" 2>/dev/null | sed -nE '
		s/^  (-.), (--[a-z-]+)( [A-Z]+)?.*/\1\3\n\2\3/p
		s/^      (--[a-z-]+)( \[?[A-Z]+)?.*/\1\2/p'
}

_pmemuctl_offer() {
	mapfile -t COMPREPLY < <(compgen -W "$1" -- "$cur")
}

# _pmemuctl_value PROGRAM OPTION
_pmemuctl_value() {
	local root=/sys/fs/cgroup

	case $2 in
	-o | --output | --quartz-config | --pcl | --plot | --csv | --json) _filedir ;;
	--events-dir | --keep-output) _filedir -d ;;
	--device)
		_pmemuctl_offer "$("$1" devices --json 2>/dev/null |
			sed -n 's/^ *"name": "\([[:alnum:]_-]*\)".*/\1/p')"
		;;
	--pid) _pids ;;
	--model) _pmemuctl_offer 'unified full stalls weighted misses quartz' ;;
	--id)
		_pmemuctl_offer "$("$1" status --json 2>/dev/null |
			grep -oE '"id": ?[0-9]+' | tr -dc '0-9\n')"
		;;
	--unit)
		# Not through compgen -W, which would expand what is in the names.
		mapfile -t COMPREPLY < <(systemctl list-units --plain --no-legend --full \
			--type=service,scope,slice -- "$cur*" 2>/dev/null | cut -d' ' -f1)
		compopt -o filenames 2>/dev/null
		;;
	--cgroup)
		[[ $cur == "$root"* ]] && root=
		mapfile -t COMPREPLY < <(compgen -d -S / -- "$root${cur:-/}")
		COMPREPLY=("${COMPREPLY[@]#"$root"}")
		compopt -o nospace -o filenames 2>/dev/null
		;;
	esac
}

_pmemuctl() {
	# shellcheck disable=SC2034  # _init_completion sets them all.
	local cur prev words cword split options subcommands i
	_init_completion -s || return
	local program=${words[0]/#\~/$HOME} command=${words[1]}

	if ((cword == 1)); then
		_pmemuctl_offer "$(_pmemuctl_commands "$program") --help --version"
		return
	fi
	case $command in
	help | --help | -h)
		_pmemuctl_offer "$(_pmemuctl_commands "$program")"
		return
		;;
	-*) command=status ;;
	esac
	subcommands=$(_pmemuctl_commands "$program" "$command")
	if [[ $subcommands && $cur != -* ]] && ((cword == 2)); then
		_pmemuctl_offer "$subcommands"
		return
	fi
	((cword > 2)) || subcommands=
	options=$'\n'$(_pmemuctl_options "$program" "$command" ${subcommands:+"${words[2]}"})

	# What follows the options of these is a command line of its own.
	[[ $command =~ ^(run|selftest|sweep|stat|predict)$ ]] && for ((i = 2; i < COMP_CWORD; i++)); do
		if [[ ${COMP_WORDS[i]} == -- ]]; then
			_command_offset $((i + 1))
			return
		fi
	done

	if [[ $options == *$'\n'"$prev "[A-Z]* || ($options == *$'\n'"$prev ["* && $cur != -*) ]]; then
		_pmemuctl_value "$program" "$prev"
	elif [[ $cur != -* && $command == config && $prev == config ]]; then
		_pmemuctl_offer check
	elif [[ $cur != -* && $command == devices && $prev == show ]]; then
		_pmemuctl_value "$program" --device
	elif [[ $cur != -* && $command =~ ^(config|devices|plot|predict|pcl)$ ]]; then
		_filedir
	else
		_pmemuctl_offer "$(grep -o '^--[a-z-]*' <<<"$options")"
	fi
}

complete -F _pmemuctl pmemuctl

# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154
#
# pmemu-lab's command line.

# settle_shape fills in those that are empty. --nodes counts sockets.
machine='' cpu='' smp='' nodes='' quirks='' threads=1 clusters=1 expanders=0 memoryless=0
fake_nodes=0 lower_tier='' kernel=6.1 memory_mb=1024 init=plain
load=1 spin=1 suspend=0 count_kernel=0 cache_kernel=0 overlap='' watchdog=0 backend=auto
speed='' timeout=''
compare_options=()
command=()

usage() {
	cat <<EOF
Usage: pmemu-lab run [OPTIONS] -- COMMAND...
       pmemu-lab compare DEVICE-OPTIONS [OPTIONS] -- COMMAND...

run boots a simulated computer that has a PMU, and runs COMMAND in it as root,
in this directory, with the host's files visible and pmemu.ko loaded.
compare times COMMAND there on fast, on really slow and on emulated memory.

  --machine NAME     $(names_in machines)
  --cpu NAME         $(names_in cpus) (skx)
  --quirk NAME       $(quirk_names)
  --kernel NAME      6.1, 6.12, oldest, newest or debug ($kernel)
  --smp N            CPUs (2, or a core for each node)
  --smt              two of them share a core
  --nodes N          1 or 2 sockets, each with its own memory (1)
  --fake-nodes N     Linux splits the one node into N, by numa=fake
  --lower-tier SIZE  that much of the one node is a second, in a lower tier
  --memoryless       node 0 has CPUs but no memory
  --memory SIZE      such as 512M or 4G (${memory_mb}M)
  --watchdog         hold the cycle counters, as the NMI watchdog does
  --backend NAME     perf: as --watchdog; direct or auto: leave them free
  --no-load          do not load pmemu.ko; its path is in \$PMEMU_KO
  --init systemd     boot systemd, and run COMMAND from a unit
  --timeout SECONDS  on the host's clock, from power-on (600; 2400 with --overlap)
  --speed N          the guest's time passes N times slower (20; 160 with --overlap)
  --overlap          the cores run out of order, so independent misses overlap
  --in-order         they do not; the default of run, and of compare where they cannot
  --no-spin          faster: no spin, and no misses but in code that flushes
  --suspend          let the command suspend the guest; the host's files are then gone
  --count-kernel     count the kernel's instructions too, which slows it
  --cache-kernel     cache and count the kernel's accesses too, which slows it

The device options of compare, as for pmemuctl run:
  --latency T, --read-latency T, --write-latency T, --flush-latency T
  --sequential-latency T, --block-size SIZE
  --bandwidth B, --read-bandwidth B, --write-bandwidth B, --share NAME
  --slow-node LIST, --slow-path PATH, --slow-fraction P%, --second-tier DEVICE
  --kernel-time, --no-kernel-time, --device NAME, --best-effort, --pmdk

Also for compare:
  --prefetch, --no-prefetch
                     turn the prefetcher on, as by default, or off
  --prepare SCRIPT   run by sh in the guest first, to make --slow-path's files
  --runs N           of each kind (5)
  --model NAME       passed to pmemuctl
  --self-timed       take the time from COMMAND's line "elapsed_ns N"
  --json

The exit status is COMMAND's; 124 for a timeout; 125 if the lab failed or the
kernel complained. See Documentation/internals/lab.md.
EOF
}

# check_number OPTION VALUE MIN MAX
check_number() {
	if [[ ! $2 =~ ^[1-9][0-9]{0,8}$ ]] || (($2 < $3 || $2 > $4)); then
		die "$1 takes a whole number from $3 to $4, not '$2'"
	fi
}

# check_choice OPTION VALUE CHOICES
check_choice() {
	[[ $2 != *' '* && " $3 " == *" $2 "* ]] ||
		die "$1 takes one of: $3; not '$2'"
}

set_memory() {
	[[ ${1^^} =~ ^([1-9][0-9]{0,5})([MG])B?$ ]] ||
		die "--memory takes a size such as 512M or 4G, not '$1'"
	memory_mb=${BASH_REMATCH[1]}
	[[ ${BASH_REMATCH[2]} == M ]] || memory_mb=$((memory_mb * 1024))
	((memory_mb >= 256)) || die "--memory must be at least 256M, not '$1'"
}

set_option() {
	case $1 in
	--machine) check_choice "$@" "$(names_in machines)" && machine=$2 ;;
	--cpu) check_choice "$@" "$(names_in cpus)" && cpu=$2 ;;
	--quirk) check_choice "$@" "$(quirk_names)" && quirks+=$2, ;;
	--kernel) check_choice "$@" '6.1 6.12 oldest newest debug' && kernel=$2 ;;
	--init) check_choice "$@" 'plain systemd' && init=$2 ;;
	--backend) check_choice "$@" 'auto direct perf' && backend=$2 ;;
	--smp) check_number "$@" 1 16 && smp=$2 ;;
	--nodes) check_number "$@" 1 2 && nodes=$2 ;;
	--fake-nodes) check_number "$@" 2 8 && fake_nodes=$2 ;;
	--lower-tier) lower_tier=$2 ;;
	--speed) check_number "$@" 1 160 && speed=$2 ;;
	--timeout) check_number "$@" 1 1000000 && timeout=$2 ;;
	--memory) set_memory "$2" ;;
	*) compare_options+=("$@") ;;
	esac
}

has_out_of_order_core() { [[ ! $cpu =~ ^(bnl|unknown|v6|none)$ ]]; }

# At a lower speed QEMU cannot keep up with an out-of-order core's streams.
settle_core() {
	if [[ $action == compare ]] && ((spin && !cache_kernel)) && has_out_of_order_core; then
		: "${overlap:=1}"
	fi
	: "${overlap:=0}" "${speed:=$((overlap ? 160 : 20))}" "${timeout:=$((overlap ? 2400 : 600))}"
}

check_combination() {
	((${#command[@]})) ||
		die "no command to run; for example: pmemu-lab run -- pmemuctl status"
	[[ $watchdog == 0 || $backend != direct ]] ||
		die "the watchdog shuts out the direct back end; drop one of the two"
	[[ $watchdog == 0 || $cpu != none ]] ||
		die "--cpu none has no counters to hold; drop --watchdog and --backend perf"
	((speed >= 10 || !spin)) ||
		die "at --speed $speed a miss is too short to simulate; use 10 or more, or add --no-spin"
	((spin || !count_kernel)) ||
		die "--no-spin turns all counting off; drop it or --count-kernel"
	((spin || !cache_kernel)) ||
		die "--no-spin turns the cache off; drop it, or --cache-kernel and --kernel-time"
	((!overlap || (spin && !cache_kernel))) ||
		die "--overlap times all user code and no other; drop it, or --no-spin, --cache-kernel and --kernel-time"
	((!overlap)) || has_out_of_order_core ||
		die "the lab has no out-of-order core for --cpu $cpu; drop --overlap"

	if [[ $action == run ]]; then
		((${#compare_options[@]} == 0)) ||
			die "${compare_options[0]} is an option of compare, not of run"
	elif [[ $cpu == none ]] || ((!spin || !load)); then
		die "compare needs a PMU, slow memory and the module: drop --cpu none, --no-spin and --no-load"
	fi
}

parse_command_line() {
	action=${1-}
	case $action in
	run | compare) shift ;;
	-h | --help) usage && exit ;;
	'') usage >&2 && exit 125 ;;
	*) die "'$action' is not a command: use run or compare, or see --help" ;;
	esac

	while [[ ${1-} == -* ]]; do
		[[ $1 != --*=* ]] || set -- "${1%%=*}" "${1#*=}" "${@:2}"
		case $1 in
		--) shift && break ;;
		-h | --help) usage && exit ;;
		--no-load) load=0 ;;
		--no-spin) spin=0 ;;
		--suspend) suspend=1 ;;
		--count-kernel) count_kernel=1 ;;
		--cache-kernel) cache_kernel=1 ;;
		--overlap) overlap=1 ;;
		--in-order) overlap=0 ;;
		--memoryless) memoryless=1 ;;
		--smt) threads=2 ;;
		--watchdog) watchdog=1 ;;
		--kernel-time) cache_kernel=1 compare_options+=("$1") ;;
		--json | --self-timed | --best-effort | --pmdk | --prefetch | --no-prefetch | --no-kernel-time)
			compare_options+=("$1")
			;;
		--cpu | --kernel | --init | --smp | --nodes | --speed | --timeout | \
			--memory | --backend | --runs | --model | --latency | --read-latency | \
			--write-latency | --bandwidth | --read-bandwidth | --write-bandwidth | \
			--flush-latency | --sequential-latency | --block-size | \
			--fake-nodes | --lower-tier | --slow-path | --second-tier | --prepare | \
			--share | --slow-node | --slow-fraction | --device | --machine | --quirk)
			(($# > 1)) || die "$1 needs a value; see --help"
			set_option "$1" "$2"
			shift
			;;
		*) die "unknown option $1; see --help" ;;
		esac
		shift
	done
	command=("$@")
	[[ $backend != perf ]] || watchdog=1
	settle_shape
	settle_core
	check_combination
}

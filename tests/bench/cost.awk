# SPDX-License-Identifier: GPL-2.0
#
# Weighs cost-count's counts, and prints them beside their limits.

BEGIN {
	# Assumptions, not measurements: a slow server core, and cold kernel code.
	GHZ = 2.2
	INSTRUCTION = 1
	COUNTER_READ = 40
	CLOCK_READ = 30
	DIVISION = 90
	# Delivery, the return, and the APIC writes that end it and set the next.
	INTERRUPT = 2000

	FEW = 10
	MANY = 10000
	# Room for the hash chains, which differ from one boot to the next.
	SAME_WITHIN = 20
}

{ count[$1] = $2 }

function get(key) {
	if (!(key in count)) {
		print "cost: cost-count gave no " key >"/dev/stderr"
		exit 2
	}
	return count[key] + 0
}

function max(a, b) { return a > b ? a : b }

function heading(text) { printf "\n%s\n", text }

function line(what, figure, limit, verdict,    text) {
	text = sprintf("  %-58s %9s %7s  %s", what, figure, limit, verdict)
	sub(/ +$/, "", text)
	print text
}

function show(what, format, value) { line(what, sprintf(format, value)) }

function judge(what, format, value, limit) {
	missed += (value > limit)
	line(what, sprintf(format, value), sprintf(format, limit),
	     value > limit ? "MISSED" : "ok")
}

function cycles(event) {
	return get(event ".kernel_instructions") * INSTRUCTION + \
	       get(event ".counter_reads") * COUNTER_READ + \
	       get(event ".clock_reads") * CLOCK_READ + \
	       get(event ".divisions") * DIVISION
}

function switches(kind, title,    few, many, growth) {
	few = "switch." kind "." FEW
	many = "switch." kind "." MANY
	judge(title ": instructions, " FEW " threads", "%d",
	      get(few ".most_instructions"), 300)
	judge(title ": instructions, " MANY " threads", "%d",
	      get(many ".most_instructions"), 300)
	growth = get(many ".mean_instructions") - get(few ".mean_instructions")
	judge(title ": growth of the mean", "%d", growth, SAME_WITHIN)
	judge(title ": counter reads", "%d",
	      max(get(few ".most_reads"), get(many ".most_reads")), 6)
	stretch = max(stretch, max(get(few ".stretch"), get(many ".stretch")))
}

function event_counts(event, title) {
	line(title, sprintf("%.0f", cycles(event)), "",
	     sprintf("%.0f instructions (%.0f in the module), %.1f counter reads, %.1f clock reads, %.1f divisions",
		     get(event ".kernel_instructions"),
		     get(event ".module_instructions"),
		     get(event ".counter_reads"), get(event ".clock_reads"),
		     get(event ".divisions")))
}

function slowdown(kind, nr_syscalls, nr_switches,    sum) {
	sum = get(kind ".interrupt.per_second") * \
	      (cycles(kind ".interrupt") + INTERRUPT)
	sum += nr_syscalls * cycles(kind ".syscall") + nr_switches * cycles("switch")
	return sum / (GHZ * 1e9) * 100
}

# Of so many events a second in all, whichever the mix.
function worst_slowdown(kind, rate) {
	return max(slowdown(kind, rate, 0), slowdown(kind, 0, rate))
}

function target(kind, title) {
	heading(title)
	show("timer interrupts a second", "%.0f",
	     get(kind ".interrupt.per_second"))
	event_counts(kind ".interrupt", "cycles of a timer interrupt's code")
	event_counts(kind ".syscall", "cycles added to a system call")
	judge("slowdown, no system calls or switches", "%.2f%%",
	      worst_slowdown(kind, 0), 1)
	judge("slowdown, 10000 a second in all, in the dearest mix", "%.2f%%",
	      worst_slowdown(kind, 10000), 1)
	show("slowdown, 10000 a second of each", "%.2f%%",
	     slowdown(kind, 10000, 10000))
	show("slowdown, 100000 a second in all, in the dearest mix", "%.2f%%",
	     worst_slowdown(kind, 100000))
}

# A sample takes an NMI, and then an interrupt for its work.
function sampling(mappings,    event) {
	event = "sample." mappings
	event_counts(event, "cycles of a sample's code, among " mappings " mappings")
	show("samples a second", "%.0f", get(event ".per_second"))
	judge("slowdown by those", "%.2f%%",
	      get(event ".per_second") * (cycles(event) + 2 * INTERRUPT) / (GHZ * 1e9) * 100, 1)
}

# Of so many cycles a second in calls that skip. The back-off keeps the others to a
# share of the time.
function settling(skipping) {
	return slowdown("compute", 0, 0) + 100 / idle_share + skipping / (GHZ * 1e9) * 100
}

# Of the calls between two settlements, the first per_look read the TSC, and then one in
# per_look. A settlement is weighed as the hook of a system call alone, which makes too
# many of them.
function lock_cycles(calls,    blind, look, settlements, looks) {
	blind = get("shim.lock.fewest") * INSTRUCTION
	look = blind + per_look * (get("shim.lock.mean") * INSTRUCTION - blind) + CLOCK_READ
	settlements = GHZ * 1e9 / idle_share / cycles("compute.syscall")
	looks = calls / per_look + settlements * (per_look - 1)
	return (calls - looks) * blind + looks * look
}

# The module's own instructions, and the kernel's slower way into each system call.
function share(program,    added) {
	added = get(program ".module_instructions") + get(program ".syscalls") * \
		(get("loop.kernel_instructions") - get("loop.module_instructions"))
	return added / (get(program ".instructions") - added) * 100
}

# A pass of the ball is a switch and two system calls.
function derive_switch(    names, i) {
	split("kernel_instructions module_instructions counter_reads clock_reads divisions", names)
	for (i in names)
		count["switch." names[i]] = max(0, get("pass." names[i]) - \
			2 * get("compute.syscall." names[i]))
}

function interrupts_off_us(instructions) {
	return slice_us + (instructions * INSTRUCTION + INTERRUPT) / GHZ / 1000
}

function cell(format, value, limit) {
	missed += (value > limit)
	printf " " format "%s |", value, (value > limit ? " MISSED" : "")
}

# One line of the table of devices.
function device_row(    to_target, to_other, reads) {
	to_target = "switch.target_target." FEW
	to_other = "switch.target_other." FEW
	printf "| %s |", device
	cell("%d", max(get(to_target ".most_instructions"), get(to_other ".most_instructions")), 300)
	reads = max(get(to_target ".most_reads"), get(to_other ".most_reads"))
	# The lab sees pmemu's own reads, and not those of perf's driver.
	if (reads)
		cell("%d", reads, 6)
	else
		printf " not counted |"
	cell("%.2f", worst_slowdown("compute", 10000), 1)
	cell("%.2f", worst_slowdown("no_inject", 10000), 1)
	cell("%.1f", interrupts_off_us(get("paying.stretch")), 50)
	print ""
}

END {
	derive_switch()
	if (device) {
		device_row()
		exit (missed > 0)
	}
	print "Cost, from exact counts in the lab; no figure is from real counters."
	printf "Assumed: %.1f GHz, and in cycles: instruction %d, counter read %d, clock read %d,\n", \
	       GHZ, INSTRUCTION, COUNTER_READ, CLOCK_READ
	printf "64-bit division %d, interrupt %d beyond its code.\n\n", DIVISION, INTERRUPT
	line("", "figure", "limit", "verdict")

	heading("A context switch: the module's part of the dearest one")
	switches("target_target", "target to target")
	switches("target_other", "target to other, and back")
	switches("other_other", "other to other")
	event_counts("switch", "cycles added, with the kernel's part")

	target("compute", "A compute-bound target")
	target("no_inject", "A pointer chase with --no-inject")

	heading("Samples by path, with no debt to cover them")
	sampling(FEW)
	sampling(MANY)

	heading("A target that settles and never misses")
	show("instructions added to a clock read", "%.1f", get("shim.clock.mean"))
	show("instructions added to a lock or an unlock", "%.1f", get("shim.lock.mean"))
	judge("slowdown, a million clock reads a second", "%.2f%%",
	      settling(1e6 * (get("shim.clock.mean") * INSTRUCTION + CLOCK_READ)), 3)
	judge("slowdown, a million locks and unlocks a second", "%.2f%%",
	      settling(lock_cycles(2e6)), 3)

	heading("An untargeted program while a target runs: instructions added")
	judge("sort", "%.2f%%", share("sort"), 1)
	judge("grep -r over small files", "%.2f%%", share("grep"), 1)
	show("a bare loop of system calls", "%.2f%%",
	     get("loop.kernel_instructions") / get("loop.native") * 100)
	show("each system call", "%.0f", get("loop.kernel_instructions"))

	heading("Module instructions in switches, system calls, a fork and an exec")
	show("with a target", "%d", get("hooks.with_target"))
	judge("with none", "%d", get("hooks.without_target"), 0)

	heading("Interrupts held off")
	show("spins seen", "%d", get("paying.spins"))
	stretch = max(stretch, get("paying.stretch"))
	show("most instructions in one stretch, its spin aside", "%d", stretch)
	judge("those and a spin of " slice_us " us", "%.1f us",
	      interrupts_off_us(stretch), 50)

	heading("Kernel memory")
	judge("slab bytes a thread, of " MANY, "%d",
	      get("bytes_per_thread." MANY), 512)
	judge("other slab bytes, for all of them", "%d",
	      get("other_bytes." MANY), 32768)
	exit (missed > 0)
}

# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Wakes the guest each time that it suspends, through QEMU's monitor. An alarm in the
# guest could ring before it sleeps.

# monitor COMMAND [ARGUMENTS]
monitor() { printf '{"execute": "%s", "arguments": {%s}}\n' "$1" "${2-}"; }

# write_port PORT VALUE
write_port() { monitor human-monitor-command "\"command-line\": \"o /w $1 $2\""; }

# write_host_bridge OFFSET VALUE
write_host_bridge() {
	write_port 0xcf8 $((1 << 31 | $1))
	write_port 0xcfc "$2"
}

# On waking, SeaBIOS 1.16 starts the other CPUs at a jump that it removes once they are
# counted. But QEMU leaves its memory read-only, so the count is still the boot's, and a
# late CPU runs wild. The i440FX's PAM registers, 0x59 to 0x5f, make it writable.
unlock_firmware() {
	write_host_bridge 0x58 0x33333000
	write_host_bridge 0x5c 0x33333333
}

# Ends with QEMU.
wake_guest() {
	local message

	monitor qmp_capabilities
	while read -r message; do
		[[ $message == *'"event": "SUSPEND"'* ]] || continue
		unlock_firmware
		monitor system_wakeup
	done
} <monitor.out >monitor.in

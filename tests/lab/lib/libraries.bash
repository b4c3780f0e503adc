# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
#
# What the tests of the libraries share.

. tests/lab/lib/core.bash

# libnvmemul has no options, so the lab's true calibration comes from a file.
export PMEMU_CONFIG=$tmp/pmemu.conf
cat >"$PMEMU_CONFIG" <<END
calibration = {
	dram_latency = "100ns"; stall_per_miss = "67ns";
	remote_latency = "160ns"; remote_stall_per_miss = "127ns";
};
END

export NVMEMUL_INI=$tmp/nvmemul.ini
cat >"$NVMEMUL_INI" <<END
latency: { enable = true; inject_delay = true; read = 400; write = 100000; calibration = false; };
topology: { physical_nodes = "0"; mc_pci = "/tmp/mc_pci_bus"; };
statistics: { enable = true; };
END

# run ARGUMENT... sets report, and what capture sets.
run() {
	: >"$tmp/report"
	capture pmemuctl run --json -o "$tmp/report" "$@"
	report=$(<"$tmp/report")
}

printed() { lookup "$stdout" "$1"; }

# statistic TEXT NAME: the last such figure in Quartz's report.
statistic() { [[ $1 =~ .*[[:space:]]$2:\ ([0-9]+) ]] && echo "${BASH_REMATCH[1]}"; }

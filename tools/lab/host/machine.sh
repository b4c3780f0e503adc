# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
#
# The computer that QEMU simulates. Its files are in the current directory.

faketime_library=/usr/lib/x86_64-linux-gnu/faketime/libfaketimeMT.so.1

kernel_arguments() {
	local words=(
		# Warnings reach the console, and the first bad one ends the run.
		console=ttyS0 loglevel=5 printk.time=1 panic=-1 oops=panic panic_on_warn=1
		"rcupdate.rcu_cpu_stall_timeout=$((3 + 40 / speed))"
		"sysctl.kernel.hung_task_timeout_secs=$((5 + 120 / speed))"
		sysctl.kernel.hung_task_panic=1
		# A counter's overflow comes by LINT1, and someone must answer it.
		apic_extnmi=all unknown_nmi_panic
		# Calibrating the TSC is slow, and fails on a busy host.
		tsc=reliable "tsc_early_khz=$tsc_khz" no_timer_check
		# Work that only costs time here.
		mitigations=off nokaslr init_on_alloc=0 audit=0 apparmor=0
		cryptomgr.notests rcupdate.rcu_expedited=1 numa_balancing=disable
		# Under KASAN, ACPI takes a minute to route each PCI interrupt.
		pci=noacpi
	)

	# QEMU cannot give each of an AMD socket's nodes its own L3, and Linux warns of
	# that as it starts the CPUs. So there warnings count only from init on.
	[[ $cpu != zen* || $clusters == 1 ]] || words+=(
		panic_on_warn=0 loglevel=4 sysctl.kernel.panic_on_warn=1 sysctl.kernel.printk=5
	)
	((!fake_nodes)) || words+=("numa=fake=$fake_nodes")
	[[ $init != systemd ]] || words+=(
		systemd.unit=pmemu-lab.service systemd.show_status=no
		systemd.mask=systemd-tmpfiles-setup.service
	)
	echo "${words[*]}"
}

add_cpus() {
	local identity

	identity=$(awk -v name="$cpu" '$1 == name {
		printf "vendor=%s,family=%s,model=%s,stepping=%s", $2, $3, $4, $5
	}' "$lab/host/cpus")
	# QEMU 7.2 can leave garbage in the flags after CMPXCHG16B. An interrupt just then
	# crashes the guest, and that is common as it wakes.
	((!suspend)) || identity+=,-cx16
	qemu+=(
		-accel "tcg,thread=multi"
		-cpu "Nehalem,$identity,+rdtscp,+rdrand,model-id=pmemu lab ($cpu)"
		-smp "$smp,sockets=$nodes,cores=$((smp / nodes / threads)),threads=$threads"
	)
}

# distance NODE NODE, for the SLIT. The nodes are numbered as in topology.h.
distance() {
	local node sockets=() has_expander=0

	for node; do
		if ((node < nodes * clusters)); then
			sockets+=($((node / clusters)))
		else
			sockets+=($((node - nodes * clusters))) has_expander=1
		fi
	done
	echo $(((sockets[0] == sockets[1] ? 12 : 21) + 12 * has_expander))
}

# Sets node_mb. The plugin relies on the nodes being QEMU's first allocations.
add_nodes() {
	local node other words cpus=$((smp / nodes / clusters))
	local count=$((nodes * (clusters + expanders)))

	node_mb=$((memory_mb / (count - memoryless) & ~3))
	qemu+=(-m "$((node_mb * (count - memoryless)))M")
	for ((node = 0; node < count; node++)); do
		words=node,nodeid=$node
		((node * cpus >= smp)) || words+=,cpus=$((node * cpus))-$((node * cpus + cpus - 1))
		if ((node >= memoryless)); then
			qemu+=(-object "memory-backend-ram,id=ram$node,size=${node_mb}M")
			words+=,memdev=ram$node
		fi
		qemu+=(-numa "$words")
		for ((other = 0; other < node; other++)); do
			qemu+=(-numa "dist,src=$other,dst=$node,val=$(distance $other $node)")
		done
	done
}

add_memory() {
	local node_mb shape=cpus=$smp,sockets=$nodes,clusters=$clusters,expanders=$expanders

	add_nodes
	# Its second half is the sets of pages: see device.h.
	truncate -s 4M panel
	ln -s "$build/lab/memory.so" .
	qemu+=(
		-object "memory-backend-file,id=panel,mem-path=panel,size=4M,share=on"
		-device "ivshmem-plain,memdev=panel,addr=0x10"
		-plugin "./memory.so,panel=panel,$shape,first_memory=$memoryless,node_mb=$node_mb,tsc_khz=$tsc_khz,spin=$spin,count_kernel=$count_kernel,cache_kernel=$cache_kernel,overlap=$overlap,cpu=$cpu"
	)
}

# A port writes to its file before the guest goes on, so power-off loses nothing.
add_ports() {
	local name number=0

	qemu+=(-serial file:console -device "virtio-serial-pci,max_ports=4,ioeventfd=off")
	((!suspend)) || qemu+=(-qmp pipe:monitor)
	for name in stdout stderr result; do
		qemu+=(-chardev "file,id=$name,path=$name,append=on")
		# Under Linux 7.3 the faster port takes no output after a suspend.
		if ((suspend)); then
			qemu+=(-serial "chardev:$name")
		else
			qemu+=(-device "virtserialport,chardev=$name,nr=$((++number))")
		fi
	done
}

# Replaces the calling shell.
exec_machine() {
	local tsc_khz image=$kernel_dir/vmlinux
	local qemu=(qemu-system-x86_64 -nodefaults -no-user-config -display none
		-no-reboot -machine "pc,smm=off,vmport=off,i8042=off")

	tsc_khz=$("$labctl" tsc-khz)
	tsc_khz=$((tsc_khz * speed))
	# QEMU loads an ELF kernel again on waking, over the one that is running.
	[[ -e $image && $suspend == 0 ]] || image=$kernel_dir/vmlinuz

	add_cpus
	add_memory
	add_ports
	qemu+=(
		-fsdev "local,id=host,path=/,security_model=none,readonly=on,multidevs=remap"
		-device "virtio-9p-pci,fsdev=host,mount_tag=host"
		-kernel "$image" -initrd initrd -append "$(kernel_arguments)"
	)

	# Slowing QEMU's own clocks slows every timer of the guest alike.
	((speed == 1)) || qemu=(env "LD_PRELOAD=$faketime_library" NO_FAKE_STAT=1
		"FAKETIME=+0 x$(LC_ALL=C awk "BEGIN { printf \"%.12f\", 1 / $speed }")"
		"${qemu[@]}")
	exec setpriv --pdeathsig KILL "${qemu[@]}"
}

# libfaketime tidies these away only at a clean exit.
remove_faketime_files() {
	rm -f "/dev/shm/faketime_shm_$1" "/dev/shm/sem.faketime_sem_$1"
}

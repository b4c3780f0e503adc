#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""Usage: lower-tier.py SIZE >FILE

Prints an early initrd with two ACPI tables for this machine. Booted with it, Linux sees
the top SIZE of memory, such as 16G, as node 1: without CPUs, and in a lower tier.
It needs root to read the firmware's tables, and changes nothing. See tiering.md.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path
from struct import pack, unpack_from

# Linux wants a node to begin where a block of memory does.
BLOCK = int(Path("/sys/devices/system/memory/block_size_bytes").read_text(), 16)
ENABLED = 1
LATENCY, BANDWIDTH = 0, 3


def ram():
    """The start and end of each range, the highest first."""
    found = re.findall(r"^(\w+)-(\w+) : System RAM$", Path("/proc/iomem").read_text(), re.M)
    return [(int(first, 16), int(last, 16) + 1) for first, last in reversed(found)]


def boundary(size):
    """The start of the block that has most nearly size bytes of RAM from there up, or 0."""
    for start, end in ram():
        if size <= end - start:
            return (end - size + BLOCK // 2) // BLOCK * BLOCK
        size -= end - start
    return 0


def srat(split):
    """Which node each CPU and each address is in."""
    body = pack("<I8x", 1)
    for apic in re.findall(r"^apicid\s*: (\d+)", Path("/proc/cpuinfo").read_text(), re.M):
        body += pack("<BB2xIII8x", 2, 24, 0, int(apic), ENABLED)
    for node, (start, end) in enumerate([(0, split), (split, ram()[0][1])]):
        body += pack("<BBI2xQQ4xI8x", 1, 40, node, start, end - start, ENABLED)
    return body


def hmat():
    """How fast each node is from node 0. The figures serve only to rank them."""
    body = bytes(4)
    for node in 0, 1:
        body += pack("<H2xIH2xII20x", 0, 40, ENABLED, 0, node)
    # In ns and GB/s, which are 1,000 of the table's units.
    for kind, figures in (LATENCY, (100, 300)), (BANDWIDTH, (60, 20)):
        body += pack("<H2xIxB2xII4xQ3I2H", 1, 48, kind, 1, 2, 1000, 0, 0, 1, *figures)
    return body


def table(name, revision, body):
    """It replaces the firmware's only with the same maker's names and a later number."""
    old = Path("/sys/firmware/acpi/tables", name)
    maker, number = b"PMEMU LOWTIER ", 0
    if old.exists():
        maker, number = unpack_from("<14sI", old.read_bytes(), 10)
    data = bytearray(pack("<4sIBx14sI8x", name.encode(), 36 + len(body), revision,
                          maker, number + 1) + body)
    data[9] = -sum(data) % 256
    return data


def main():
    size = re.fullmatch(r"([1-9]\d*)([MG])", " ".join(sys.argv[1:]))
    if not size or sys.stdout.isatty():
        sys.exit(__doc__.strip())
    if Path("/sys/devices/system/node/online").read_text() != "0\n":
        sys.exit("this machine has several nodes already; boot it with one")
    if ram()[0][0] == 0:
        sys.exit("only root can see where memory is; use sudo")
    split = boundary(int(size[1]) << {"M": 20, "G": 30}[size[2]])
    if not 0 < split < ram()[0][1]:
        sys.exit(f"{size[0]} would leave a node empty; each needs a block of {BLOCK >> 20}M")

    tables = {"kernel/firmware/acpi/srat.aml": table("SRAT", 3, srat(split)),
              "kernel/firmware/acpi/hmat.aml": table("HMAT", 2, hmat())}
    with tempfile.TemporaryDirectory() as top:
        Path(top, "kernel/firmware/acpi").mkdir(parents=True)
        for name, data in tables.items():
            Path(top, name).write_bytes(data)
        subprocess.run("find kernel | cpio --quiet -o -H newc", shell=True, cwd=top, check=True)


main()

#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# needs: library-users
# when: full
#
# As settle-runtimes.sh, with the runtimes that take long to install.

. tests/libpmemu/runtimes/common.bash

for binding in "${bindings[@]}"; do
	read -ra flags <<<"$binding"
	build clang openmp -fopenmp "${flags[@]}"
	settles "$binding: libomp's threads owe nothing when they meet" "$tmp/openmp"
	build mpicc.mpich mpi "${flags[@]}"
	settles "$binding: MPI's calls settle" mpiexec.mpich -launcher fork -n 2 "$tmp/mpi"
done
check_exit "without the shim, libomp's threads do owe" 1 owes "$tmp/openmp"
settles "libomp's locks go to libomp, with libgomp loaded before it" \
	env LD_PRELOAD="libgomp.so.1 $shim" "$tmp/openmp"

finish

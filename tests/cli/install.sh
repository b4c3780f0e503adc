#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# make install, dkms-install and their reverses, into a DESTDIR; and that the
# man page and the completion know every command and option.

. tests/lib.sh

root="$tmp/a root"
prefix=$root/opt/pmemu-1
config=$root/etc/pmemu/pmemu.conf

staged() { MAKEFLAGS='' make -s DESTDIR="$root" PREFIX=/opt/pmemu-1 "$@"; }
one_line() { sort | paste -sd' '; }
files_left() { (cd "$root" && find . ! -type d | one_line); }

# completions WORD...: what Tab offers for the last word.
completions() (
	set +u
	# shellcheck source=/dev/null
	. /usr/share/bash-completion/bash_completion
	# shellcheck source=/dev/null
	. "$prefix/share/bash-completion/completions/pmemuctl"
	COMP_WORDS=("$prefix/bin/pmemuctl" "$@") COMP_CWORD=$#
	COMP_LINE=${COMP_WORDS[*]} COMP_POINT=${#COMP_LINE}
	_pmemuctl 2>/dev/null
	printf '%s\n' "${COMPREPLY[@]}" | one_line
)

# man_section WORD: the source of the parts whose heading starts with that.
man_section() {
	awk -v heading="$1" '/^#/ { inside = $2 == heading } inside' Documentation/man/pmemuctl.1.scd
}

# undocumented COMMAND OPTION...: those that its page, or its section, lacks.
undocumented() {
	local page=Documentation/man/pmemuctl-$1.1.scd text option glossary

	if [[ -e $page ]]; then
		text=$(<"$page") glossary=$text
	else
		text=$(man_section "$1") glossary=$(man_section DEVICE && man_section OTHER)
		[[ $text != *_device-option_* ]] || text+=$(man_section DEVICE)
	fi
	[[ $text ]] || echo "a section"
	for option in "${@:2}"; do
		[[ $option == --help || ($text == *"*$option*"* && $glossary == *"*$option*"*) ]] ||
			echo "$option"
	done
}

test_files() {
	local file

	check "make install" staged install
	for file in share/man/man{1/pmemuctl.1,3/libpmemu.3,5/pmemu.conf.5,8/pmemud.8} lib/sysusers.d/pmemu.conf; do
		check "$file is under PREFIX" test -s "$prefix/$file"
	done
	check "pmemud runs" "$prefix/sbin/pmemud" --version
	check "the configuration is in /etc, whatever PREFIX is" cmp "$config" daemon/pmemu.conf
	check "the unit starts the daemon from PREFIX, without DESTDIR" \
		grep -qx ExecStart=/opt/pmemu-1/sbin/pmemud "$prefix/lib/systemd/system/pmemu.service"
	check_eq "everyone can read the files, whatever the umask" \
		"$(find "$root" -mindepth 1 ! -perm -444)" ""
	check_exit "a relative PREFIX is refused" 2 "PREFIX is 'usr'; give an absolute path" \
		staged install PREFIX=usr
}

# builds PACKAGE HEADER STATEMENT: with pkg-config alone. A space would split its output.
builds() {
	local flags

	ln -sfn "$root" "$tmp/sysroot"
	read -ra flags < <(PKG_CONFIG_SYSROOT_DIR=$tmp/sysroot PKG_CONFIG_PATH=$prefix/lib/pkgconfig \
		pkg-config --cflags --libs "$1")
	printf '#include "%s"\nint main(void) { %s; }\n' "$2" "$3" |
		cc -Werror -x c -o "$tmp/$1" - "${flags[@]}"
}

test_libraries() {
	check "a program builds on libpmemu" builds libpmemu pmemu.h 'return !pmemu_malloc(1)'
	check "and runs" env LD_LIBRARY_PATH="$prefix/lib" "$tmp/libpmemu"
	check "one builds with pmemu-inline" builds pmemu-inline emmintrin.h '_mm_clflush(main)'
	check_match "and calls the hook" "$(nm -u "$tmp/pmemu-inline")" pmemu_inline_hook
	check "one builds on Quartz's headers" builds libnvmemul model.h 'return 0'
	check_exit "and has libnvmemul, though it calls nothing" 255 'cannot read /absent' \
		env LD_LIBRARY_PATH="$prefix/lib" NVMEMUL_INI=/absent "$tmp/libnvmemul"
	check_match "the shim finds libpmemu" "$(ldd "$prefix/lib/pmemu/libpmemu-pmdk.so")" \
		'libpmemu.so.1 => [^(]*opt/pmemu-1'
	check_eq "the one that settles is there for each platform, and needs only libc" \
		"$(readelf -d "$prefix"/lib/pmemu/settle/{x86_64,haswell,xeon_phi,i686}.so |
			grep -oP 'NEEDED.*\[\K(?!ld-linux)[^]]*' | xargs)" 'libc.so.6 libc.so.6 libc.so.6'
	must staged install DESTDIR="$tmp/lib64" LIBDIR=/opt/pmemu-1/lib64 >/dev/null
	check_match "whatever LIBDIR is" "$(ldd "$tmp/lib64/opt/pmemu-1/lib/pmemu/libpmemu-pmdk.so")" \
		'libpmemu.so.1 => [^(]*opt/pmemu-1'
	check_match "pmemuctl finds the presets" "$("$prefix/bin/pmemuctl" devices)" optane-100
}

test_reference() {
	local commands command options words

	commands=$("$prefix/bin/pmemuctl" --help | awk '/^$/ { on = 0 } on { print $1 } /^Commands:/ { on = 1 }')
	check_match "--help lists commands" "$commands" '^run.*status'
	check_eq "completion offers them all" "$(completions '')" \
		"$(printf '%s\n' "$commands" --help --version | one_line)"

	for command in $commands; do
		options=$("$prefix/bin/pmemuctl" "$command" --help |
			awk '/^Options:/ { on = 1 } on && /^ +-/ { print $1 ~ /,$/ ? $2 : $1 }' | one_line)
		check_eq "completion offers the options of $command" \
			"$(completions "$command" --)" "${options:-none}"

		read -ra words <<<"$options"
		check_eq "the man page lacks nothing of $command" "$(undocumented "$command" "${words[@]}")" ""
	done
	check_eq "completion offers an option's values" "$(completions run --model q)" quartz
	check_eq "and presets" "$(completions run --device optane-100-)" optane-100-dimm
	check_eq "for devices show too" "$(completions devices show optane-100-)" optane-100-dimm
	check_eq "and sub-commands" "$(completions events li)" list
	check_eq "and their options" "$(completions events list --js)" --json
	check_eq "and files for predict" "$(completions predict COPY)" COPYING
	check_eq "and nothing for a latency" "$(completions run --latency '')" ""
}

test_config() {
	echo '# older' | tee -a "$config" >>"$prefix/share/pmemu/pmemu.conf"
	must staged install
	check "an upgrade replaces a configuration that nobody edited" cmp "$config" daemon/pmemu.conf

	echo '# mine' >>"$config"
	cp "$config" "$tmp/edited"
	check_match "an upgrade says that it keeps an edited one" "$(staged install)" '^Kept '
	check "and keeps it" cmp "$config" "$tmp/edited"
	check "make uninstall" staged uninstall
	check_eq "it leaves the edited configuration alone" "$(files_left)" ./etc/pmemu/pmemu.conf

	rm "$config"
	must staged install
	install -D /dev/null "$root/var/lib/pmemu/calibration.json"
	must staged uninstall
	check_eq "with no edit it leaves no file" "$(files_left)" ""
	check_eq "nor a directory of its own" "$(find "$root" -name pmemu -o -name nvmemul)" ""
}

# dkms_accepts KERNEL
dkms_accepts() (
	# shellcheck source=/dev/null
	. "$root"/usr/src/pmemu-*/dkms.conf
	[[ $1 =~ $BUILD_EXCLUSIVE_KERNEL ]]
)

test_dkms() {
	local version kernel accepted=()

	version=$("$BUILD/pmemuctl" --version | cut -d' ' -f2)
	install -D tools/packaging/dkms.conf "$root/usr/src/pmemu-0.0.1/dkms.conf"
	check "make dkms-install" staged dkms-install
	check_eq "it replaces an older version" "$(ls "$root/usr/src")" "pmemu-$version"
	check "dkms.conf has the version" \
		grep -qx "PACKAGE_VERSION=\"$version\"" "$root/usr/src/pmemu-$version/dkms.conf"
	for kernel in 4.19.0 5.9.16 5.10.0 6.0.19 6.10.3 7.0.0 10.0.1; do
		! dkms_accepts "$kernel" || accepted+=("$kernel")
	done
	check_eq "DKMS skips kernels before 5.10" "${accepted[*]}" "5.10.0 6.0.19 6.10.3 7.0.0 10.0.1"
	check_eq "and the configurations that the module refuses" \
		"$(sed -n 's/^BUILD_EXCLUSIVE_CONFIG="\(.*\)"/\1/p' tools/packaging/dkms.conf | xargs -n1 | sort)" \
		"$(grep -B1 '^#error' kmod/compat.h | sed -n 's/^#ifndef //p; s/^#ifdef /!/p' | sort)"
	must staged dkms-uninstall
	check_eq "make dkms-uninstall leaves no file" "$(files_left)" ""
}

[[ -e /usr/share/bash-completion/bash_completion ]] ||
	bail "bash-completion is missing: apt install bash-completion"
export BUILD=${BUILD:-build}
# Before the umask changes, which is not meant for the build directory.
must staged programs man
umask 077
test_files
test_libraries
test_reference
test_config
test_dkms
finish

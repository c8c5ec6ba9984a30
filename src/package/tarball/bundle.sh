#!/bin/bash
# bundle.sh TREE ARCHIVES LIBRARY...
# Copies into an installed tree the libraries that its program links, those named, which it loads as
# it runs, and all that they need in turn, with their licences and those of the static ARCHIVES.
# A library that the tree has already is kept.
set -euo pipefail

tree=$1
read -ra archives <<<"$2"
shift 2
libraries=$tree/lib/render
licenses=$tree/share/doc/render/licenses

# Every system has these. Its driver needs its own glibc, and the denoiser a newer libstdc++ than ours.
system='^(ld-linux.*|libc|libm|libdl|librt|libpthread|libgcc_s|libstdc\+\+)\.so'

fail() {
    echo "$0: $*" >&2
    exit 1
}

copy_license() {
    local path package
    path=$(realpath "$1")
    package=$(dpkg-query --search "$path" 2>/dev/null || dpkg-query --search "${path#/usr}") ||
        fail "$1 is from no Debian package, so its licence is not known"
    package=${package%%:*}
    install -D -m 644 "/usr/share/doc/$package/copyright" "$licenses/$package"
}

# Debian's copyright files cite the best-known licences instead of holding them.
copy_cited_licenses() {
    local path
    for path in /usr/share/common-licenses/*; do
        if grep -qrwF "$path" "$licenses"; then
            install -D -m 644 -t "$licenses/common-licenses" "$path"
        fi
    done
}

needed=$(env -u LD_LIBRARY_PATH LD_TRACE_LOADED_OBJECTS=1 LD_PRELOAD="$*" "$tree/bin/render" 2>&1)
if grep 'not found\|cannot be preloaded' <<<"$needed" >&2; then
    fail "a library is missing; run 'make deps'"
fi
while read -r name arrow path _; do
    if [[ $arrow == '=>' && ! $name =~ $system && ! -e $libraries/$name ]]; then
        install -D -m 644 "$path" "$libraries/$name"
        copy_license "$path"
    fi
done <<<"$needed"
for path in "${archives[@]}"; do
    copy_license "$path"
done
copy_cited_licenses

glibc=$(objdump -T "$tree/bin/render" "$tree/lib/librender.so" "$libraries"/* | grep -o 'GLIBC_[0-9.]\+' | sort -V | tail -1)
echo "The tarball needs glibc ${glibc#GLIBC_} or later."

#!/bin/bash
# wheel.sh FOLDER TREE STUBS LIBRARY...
# Builds a manylinux wheel in FOLDER, from the tarball's TREE. The named libraries are loaded by
# name, so they keep theirs. auditwheel brings all the rest and renames them, so that none can be
# mistaken for another package's copy in the same process.
set -euo pipefail

folder=$(realpath -m "$1")
tree=$(realpath "$2")
stubs=$3
shift 3
files=$folder/files
licenses=$files/share/doc/licenses

rm -rf "$folder"
install -D -m 644 -t "$files" "$stubs"
install -D -t "$files/lib" "$tree"/lib/librender.so.*
install -D -m 644 -t "$files/share/render/lib" "$tree"/share/render/lib/*
for name; do
    install -D -t "$files/lib/render" "$tree/lib/render/$name"
done
# The EXR reader finds libOpenEXR by the name and folder of libOpenEXRCore.
install -t "$files/lib/render" "$tree"/lib/render/libOpenEXRCore*

# The tarball leaves libgomp to the system, but a Python image often has none.
mkdir -p "$files/share/doc"
cp -r "$tree/share/doc/render/licenses" "$licenses"
install -m 644 -t "$licenses/common-licenses" /usr/share/common-licenses/GPL-3
{
    dpkg-query --show --showformat \
        'libgomp is from the source package ${source:Package} ${source:Version}' libgomp1
    echo " of $(sed -n 's/^PRETTY_NAME=//p' /etc/os-release); \`apt-get source\` fetches its sources."
    echo
    cat /usr/share/doc/libgomp1/copyright
} >"$licenses/libgomp1"

(cd src/python && RENDER_WHEEL_FILES=$files python -B -m hatchling build -t wheel -d "$folder/plain")
if ! LD_LIBRARY_PATH=$tree/lib/render auditwheel repair -w "$folder" "$folder"/plain/*.whl \
    >"$folder/auditwheel.log" 2>&1; then
    cat "$folder/auditwheel.log" >&2
    exit 1
fi
rm -r "$files" "$folder/plain"

#!/bin/bash
# check_wheel.sh WHEEL PROGRAM
# Installs the wheel, and HEAD by its git URL, in new environments outside the checkout.
set -euo pipefail

root=$PWD
wheel=$(realpath "$1")
built=$(realpath "$2")
# shellcheck source=tests/support/checks.sh
. tests/support/checks.sh

work=$(realpath "$(mktemp -d)")
trap 'rm -rf "$work"' EXIT
unset LD_LIBRARY_PATH PYTHONPATH RENDER_LIBRARY
export PYTHONDONTWRITEBYTECODE=1 PIP_DISABLE_PIP_VERSION_CHECK=1

installed="$work/Ann's wheel"

# install_into FOLDER WHAT
install_into() {
    python -m venv "$1"
    "$1/bin/python" -m pip install --quiet "$2"
    expect_equal "$("$1/bin/python" -m pip freeze | sed 's/[= ].*//' | xargs)" "numpy render"
}

expect_examples_to_run_in() {
    expect_part "$("$1/bin/python" -c 'import render; print(render.__file__)')" "$1/lib/"
    "$1/bin/python" -m pip install --quiet pytest
    RENDER_TEST_PROGRAM=$built "$1/bin/python" -m pytest --quiet -p no:cacheprovider \
        "$root/tests/python/examples_test.py" >log || fail "$(<log)"
}

the_wheel_passes_auditwheel() {
    local tag=${wheel##*-}
    tag=${tag%.whl}
    expect_part "$tag" manylinux_2_
    expect_part "$(auditwheel show "$wheel" | tr -s '\n ' ' ')" "following platform tag: \"$tag\""
    if [[ $(getconf GNU_LIBC_VERSION) == "glibc 2.36" ]]; then
        expect_equal "$tag" manylinux_2_34_x86_64
    fi
}

the_wheel_runs_the_examples() {
    install_into "$installed" "$wheel"
    expect_examples_to_run_in "$installed"
}

# These files make it load every library that it does not link.
the_wheel_takes_only_manylinux_libraries_from_the_system() {
    local file library
    cp "$root"/tests/fuzz/seeds/{quad.fbx,meshopt.glb,painted.3mf,turned.jpg,lossy.webp,ycbcr.tif} .
    echo 'environment {}' | "$built" -q -d cpu --size 32x18 -s 1 - -o plain.exr
    exrmaketiled -z dwaa plain.exr sky.exr
    {
        printf 'mesh { file = "%s"; fit = 1 }\n' quad.fbx meshopt.glb painted.3mf
        printf 'environment { color = image { file = "%s" } }\n' turned.jpg lossy.webp ycbcr.tif sky.exr
    } >a.scn
    LD_DEBUG=libs "$installed/bin/python" -c '
import sys, numpy
print("START", file=sys.stderr, flush=True)
import render
render.Renderer("cpu").render("a.scn", size=(32, 18), samples=2).save("got.exr")' 2>&1 |
        sed -n '/^START/,$ s/.*calling init: //p' >loaded
    "$built" -q -d cpu --size 32x18 -s 2 a.scn
    cmp got.exr a.exr
    for library in libassimp libmeshoptimizer libzip libjpeg libwebp libtiff libOpenEXR- libgomp; do
        expect_part "$(grep -F "$installed/" loaded)" "/$library"
    done
    while read -r file; do
        [[ $file == "$installed/"* || $file == *.cpython-* ||
            ${file##*/} =~ ^lib(stdc\+\+|gcc_s|m|z|expat)\.so ]] || fail "it loaded $file"
    done <loaded
}

the_wheel_has_types_and_licences() {
    local package library
    package=$(echo "$installed"/lib/python*/site-packages/render)
    for library in libgomp libopenexr libdraco libassimp libjpeg libtiff libwebp libdeflate; do
        expect_part "$(cat "$package/share/doc/licenses/$library"*)" opyright
    done
    # libjbig's licence would ask for its sources.
    [[ $(nm -D "$package.libs"/libjbig*) != *jbg_enc_options* ]] || fail "libjbig itself is bundled"
    echo 'import render; render.sphere(radius="big")' >wrong.py
    expect_failure 1 'Argument "radius" to "sphere"' \
        mypy --cache-dir /dev/null --python-executable "$installed/bin/python" wrong.py
}

# The wheel has shown that the CUDA code builds and links.
the_git_url_runs_the_examples() {
    NVCC='' install_into "$PWD/from git" "git+file://$root#subdirectory=src/python"
    expect_examples_to_run_in "$PWD/from git"
}

run_checks "$work" the_wheel_passes_auditwheel the_wheel_runs_the_examples \
    the_wheel_takes_only_manylinux_libraries_from_the_system the_wheel_has_types_and_licences \
    the_git_url_runs_the_examples

#!/bin/bash
# check.sh TARBALL PROGRAM
# Uses the tarball, and an installation from a clone of HEAD, outside the checkout.
set -euo pipefail

root=$PWD
tarball=$(realpath "$1")
built=$(realpath "$2")
# shellcheck source=tests/support/checks.sh
. tests/support/checks.sh

work=$(realpath "$(mktemp -d)")
trap 'rm -rf "$work"' EXIT
unset LD_LIBRARY_PATH MAKEFLAGS MFLAGS MAKELEVEL PREFIX DESTDIR BUILD

unpacked="$work/Ann's tools"
mkdir "$unpacked"
tar -C "$unpacked" --strip-components=1 -xzf "$tarball"

small=(-q -d cpu --size 32x18 -s 2)

files_in() {
    (cd "$1" && find . ! -type d | sort)
}

# The example includes from lib/, which is not beside it.
expect_example_from() {
    "$1/bin/render" "${small[@]}" "$1/share/render/examples/demo.scn" -o got.exr --depfile got.d
    expect_part "$(<got.d)" /share/render/lib/metals.scn
    cp "$root/examples/demo.scn" .
    "$built" "${small[@]}" demo.scn
    cmp got.exr demo.exr
    expect_part "$("$1/bin/render-submit" --help)" "usage: render-submit"
}

# Compiles with what pkg-config says of the copy in $1. pkg-config escapes a space in a folder's
# name, which xargs undoes, but garbles a quote. So it is given a link to the copy.
compile_against() {
    ln -sfn "$1" "a copy"
    PKG_CONFIG_PATH="$PWD/a copy/lib/pkgconfig" pkg-config --cflags --libs render |
        xargs cc "${@:2}"
}

expect_library_from() {
    compile_against "$1" -Wall -Wextra -Werror "$1/share/render/examples/ripples.c" -lm -o ripples
    expect_part "$(./ripples)" "The middle pixel is"
    [[ -s ripples.png ]] || fail "the C example wrote no picture"
}

the_tarball_builds_the_c_example() {
    expect_library_from "$unpacked"
}

the_example_in_the_manual_runs() {
    {
        echo '#include <render.h>'
        echo 'int main(void) {'
        sed -n '/^\.Bd/,/^\.Ed/ { /^\./!p; /^\.Ed/q }' "$root/man/render.3" | sed 's/\\e/\\/g'
        echo 'return rgba[4 * (24 * 64 + 32) + 3] != 1; }'
    } >manual.c
    compile_against "$unpacked" -Wall -Wextra -Werror manual.c -o manual
    ./manual
}

the_library_exports_its_header_and_nothing_else() {
    expect_equal "$(nm -D --defined-only "$unpacked/lib/librender.so" | awk '{ print $3 }' | sort)" \
        "$(grep -oP '^\w.*[ *]\Krender_\w+(?=\()' "$unpacked/include/render.h" | sort)"
}

# Built from its own folder alone, the command is the same program, and finds the scene library.
the_command_is_a_client_of_the_library() {
    mkdir src
    cp -r "$root/src/cli" src
    compile_against "$unpacked" -D_GNU_SOURCE -I. src/cli/*.c -o client
    cp "$root/examples/demo.scn" .
    ./client "${small[@]}" demo.scn -o got.exr
    "$built" "${small[@]}" demo.scn
    cmp got.exr demo.exr
}

the_tarball_renders_an_example() {
    expect_example_from "$unpacked"
}

# An FBX, a compressed GLB and a DWAA image make it load the libraries that it does not link.
the_tarball_takes_only_the_c_runtimes_from_the_system() {
    echo 'environment {}' | "$built" "${small[@]}" - -o plain.exr
    exrmaketiled -z dwaa plain.exr sky.exr
    cp "$root/tests/fuzz/seeds/quad.fbx" "$root/tests/fuzz/seeds/meshopt.glb" .
    echo 'mesh { file = "quad.fbx" } environment { color = image { file = "sky.exr" } }' >a.scn
    echo 'mesh { file = "meshopt.glb"; fit = 1 }' >>a.scn
    LD_DEBUG=libs "$unpacked/bin/render" "${small[@]}" a.scn -o a.png 2>&1 |
        sed -n 's/.*calling init: //p' >loaded
    [[ -s a.png ]] || fail "nothing was rendered"
    expect_part "$(<loaded)" /lib/render/libassimp.
    expect_part "$(<loaded)" /lib/render/libmeshoptimizer.
    expect_part "$(<loaded)" /lib/render/libOpenEXR-
    expect_equal "$(grep -vF "$unpacked/" loaded | sed 's|.*/||; s|\.so.*||' | LC_ALL=C sort | xargs)" \
        "ld-linux-x86-64 libc libgcc_s libm libstdc++"
    expect_part "$(cat "$unpacked"/share/doc/render/licenses/libopenexr*)" "Redistribution"
    expect_part "$(cat "$unpacked"/share/doc/render/licenses/libdraco*)" "Apache"
}

# libjbig's licence would ask for its sources.
the_tarball_reads_jpeg_webp_and_tiff_without_libjbig() {
    local file library
    for file in turned.jpg lossy.webp ycbcr.tif; do
        cp "$root/tests/fuzz/seeds/$file" .
        echo "environment { color = image { file = \"$file\" } }"
    done >a.scn
    LD_DEBUG=libs "$unpacked/bin/render" "${small[@]}" a.scn -o got.exr 2>&1 |
        sed -n 's/.*calling init: //p' >loaded
    "$built" "${small[@]}" a.scn
    cmp got.exr a.exr
    for library in libdeflate libjpeg libwebp libtiff; do
        expect_part "$(<loaded)" "/lib/render/$library."
        expect_part "$(cat "$unpacked/share/doc/render/licenses/$library"*)" Copyright
    done
    expect_part "$(<loaded)" /lib/render/libjbig.
    [[ $(ls "$unpacked/share/doc/render/licenses") != *jbig* ]] || fail "libjbig itself is bundled"
}

the_tarball_reads_3mf_with_its_own_libzip() {
    LD_DEBUG=libs "$unpacked/bin/render" "${small[@]}" "$root/tests/fuzz/seeds/painted.3mf" -o a.png 2>&1 |
        sed -n 's/.*calling init: //p' >loaded
    [[ -s a.png ]] || fail "nothing was rendered"
    expect_part "$(<loaded)" /lib/render/libzip.
}

# Later systems' own libraries need more, whatever we do.
the_tarball_from_debian_12_needs_only_what_rhel_9_has() {
    local newest
    for newest in GLIBC_2.34 GLIBCXX_3.4.29; do
        objdump -T "$unpacked/bin/render" "$unpacked/lib/librender.so" "$unpacked"/lib/render/* >symbols
        expect_equal "$(grep -o "${newest%_*}_[0-9.]\+" symbols | sort -V | tail -n 1)" $newest
    done
}

man_finds_the_pages_from_the_path() {
    local page
    for page in render.1 render-submit.1 render.3 scn.5 scn-import.7; do
        expect_equal "$(env -u MANPATH PATH="$unpacked/bin:$PATH" man -w "${page##*.}" "${page%.*}")" \
            "$unpacked/share/man/man${page##*.}/$page"
    done
}

# Prints what Tab offers at the end of a line.
completions() {
    PATH=$unpacked/bin:$PATH COMP_LINE="render $1" bash -c '
        . /usr/share/bash-completion/bash_completion
        . "$0/share/bash-completion/completions/render"
        COMP_POINT=${#COMP_LINE}
        read -ra COMP_WORDS <<<"$COMP_LINE"
        [[ $COMP_LINE != *" " ]] || COMP_WORDS+=("")
        COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _render render 2>/dev/null
        printf "%s\n" "${COMPREPLY[@]}"' "$unpacked" | LC_ALL=C sort | xargs
}

bash_completes_every_option_and_node() {
    local option
    mkdir folder
    echo 'param count = 1' >a.scn
    echo '<scene><default name="spp" value="4"/></scene>' >c.xml
    touch a.exr b.png b.glb b.OBJ b.ply.gz b.tar.gz c.pbrt c.pbrt.gz
    expect_equal "$(completions --)" \
        "$("$built" --help | grep -oP '^  (-., |    )\K--[a-z-]+' | LC_ALL=C sort | xargs)"
    expect_equal "$(completions '--describe sp')" "sphere splat spot_light"
    expect_equal "$(completions '-d c')" "cpu cuda"
    expect_equal "$(completions 'a.scn -D ')" "count="
    expect_equal "$(completions '-q a')" "a.scn"
    expect_equal "$(completions '-q c')" "c.pbrt c.pbrt.gz c.xml"
    expect_equal "$(completions 'c.xml -D ')" "spp="
    expect_equal "$(completions '-q b')" "b.OBJ b.glb b.ply.gz"
    expect_equal "$(completions '--merge a')" "a.exr"
    expect_equal "$(completions '-o a')" "a.exr a.scn"
    expect_equal "$(completions '-I ')" "folder"
    expect_equal "$(completions '-s ')" ""
    for option in $(completions -); do
        if [[ $("$built" "$option" 2>&1) == *"needs a value"* ]]; then
            [[ $(completions "$option a") != a.scn ]] || fail "a scene is offered for $option's value"
        fi
    done
}

# Prints the syntax group that each line of a scene starts with.
vim_groups() {
    cat >a.scn
    FILES=$unpacked/share/vim/vimfiles vim -N -u NONE -i NONE -es \
        --cmd "let &runtimepath .= ',' . \$FILES" --cmd 'syntax on' a.scn \
        -c "call writefile(map(range(1, line('$')), 'synIDattr(synID(v:val, 1, 1), \"name\")'), 'groups')" \
        -c quit </dev/null
    sed 's/^$/plain/' groups | uniq | xargs
}

vim_knows_every_word_of_the_language() {
    local node
    "$built" --describe | awk '!NF { exit } { print $1 }' >nodes
    expect_equal "$(sed 's/$/ {}/' nodes | vim_groups)" scnNode
    while read -r node; do
        "$built" --describe "$node" | sed -n 's/^  \([a-z_0-9]\+\).*/\1 = 1/p'
    done <nodes >properties
    expect_equal "$(vim_groups <properties)" scnProperty
    expect_equal "$(sed -n 's/^"\([a-z]\+\)" .*/\1/p' "$root/parser/syntax/scanner.l" | vim_groups)" \
        "scnStatement scnRepeat scnConditional scnInclude scnBoolean"
    expect_equal "$(printf '%s\n' 'sqrt(2)' 'size == 1' '.5' '"#"' '# "' '/*' 'sun {} */' 'sun' | vim_groups)" \
        "scnFunction plain scnNumber scnString scnComment plain"
}

a_clone_installs_and_uninstalls() {
    local settings=(-s -C clone NVCC= "DESTDIR=$PWD/Ann's stage" "PREFIX=/opt/my render")
    local installed="$PWD/Ann's stage/opt/my render"
    git clone --quiet "file://$root" clone
    make "${settings[@]}" install >/dev/null
    expect_equal "$(files_in "$installed")" "$(files_in "$unpacked" | grep -v '^./lib/render/\|^./share/doc/')"
    make "${settings[@]}" clean
    expect_example_from "$installed"
    expect_library_from "$installed"

    touch "$installed/share/render/lib/mine.scn"
    make "${settings[@]}" uninstall
    expect_equal "$(files_in "$installed")" ./share/render/lib/mine.scn
}

checks=(the_tarball_renders_an_example the_tarball_takes_only_the_c_runtimes_from_the_system
    the_tarball_reads_jpeg_webp_and_tiff_without_libjbig the_tarball_reads_3mf_with_its_own_libzip
    the_tarball_builds_the_c_example the_library_exports_its_header_and_nothing_else
    the_example_in_the_manual_runs the_command_is_a_client_of_the_library)
if [[ $(getconf GNU_LIBC_VERSION) == "glibc 2.36" ]]; then
    checks+=(the_tarball_from_debian_12_needs_only_what_rhel_9_has)
fi
run_checks "$work" "${checks[@]}" man_finds_the_pages_from_the_path \
    bash_completes_every_option_and_node vim_knows_every_word_of_the_language \
    a_clone_installs_and_uninstalls

#!/bin/sh
# run.sh FOLDER FORMAT [OPTION...]: runs FOLDER/fuzzer, with libFuzzer's options, in FOLDER/FORMAT.
set -eu
root=$(realpath "$(dirname "$0")/../..")
folder=$(realpath "$1")
format=$2
shift 2

mkdir -p "$folder/$format/corpus"
cd "$folder/$format"
# Every seed is there for an input to name, and those of this format start the corpus.
cp "$root"/tests/fuzz/seeds/* "$root"/tests/output/version1/*.checkpoint .
cp ./*."$format" corpus
case $format in
scn) sources="parser/*/*.[cly] src/description/*.c" ;;
pbrt) sources="src/import/scene/pbrt/*.c src/import/scene/pbrt/syntax/*.[ch]" ;;
xml) sources="src/import/scene/mitsuba/*.c" ;;
serialized) sources=src/import/serialized.c ;;
gltf) sources="src/import/gltf/*.c" && cp ./*.glb corpus ;;
checkpoint) sources=src/output/stored/checkpoint.c ;;
ies) sources=src/import/ies.c ;;
json) sources=src/import/cameras.c ;;
fbx | dae) sources="src/import/assimp/*.c" ;;
3mf | model) sources="src/import/3mf/*.c" ;;
png | jpg | webp | tif | bmp | tga | hdr | pfm | exr | gz) sources="src/import/image/*.c src/import/image/*/*.c" ;;
*) sources=$(cd "$root" && find src/import/mesh -name "$format*.c") ;;
esac
# The words that the reader knows, and one more, since libFuzzer refuses an empty dictionary.
# shellcheck disable=SC2086
(cd "$root" && grep -ohE '"[-A-Za-z0-9_]+"' $sources) | sort -u >dictionary
echo "\"$format\"" >>dictionary

if OMP_NUM_THREADS=1 \
    ../fuzzer --format="$format" -dict=dictionary -max_len=4096 -timeout=10 -close_fd_mask=2 \
    "$@" corpus >log 2>&1; then
    echo "$format: $(tail -n 1 log)"
else
    tail -n 60 log
    echo "$format: the input and the log are in $PWD"
    exit 1
fi

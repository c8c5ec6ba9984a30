/* A glTF file in which each kind of animation moves a square, over two seconds. */
#pragma once

#include "tests/support/scratch.h"

/* Its nodes: one that turns and holds a square off its centre; a square with a morph target; a
 * skinned square and its joint; and a point light in the first. */
static inline void write_puppet(void)
{
    static const float numbers[] = {/* 0: positions */
                                    -0.5f, -0.5f, 0, 0.5f, -0.5f, 0, -0.5f, 0.5f, 0, 0.5f, 0.5f, 0,
                                    /* 48: their morph target */
                                    0, 0, 0, 2, 0, 0, 0, 0, 0, 2, 1, 0,
                                    /* 96: texture coordinates */
                                    0, 1, 1, 1, 0, 0, 1, 0,
                                    /* 128: joints, all 0, and then weights */
                                    0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0,
                                    /* 208: times, which serve as the morph's weights too */
                                    0, 1, 2,
                                    /* 220: rotations, by 0, 120 and 240 degrees */
                                    0, 0, 0, 1, 0, 0, 0.8660254f, 0.5f, 0, 0, 0.8660254f, -0.5f,
                                    /* 268: translations */
                                    1, -1.5f, 0, 1.5f, -0.5f, 0, 1, 0.5f, 0};
    scratch_write_bytes("puppet.bin", numbers, sizeof numbers);
    scratch_write(
        "puppet.gltf",
        "{\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": [0, 2, 3, 4]}],\n"
        "\"extensionsUsed\": [\"KHR_lights_punctual\"],\n"
        "\"extensions\": {\"KHR_lights_punctual\": {\"lights\": [{\"type\": \"point\", "
        "\"intensity\": 2000}]}},\n"
        "\"nodes\": [{\"translation\": [-0.8, 0.4, 0], \"children\": [1, 5]},\n"
        "  {\"mesh\": 0, \"translation\": [1, 0, 0.2]},\n"
        "  {\"mesh\": 1, \"translation\": [-1.5, -1.5, 0.1]},\n"
        "  {\"mesh\": 2, \"skin\": 0}, {},\n"
        "  {\"translation\": [1, 0, 1], \"extensions\": {\"KHR_lights_punctual\": {\"light\": "
        "0}}}],\n"
        "\"skins\": [{\"joints\": [4]}],\n"
        "\"meshes\": [\n"
        "  {\"primitives\": [{\"mode\": 5, \"attributes\": {\"POSITION\": 0, \"TEXCOORD_0\": "
        "2}}]},\n"
        "  {\"primitives\": [{\"mode\": 5, \"attributes\": {\"POSITION\": 0, \"TEXCOORD_0\": 2},\n"
        "    \"targets\": [{\"POSITION\": 1}]}]},\n"
        "  {\"primitives\": [{\"mode\": 5, \"attributes\": {\"POSITION\": 0, \"TEXCOORD_0\": 2,\n"
        "    \"JOINTS_0\": 3, \"WEIGHTS_0\": 4}}]}],\n"
        "\"animations\": [{\"samplers\": [{\"input\": 5, \"output\": 6}, {\"input\": 5, "
        "\"output\": 5},\n"
        "    {\"input\": 5, \"output\": 7}],\n"
        "  \"channels\": [{\"sampler\": 0, \"target\": {\"node\": 0, \"path\": \"rotation\"}},\n"
        "    {\"sampler\": 1, \"target\": {\"node\": 2, \"path\": \"weights\"}},\n"
        "    {\"sampler\": 2, \"target\": {\"node\": 4, \"path\": \"translation\"}}]}],\n"
        "\"buffers\": [{\"uri\": \"puppet.bin\", \"byteLength\": 304}],\n"
        "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 304}],\n"
        "\"accessors\": [\n"
#define ACCESSOR(offset, component, count, type)                                        \
    "  {\"bufferView\": 0, \"byteOffset\": " #offset ", \"componentType\": " #component \
    ", \"count\": " #count ", \"type\": \"" type "\"}"
        /* clang-format off */
        ACCESSOR(0, 5126, 4, "VEC3") ",\n"
        ACCESSOR(48, 5126, 4, "VEC3") ",\n"
        ACCESSOR(96, 5126, 4, "VEC2") ",\n"
        ACCESSOR(128, 5121, 4, "VEC4") ",\n"
        ACCESSOR(144, 5126, 4, "VEC4") ",\n"
        ACCESSOR(208, 5126, 3, "SCALAR") ",\n"
        ACCESSOR(220, 5126, 3, "VEC4") ",\n"
        ACCESSOR(268, 5126, 3, "VEC3") "]}\n");
    /* clang-format on */
}

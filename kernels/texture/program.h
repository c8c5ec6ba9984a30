/* Texture programs: what arithmetic on textures compiles to. A program is a list of instructions
 * without jumps, over registers that hold one float each. src/compile/shading/programs makes them.
 */
#pragma once

#include "kernels/math/vector.h"

enum { MAX_PROGRAM_LENGTH = 10000, MAX_PROGRAM_REGISTERS = 96 };

/* Every result is held within this of 0, and one that is undefined is 0. So a program gives only
 * finite numbers, and no device's rules for NaN matter. */
#define MAX_PROGRAM_VALUE 1e30f

typedef enum {
    /* A lookup finds three numbers. The OP_COMPONENTs that follow it put them in registers. */
    OP_UV,
    OP_OBJECT_POSITION,
    OP_WORLD_POSITION,
    OP_WORLD_NORMAL,
    OP_VERTEX_COLOR,
    OP_IMAGE, /* the first operand is its index among the textures */
    OP_TRIPLANAR_IMAGE,
    OP_COMPONENT, /* `detail` is the axis */

    OP_NOISE,  /* at the point that the operands give; `detail` is its octaves */
    OP_RAMP,   /* the operands are a place from 0 to 1, its first ramp value, and their count */
    OP_RETURN, /* the operands are the texture's components */

    /* These mean what they do in the scene language. */
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_MODULO,
    OP_MIN,
    OP_MAX,
    OP_CLAMP,
    OP_LERP,
    OP_ABS,
    OP_FLOOR,
    OP_CEIL,
    OP_ROUND,
    OP_SQRT,
    OP_POW,
    OP_EXP,
    OP_LOG,
    OP_SIN,
    OP_COS,
    OP_TAN,
    OP_ASIN,
    OP_ACOS,
    OP_ATAN2,
    OP_LENGTH, /* of the vector that the operands give */
} Opcode;

typedef struct ALIGNED(16) {
    uint8_t opcode;
    uint8_t target;    /* a register */
    uint8_t registers; /* bit i is set if operand i is a register, and not a constant's bits */
    uint8_t detail;
    uint32_t operands[3];
} Instruction;

static_assert(sizeof(Instruction) == 16, "both compilers must agree");

/* The coordinates in which a program may vary along a surface. */
typedef enum { SPACE_UV, SPACE_OBJECT, SPACE_WORLD, SPACE_COUNT } TextureSpace;

typedef struct {
    uint32_t first_instruction;
    uint32_t length;
    uint32_t lookups;              /* a bit for each lookup's opcode that it has */
    float bump_steps[SPACE_COUNT]; /* for finite differences; infinite in a space that it ignores */
    uint32_t unused[2];
} TextureProgram;

DEVICE bool is_lookup(uint32_t opcode)
{
    return opcode < OP_COMPONENT;
}

DEVICE bool has_lookup(const TextureProgram *program, Opcode lookup)
{
    return program->lookups >> lookup & 1u;
}

DEVICE bool is_register(Instruction instruction, uint32_t operand)
{
    return instruction.registers >> operand & 1u;
}

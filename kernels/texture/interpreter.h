/* Runs a texture program. */
#pragma once

#include "kernels/scene.h"
#include "kernels/texture/lookup.h"
#include "kernels/texture/triplanar.h"

/* All that a program can depend on. Only what its lookups read has to be right. */
typedef struct {
    TextureContext context;
    Vec3 world_position;
    Vec3 world_normal;
    TriplanarFrame triplanar;
} TexturePoint;

DEVICE Vec3 run_lookup(const Texture *textures, Instruction instruction, const TexturePoint *point)
{
    switch (instruction.opcode) {
    case OP_UV:
        return vec3(point->context.uv.x, point->context.uv.y, 0.0f);
    case OP_OBJECT_POSITION:
        return point->context.position;
    case OP_WORLD_POSITION:
        return point->world_position;
    case OP_WORLD_NORMAL:
        return point->world_normal;
    case OP_VERTEX_COLOR:
        return point->context.color;
    case OP_IMAGE:
        return image_in_context(textures + instruction.operands[0], &point->context);
    default:
        return triplanar_image_at(textures + instruction.operands[0], point->context.position,
                                  &point->triplanar);
    }
}

/* There are at least two values. */
DEVICE float ramp_at(const float *values, uint32_t count, float place)
{
    float position = clampf(place, 0.0f, 1.0f) * (float)(count - 1);
    uint32_t before = min_word((uint32_t)position, count - 2);
    return lerpf(values[before], values[before + 1], position - (float)before);
}

/* The result has the divisor's sign. */
DEVICE float floored_modulo(float x, float divisor)
{
    float rest = fmodf(x, divisor);
    return rest != 0.0f && (rest < 0.0f) != (divisor < 0.0f) ? rest + divisor : rest;
}

DEVICE float run_arithmetic(uint32_t opcode, float a, float b, float c)
{
    switch (opcode) {
    case OP_ADD:
        return a + b;
    case OP_SUBTRACT:
        return a - b;
    case OP_MULTIPLY:
        return a * b;
    case OP_DIVIDE:
        return a / b;
    case OP_MODULO:
        return floored_modulo(a, b);
    case OP_MIN:
        return minf(a, b);
    case OP_MAX:
        return maxf(a, b);
    case OP_CLAMP:
        return clampf(a, b, c);
    case OP_LERP:
        return fmaf(c, b, (1.0f - c) * a);
    case OP_ABS:
        return fabsf(a);
    case OP_FLOOR:
        return floorf(a);
    case OP_CEIL:
        return ceilf(a);
    case OP_ROUND:
        return roundf(a);
    case OP_SQRT:
        return sqrtf(a);
    case OP_POW:
        return powf(a, b);
    case OP_EXP:
        return expf(a);
    case OP_LOG:
        return logf(a);
    case OP_SIN:
        return sinf(a);
    case OP_COS:
        return cosf(a);
    case OP_TAN:
        return tanf(a);
    case OP_ASIN:
        return asinf(a);
    case OP_ACOS:
        return acosf(a);
    case OP_ATAN2:
        return atan2f(a, b);
    default:
        return length_any(vec3(a, b, c));
    }
}

DEVICE float saturate_result(float x)
{
    return isnan(x) ? 0.0f : clampf(x, -MAX_PROGRAM_VALUE, MAX_PROGRAM_VALUE);
}

DEVICE float read_operand(const float *registers, Instruction instruction, uint32_t operand)
{
    uint32_t word = instruction.operands[operand];
    /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.UndefReturn): it was written before. */
    return is_register(instruction, operand) ? registers[word] : bits_float(word);
}

DEVICE_CALL Vec3 run_program_at(const SceneView *scene, uint32_t index, const TexturePoint *point)
{
    float registers[MAX_PROGRAM_REGISTERS];
    Vec3 looked_up = broadcast(0.0f);
    for (uint32_t i = scene->textures[index].program.first_instruction;; i++) {
        Instruction instruction = scene->instructions[i];
        if (is_lookup(instruction.opcode)) {
            looked_up = run_lookup(scene->textures, instruction, point);
            continue;
        }
        float a = read_operand(registers, instruction, 0);
        float b = read_operand(registers, instruction, 1);
        float c = read_operand(registers, instruction, 2);
        float result;
        switch (instruction.opcode) {
        case OP_RETURN:
            return vec3(a, b, c);
        case OP_COMPONENT:
            result = component(looked_up, instruction.detail);
            break;
        case OP_NOISE:
            result = fractal_noise(vec3(a, b, c), instruction.detail);
            break;
        case OP_RAMP:
            result =
                ramp_at(scene->ramp_values + instruction.operands[1], instruction.operands[2], a);
            break;
        default:
            result = run_arithmetic(instruction.opcode, a, b, c);
        }
        registers[instruction.target] = saturate_result(result);
    }
}

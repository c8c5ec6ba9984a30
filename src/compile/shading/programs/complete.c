#include "src/compile/shading/programs/complete.h"

static const Texture *image_of(const Scene *scene, Instruction instruction)
{
    bool has_image = instruction.opcode == OP_IMAGE || instruction.opcode == OP_TRIPLANAR_IMAGE;
    return has_image ? &scene->textures.items[instruction.operands[0]] : NULL;
}

/* Images and ramps count by their contents, and not by where they lie in this scene. */
static uint64_t hash_instruction(const Compiler *compiler, uint64_t hash, Instruction instruction)
{
    const Scene *scene = compiler->scene;
    uint32_t *operands = instruction.operands;
    if (image_of(scene, instruction)) {
        hash = hash_bytes(hash, &compiler->texture_keys.items[operands[0]], sizeof(uint64_t));
        operands[0] = 0;
    } else if (instruction.opcode == OP_RAMP) {
        hash =
            hash_bytes(hash, scene->ramp_values.items + operands[1], operands[2] * sizeof(float));
        operands[1] = 0;
    }
    return hash_bytes(hash, &instruction, sizeof instruction);
}

/* About how fast a value changes with the coordinates of each space. */
typedef struct {
    float by[SPACE_COUNT];
} Rates;

static Rates rates_of_lookup(Opcode opcode)
{
    return (Rates){{[SPACE_UV] = opcode == OP_UV ? 1.0f : 0.0f,
                    [SPACE_OBJECT] = opcode == OP_OBJECT_POSITION ? 1.0f : 0.0f,
                    [SPACE_WORLD] = opcode == OP_WORLD_POSITION ? 1.0f : 0.0f}};
}

/* Only constant factors count, which is how a scene sets a pattern's frequency. */
static float gain_of(Instruction instruction)
{
    float first = fabsf(bits_float(instruction.operands[0]));
    float second = fabsf(bits_float(instruction.operands[1]));
    if (instruction.opcode == OP_MULTIPLY && !is_register(instruction, 0)) {
        return first;
    }
    if (instruction.opcode == OP_MULTIPLY && !is_register(instruction, 1)) {
        return second;
    }
    bool has_divisor = instruction.opcode == OP_DIVIDE && !is_register(instruction, 1);
    return has_divisor && second > 0.0f ? 1.0f / second : 1.0f;
}

static Rates rates_of_result(Instruction instruction, const Rates *registers)
{
    Rates rates = {{0}};
    for (uint32_t i = 0; i < 3; i++) {
        for (int space = 0; is_register(instruction, i) && space < SPACE_COUNT; space++) {
            float rate = gain_of(instruction) * registers[instruction.operands[i]].by[space];
            rates.by[space] = fminf(fmaxf(rates.by[space], rate), MAX_PROGRAM_VALUE);
        }
    }
    return rates;
}

/* Shortens the steps, so that none changes a value with these rates by more than `change`. */
static void limit_steps(TextureProgram *program, Rates rates, float change)
{
    for (int space = 0; space < SPACE_COUNT; space++) {
        if (rates.by[space] > 0.0f) {
            program->bump_steps[space] =
                fminf(program->bump_steps[space], change / rates.by[space]);
        }
    }
}

static void limit_steps_by_image(TextureProgram *program, const Texture *image, Opcode lookup)
{
    Rates texels = {{0}};
    texels.by[lookup == OP_IMAGE ? SPACE_UV : SPACE_OBJECT] = fmaxf(
        fabsf(image->scale.x) * (float)image->width, fabsf(image->scale.y) * (float)image->height);
    limit_steps(program, texels, 0.5f);
}

/* As in bump_steps: half a texel, a small part of a noise's finest octave, and a small part of a
 * unit of any other value, such as a checker's square or a sine's radian. */
static void find_bump_steps(const Scene *scene, TextureProgram *program)
{
    const float longest_step = 1e-3f;
    Rates registers[MAX_PROGRAM_REGISTERS] = {{{0}}};
    Rates looked_up = {{0}};
    for (int space = 0; space < SPACE_COUNT; space++) {
        program->bump_steps[space] = INFINITY;
    }
    for (uint32_t i = 0; i + 1 < program->length; i++) {
        Instruction instruction = scene->instructions.items[program->first_instruction + i];
        if (image_of(scene, instruction)) {
            limit_steps_by_image(program, image_of(scene, instruction), instruction.opcode);
        }
        if (is_lookup(instruction.opcode)) {
            looked_up = rates_of_lookup(instruction.opcode);
            limit_steps(program, looked_up, longest_step);
        } else if (instruction.opcode == OP_NOISE) {
            limit_steps(program, rates_of_result(instruction, registers),
                        ldexpf(0.1f, -instruction.detail));
            registers[instruction.target] = (Rates){{0}};
        } else {
            registers[instruction.target] = instruction.opcode == OP_COMPONENT
                                                ? looked_up
                                                : rates_of_result(instruction, registers);
            limit_steps(program, registers[instruction.target], 0.02f);
        }
    }
}

uint64_t complete_program(const Compiler *compiler, Texture *texture)
{
    const Scene *scene = compiler->scene;
    TextureProgram *program = &texture->program;
    uint64_t hash = 0;
    for (uint32_t i = 0; i < program->length; i++) {
        Instruction instruction = scene->instructions.items[program->first_instruction + i];
        const Texture *image = image_of(scene, instruction);
        if (image &&
            (uint64_t)image->width * image->height > (uint64_t)texture->width * texture->height) {
            texture->width = image->width;
            texture->height = image->height;
        }
        hash = hash_instruction(compiler, hash, instruction);
    }
    find_bump_steps(scene, program);
    return hash;
}

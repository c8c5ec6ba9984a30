/* A texture program before it has registers, in static single assignment form: an operand names the
 * instruction that gives it. Asking twice for one value gives one instruction (value numbering). */
#pragma once

#include "kernels/texture/program.h"
#include "src/base/array.h"
#include "src/base/map.h"

/* A constant, or the result of an instruction. A zeroed one is the constant 0. */
typedef struct {
    bool is_result;
    uint32_t word; /* the instruction's index, or the constant's bits */
} Operand;

/* A texture's three components. */
typedef struct {
    Operand axes[3];
} Triple;

/* A zeroed one is empty. */
typedef struct {
    ARRAY(Instruction) instructions;
    Map index_by_instruction;
} ProgramDraft;

static inline Operand constant_operand(float number)
{
    return (Operand){false, float_bits(number)};
}

static inline Triple triple_of(Operand all)
{
    return (Triple){{all, all, all}};
}

Operand emit_detailed(ProgramDraft *draft, Opcode opcode, uint32_t detail, Triple operands);

/* Takes one to three operands. */
#define emit(draft, opcode, ...) emit_detailed(draft, opcode, 0, (Triple){{__VA_ARGS__}})

/* `texture` is for the lookups of images. */
Triple emit_lookup(ProgramDraft *draft, Opcode opcode, uint32_t texture);

/* Leaves only the instructions on which the last one depends, and gives each a register in place of
 * its index. Gives the number of registers; past MAX_PROGRAM_REGISTERS, the program is unusable. */
uint32_t allocate_registers(ProgramDraft *draft);

void program_draft_free(ProgramDraft *draft);

#include "src/compile/shading/programs/draft.h"

static bool is_constant(Operand operand, float number)
{
    return !operand.is_result && bits_float(operand.word) == number;
}

/* The operand that is the result already, or NULL. Properties' defaults lead to these. */
static const Operand *unchanged_operand(Opcode opcode, const Operand *operands)
{
    switch (opcode) {
    case OP_ADD:
    case OP_SUBTRACT:
        return is_constant(operands[1], 0.0f) ? &operands[0] : NULL;
    case OP_MULTIPLY:
    case OP_DIVIDE:
        return is_constant(operands[1], 1.0f) ? &operands[0] : NULL;
    case OP_LERP:
        return is_constant(operands[0], 0.0f) && is_constant(operands[1], 1.0f) ? &operands[2]
                                                                                : NULL;
    default:
        return NULL;
    }
}

Operand emit_detailed(ProgramDraft *draft, Opcode opcode, uint32_t detail, Triple operands)
{
    const Operand *unchanged = unchanged_operand(opcode, operands.axes);
    if (unchanged) {
        return *unchanged;
    }
    Instruction instruction = {.opcode = (uint8_t)opcode, .detail = (uint8_t)detail};
    for (int i = 0; i < 3; i++) {
        instruction.registers |= (uint8_t)(operands.axes[i].is_result << i);
        instruction.operands[i] = operands.axes[i].word;
    }
    uint32_t index = (uint32_t)draft->instructions.count;
    if (!map_find(&draft->index_by_instruction, &instruction, sizeof instruction, &index)) {
        array_push(&draft->instructions, instruction);
        map_put(&draft->index_by_instruction, &instruction, sizeof instruction, index);
    }
    return (Operand){true, index};
}

/* All three components are asked for at once, since the next lookup overwrites them. */
Triple emit_lookup(ProgramDraft *draft, Opcode opcode, uint32_t texture)
{
    Operand lookup = emit(draft, opcode, (Operand){false, texture});
    Triple value;
    for (uint32_t axis = 0; axis < 3; axis++) {
        value.axes[axis] = emit_detailed(draft, OP_COMPONENT, axis, (Triple){{lookup}});
    }
    return value;
}

/* For each instruction, the last one that reads it and is itself needed; 0 if there is none. */
static uint32_t *find_last_uses(const ProgramDraft *draft)
{
    uint32_t count = (uint32_t)draft->instructions.count;
    uint32_t *last_uses = allocate(count, sizeof *last_uses);
    last_uses[count - 1] = count;
    for (uint32_t i = count; i-- > 0;) {
        Instruction instruction = draft->instructions.items[i];
        for (uint32_t j = 0; last_uses[i] > 0 && j < 3; j++) {
            if (is_register(instruction, j) && last_uses[instruction.operands[j]] == 0) {
                last_uses[instruction.operands[j]] = i;
            }
        }
    }
    return last_uses;
}

/* Linear scan: a register is free from the last instruction that reads its value, which may put its
 * own result there. The lowest is taken, so a card's threads touch few lines of their cache. */
static uint32_t first_free_register(const uint32_t *busy_until, uint32_t now)
{
    uint32_t index = 0;
    while (index < MAX_PROGRAM_REGISTERS && busy_until[index] > now) {
        index++;
    }
    return index;
}

static Instruction with_registers(Instruction instruction, const uint8_t *targets)
{
    if (instruction.opcode == OP_COMPONENT) {
        /* Its operand only kept the lookup alive, and that has no register. */
        instruction.registers = 0;
        instruction.operands[0] = 0;
    }
    for (uint32_t i = 0; i < 3; i++) {
        if (is_register(instruction, i)) {
            instruction.operands[i] = targets[instruction.operands[i]];
        }
    }
    return instruction;
}

uint32_t allocate_registers(ProgramDraft *draft)
{
    uint32_t count = (uint32_t)draft->instructions.count;
    uint32_t *last_uses = find_last_uses(draft);
    uint8_t *targets = allocate(count, sizeof *targets);
    uint32_t busy_until[MAX_PROGRAM_REGISTERS + 1] = {0};
    uint32_t register_count = 0;
    draft->instructions.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (last_uses[i] == 0) {
            continue;
        }
        Instruction instruction = with_registers(draft->instructions.items[i], targets);
        if (!is_lookup(instruction.opcode) && instruction.opcode != OP_RETURN) {
            uint32_t target = first_free_register(busy_until, i);
            busy_until[target] = last_uses[i];
            register_count = target < register_count ? register_count : target + 1;
            instruction.target = targets[i] = (uint8_t)target;
        }
        draft->instructions.items[draft->instructions.count++] = instruction;
    }
    release(targets);
    release(last_uses);
    return register_count;
}

void program_draft_free(ProgramDraft *draft)
{
    array_free(&draft->instructions);
    map_free(&draft->index_by_instruction);
}

/* Each node becomes instructions for its three components. Those that come out alike, as a grey's
 * do, are merged by the draft, and those that nothing reads are dropped with its dead code. */
#include "src/compile/shading/programs/lower.h"

#include "src/compile/shading/programs/draft.h"
#include "src/compile/shading/textures.h"

/* The brightest that a colour can be. Its square, and the sum of many samples, are still finite. */
#define MAX_COLOR 1e18f

/* A draft this long is given up, before its dead code is known, to bound the work. */
enum { MAX_DRAFT_LENGTH = 10 * MAX_PROGRAM_LENGTH };

typedef struct {
    Compiler *compiler;
    ProgramDraft draft;
    ARRAY(Triple) values; /* of the nodes that have been lowered */
    Map value_by_use;
} Lowering;

typedef struct {
    const Node *node;
    size_t use;
} NodeInUse;

static Triple lower(Lowering *lowering, const Node *node, TextureUse use);

static Triple constant_triple(const double *numbers)
{
    return (Triple){{constant_operand((float)numbers[0]), constant_operand((float)numbers[1]),
                     constant_operand((float)numbers[2])}};
}

static Triple by_component(ProgramDraft *draft, Opcode opcode, Triple a, Triple b, Triple c)
{
    Triple result;
    for (int i = 0; i < 3; i++) {
        result.axes[i] = emit(draft, opcode, a.axes[i], b.axes[i], c.axes[i]);
    }
    return result;
}

static Triple scaled(ProgramDraft *draft, Triple value, double factor)
{
    return by_component(draft, OP_MULTIPLY, value, triple_of(constant_operand((float)factor)),
                        (Triple){0});
}

/* How the images in one of a node's inputs are read. What places or steers a pattern is data. An
 * opacity reads an image's alpha, but not where the expression tells its components apart. */
static TextureUse use_of_input(const Node *node, Property property, TextureUse use)
{
    if (property == PROP_OF || property == PROP_LOW || property == PROP_HIGH ||
        property == PROP_POSITION) {
        return USE_DATA;
    }
    bool reads_components = node_type(node) == NODE_MATH &&
                            reads_whole_vectors((Operation)node_choice(node, PROP_OPERATION));
    return use == USE_OPACITY && reads_components ? USE_DATA : use;
}

/* A property that is three numbers or a texture. */
static Triple lower_input(Lowering *lowering, const Node *node, Property property, TextureUse use)
{
    const Node *input = node_node(node, property);
    return input ? lower(lowering, input, use_of_input(node, property, use))
                 : constant_triple(node_numbers(node, property));
}

static Operand lower_number(Lowering *lowering, const Node *node, Property property, TextureUse use)
{
    return node_node(node, property) ? lower_input(lowering, node, property, use).axes[0]
                                     : constant_operand((float)node_number(node, property));
}

static Operand dot_of(ProgramDraft *draft, Triple a, Triple b)
{
    Triple products = by_component(draft, OP_MULTIPLY, a, b, (Triple){0});
    Operand sum = emit(draft, OP_ADD, products.axes[0], products.axes[1]);
    return emit(draft, OP_ADD, sum, products.axes[2]);
}

static Triple cross_of(ProgramDraft *draft, Triple a, Triple b)
{
    Triple result;
    for (int i = 0; i < 3; i++) {
        Operand ahead = emit(draft, OP_MULTIPLY, a.axes[(i + 1) % 3], b.axes[(i + 2) % 3]);
        Operand behind = emit(draft, OP_MULTIPLY, a.axes[(i + 2) % 3], b.axes[(i + 1) % 3]);
        result.axes[i] = emit(draft, OP_SUBTRACT, ahead, behind);
    }
    return result;
}

static Triple length_of(ProgramDraft *draft, Triple vector)
{
    return triple_of(emit_detailed(draft, OP_LENGTH, 0, vector));
}

static Triple apply_operation(ProgramDraft *draft, Operation operation, Triple a, Triple b,
                              Triple c)
{
#define SAME(name) [OPERATION_##name] = OP_##name
    static const Opcode opcodes[OPERATION_COUNT] = {
        SAME(ADD),   SAME(SUBTRACT), SAME(MULTIPLY), SAME(DIVIDE), SAME(MODULO), SAME(MIN),
        SAME(MAX),   SAME(CLAMP),    SAME(LERP),     SAME(ABS),    SAME(FLOOR),  SAME(CEIL),
        SAME(ROUND), SAME(SQRT),     SAME(POW),      SAME(EXP),    SAME(LOG),    SAME(SIN),
        SAME(COS),   SAME(TAN),      SAME(ASIN),     SAME(ACOS),   SAME(ATAN2)};
    switch (operation) {
    case OPERATION_ATAN:
        return by_component(draft, OP_ATAN2, a, triple_of(constant_operand(1.0f)), c);
    case OPERATION_RADIANS:
        return scaled(draft, a, M_PI / 180);
    case OPERATION_DEGREES:
        return scaled(draft, a, 180 / M_PI);
    case OPERATION_VECTOR:
        return (Triple){{a.axes[0], b.axes[0], c.axes[0]}};
    case OPERATION_X:
    case OPERATION_Y:
    case OPERATION_Z:
        return triple_of(a.axes[operation - OPERATION_X]);
    case OPERATION_DOT:
        return triple_of(dot_of(draft, a, b));
    case OPERATION_LENGTH:
        return length_of(draft, a);
    case OPERATION_CROSS:
        return cross_of(draft, a, b);
    case OPERATION_NORMALIZE:
        return by_component(draft, OP_DIVIDE, a, length_of(draft, a), c);
    default:
        return by_component(draft, opcodes[operation], a, b, c);
    }
}

static Triple lower_math(Lowering *lowering, const Node *node, TextureUse use)
{
    Triple a = lower_input(lowering, node, PROP_A, use);
    Triple b = lower_input(lowering, node, PROP_B, use);
    Triple c = lower_input(lowering, node, PROP_C, use);
    return apply_operation(&lowering->draft, (Operation)node_choice(node, PROP_OPERATION), a, b, c);
}

static Operand checker_blend(ProgramDraft *draft, const Node *node)
{
    Triple uv = emit_lookup(draft, OP_UV, 0);
    Operand squares[2];
    for (int i = 0; i < 2; i++) {
        Operand factor = constant_operand((float)node_numbers(node, PROP_SCALE)[i]);
        squares[i] = emit(draft, OP_FLOOR, emit(draft, OP_MULTIPLY, uv.axes[i], factor));
    }
    Operand sum = emit(draft, OP_ADD, squares[0], squares[1]);
    return emit(draft, OP_MODULO, sum, constant_operand(2.0f));
}

static Operand noise_blend(Lowering *lowering, const Node *node, TextureUse use)
{
    ProgramDraft *draft = &lowering->draft;
    Triple point = node_is_set(node, PROP_POSITION)
                       ? lower_input(lowering, node, PROP_POSITION, use)
                       : emit_lookup(draft, OP_OBJECT_POSITION, 0);
    point = scaled(draft, point, node_number(node, PROP_SCALE));
    return emit_detailed(draft, OP_NOISE, (uint32_t)node_integer(node, PROP_OCTAVES), point);
}

static Triple lower_pattern(Lowering *lowering, const Node *node, TextureUse use)
{
    Triple a = lower_input(lowering, node, PROP_A, use);
    Triple b = lower_input(lowering, node, PROP_B, use);
    Operand blend = node_type(node) == NODE_NOISE ? noise_blend(lowering, node, use)
                                                  : checker_blend(&lowering->draft, node);
    return by_component(&lowering->draft, OP_LERP, a, b, triple_of(blend));
}

/* Gives the index of the first. Many materials may share a long colour map, so it is stored once.
 */
static uint32_t add_ramp_values(Compiler *compiler, VectorList colors, int axis)
{
    Scene *scene = compiler->scene;
    uint32_t first = (uint32_t)scene->ramp_values.count;
    float *values = array_extend(&scene->ramp_values, colors.count);
    for (size_t i = 0; i < colors.count; i++) {
        values[i] = (float)colors.numbers[3 * i + axis];
    }
    if (map_find(&compiler->ramp_by_values, values, colors.count * sizeof *values, &first)) {
        scene->ramp_values.count -= colors.count;
    } else {
        map_put(&compiler->ramp_by_values, values, colors.count * sizeof *values, first);
    }
    return first;
}

static Triple ramp_of_constants(Lowering *lowering, VectorList colors, Operand place)
{
    static const double black_to_white[] = {0, 0, 0, 1, 1, 1};
    colors = colors.count > 0 ? colors : (VectorList){black_to_white, 2};
    if (colors.count == 1) {
        return constant_triple(colors.numbers);
    }
    Triple result;
    for (int axis = 0; axis < 3; axis++) {
        Operand first = {false, add_ramp_values(lowering->compiler, colors, axis)};
        Operand count = {false, (uint32_t)colors.count};
        result.axes[axis] = emit(&lowering->draft, OP_RAMP, place, first, count);
    }
    return result;
}

/* Each colour is blended over those before it, across the span that leads up to it. */
static Triple ramp_of_textures(Lowering *lowering, NodeList colors, Operand place, TextureUse use)
{
    ProgramDraft *draft = &lowering->draft;
    Operand position = emit(draft, OP_MULTIPLY, place, constant_operand((float)(colors.count - 1)));
    Triple result = lower(lowering, colors.items[0], use);
    for (size_t i = 1; i < colors.count && draft->instructions.count <= MAX_DRAFT_LENGTH; i++) {
        Triple color = lower(lowering, colors.items[i], use);
        Operand past = emit(draft, OP_SUBTRACT, position, constant_operand((float)(i - 1)));
        Operand blend = emit(draft, OP_CLAMP, past, constant_operand(0.0f), constant_operand(1.0f));
        result = by_component(draft, OP_LERP, result, color, triple_of(blend));
    }
    return result;
}

static Triple lower_ramp(Lowering *lowering, const Node *node, TextureUse use)
{
    ProgramDraft *draft = &lowering->draft;
    Operand input = lower_number(lowering, node, PROP_OF, use);
    Operand low = lower_number(lowering, node, PROP_LOW, use);
    Operand high = lower_number(lowering, node, PROP_HIGH, use);
    Operand span = low.is_result || high.is_result
                       ? emit(draft, OP_SUBTRACT, high, low)
                       : constant_operand(bits_float(high.word) - bits_float(low.word));
    Operand place = emit(draft, OP_DIVIDE, emit(draft, OP_SUBTRACT, input, low), span);
    NodeList textures = node_nodes(node, PROP_COLORS);
    return textures.count > 0 ? ramp_of_textures(lowering, textures, place, use)
                              : ramp_of_constants(lowering, node_vectors(node, PROP_COLORS), place);
}

static Triple lower_image(Lowering *lowering, const Node *node, TextureUse use)
{
    Opcode opcode = is_triplanar(node) ? OP_TRIPLANAR_IMAGE : OP_IMAGE;
    Triple value =
        emit_lookup(&lowering->draft, opcode, image_of_node(lowering->compiler, node, use));
    return node_is_set(node, PROP_CHANNEL) && use != USE_NORMALS ? triple_of(value.axes[0]) : value;
}

static Triple lower_by_type(Lowering *lowering, const Node *node, TextureUse use)
{
    static const Opcode spaces[] = {[CHOICE_SPACE_UV] = OP_UV,
                                    [CHOICE_SPACE_OBJECT] = OP_OBJECT_POSITION,
                                    [CHOICE_SPACE_WORLD] = OP_WORLD_POSITION,
                                    [CHOICE_SPACE_NORMAL] = OP_WORLD_NORMAL};
    switch (node_type(node)) {
    case NODE_IMAGE:
        return lower_image(lowering, node, use);
    case NODE_VERTEX_COLOR:
        return emit_lookup(&lowering->draft, OP_VERTEX_COLOR, 0);
    case NODE_COORDINATE:
        return emit_lookup(&lowering->draft, spaces[node_choice(node, PROP_SPACE)], 0);
    case NODE_RAMP:
        return lower_ramp(lowering, node, use);
    case NODE_MATH:
        return lower_math(lowering, node, use);
    default:
        return lower_pattern(lowering, node, use);
    }
}

/* The deepest input goes first, so that the others do not wait in registers all through it. Sethi
 * and Ullman, "The Generation of Optimal Code for Arithmetic Expressions", 1970. */
static Triple lower(Lowering *lowering, const Node *node, TextureUse use)
{
    NodeInUse key = {node, use};
    uint32_t index = 0;
    if (lowering->draft.instructions.count > MAX_DRAFT_LENGTH) {
        return (Triple){0};
    }
    if (map_find(&lowering->value_by_use, &key, sizeof key, &index)) {
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the map holds only their indices. */
        return lowering->values.items[index];
    }
    Property property = PROP_NONE;
    const Node *deepest = node_deepest_part(node, &property);
    if (deepest) {
        lower(lowering, deepest, use_of_input(node, property, use));
    }
    Triple value = lower_by_type(lowering, node, use);
    map_put(&lowering->value_by_use, &key, sizeof key, (uint32_t)lowering->values.count);
    array_push(&lowering->values, value);
    return value;
}

/* A material clamps what it reads, but lights take a colour as it is. Where one number is wanted,
 * the other components are never worked out. */
static Triple result_for(ProgramDraft *draft, Triple value, TextureUse use)
{
    if (use == USE_COLOR || use == USE_SKY) {
        return by_component(draft, OP_CLAMP, value, triple_of(constant_operand(0.0f)),
                            triple_of(constant_operand(MAX_COLOR)));
    }
    return use == USE_OPACITY || use == USE_BUMP ? triple_of(value.axes[0]) : value;
}

static bool finish_draft(Compiler *compiler, const Node *node, ProgramDraft *draft)
{
    bool was_given_up = draft->instructions.count > MAX_DRAFT_LENGTH;
    uint32_t register_count = allocate_registers(draft);
    if (was_given_up || draft->instructions.count > MAX_PROGRAM_LENGTH) {
        return fail_at(compiler, node, "this texture is past the limit of %d operations",
                       MAX_PROGRAM_LENGTH);
    }
    return register_count <= MAX_PROGRAM_REGISTERS ||
           fail_at(compiler, node,
                   "this texture is past the limit of %d numbers held at once; use fewer of its "
                   "parts in more than one place",
                   MAX_PROGRAM_REGISTERS);
}

static Texture add_instructions(Compiler *compiler, const ProgramDraft *draft)
{
    Scene *scene = compiler->scene;
    Texture texture = {.kind = TEXTURE_PROGRAM,
                       .program = {.first_instruction = (uint32_t)scene->instructions.count,
                                   .length = (uint32_t)draft->instructions.count}};
    for (size_t i = 0; i < draft->instructions.count; i++) {
        Instruction instruction = draft->instructions.items[i];
        texture.program.lookups |= is_lookup(instruction.opcode) ? 1u << instruction.opcode : 0;
        uint32_t set =
            instruction.opcode == OP_IMAGE ? uv_set_of(compiler, instruction.operands[0]) : 0;
        texture.uv_set = set > texture.uv_set ? (uint16_t)set : texture.uv_set;
        array_push(&scene->instructions, instruction);
    }
    return texture;
}

Texture compile_program(Compiler *compiler, const Node *node, TextureUse use)
{
    Lowering lowering = {.compiler = compiler};
    ProgramDraft *draft = &lowering.draft;
    emit_detailed(draft, OP_RETURN, 0, result_for(draft, lower(&lowering, node, use), use));
    compiler->has_failed |= !finish_draft(compiler, node, draft);
    Texture texture = add_instructions(compiler, draft);
    program_draft_free(draft);
    array_free(&lowering.values);
    map_free(&lowering.value_by_use);
    return texture;
}

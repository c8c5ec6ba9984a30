/* Arithmetic on textures, which makes `math` nodes. */
#pragma once

#include "src/description/builder/builder.h"
#include "src/description/operations.h"

static inline bool is_texture(Value value)
{
    return value.kind == VALUE_NODE && node_class(value.node) == CLASS_TEXTURE;
}

/* Whether it is a texture, or a list with one among its own items. */
bool has_texture(Value value);

/* Whether it is a list of three numbers or textures, with at least one texture. Where a texture is
 * wanted, that stands for OPERATION_VECTOR of its items. */
bool is_texture_vector(Value value);

/* Each operand is a number, a texture, or a list of three of those. */
const Node *builder_apply(Builder *builder, Operation operation, const Value *operands, Span span);

/* OPERATION_COUNT if there is none. */
Operation find_operation(const char *name);

/* Whether a texture's three components are alike everywhere, given that flag of its parts. */
bool is_scalar_texture(const Node *node);

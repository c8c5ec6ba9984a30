/* Mattes by name, as version 1.2 of the Cryptomatte specification encodes them. */
#pragma once

#include "kernels/film/matte.h"
#include "src/film/attributes.h"

#define OBJECT_MATTE_NAME "CryptoObject"
#define MATERIAL_MATTE_NAME "CryptoMaterial"

/* The bits of the float that stands for a name. They are never 0. */
uint32_t matte_id(const char *name);

/* Adds the attributes that describe one kind of matte, with the manifest of these names. */
void matte_describe(FilmAttributes *attributes, int kind, const char *const *names, size_t count);

/* The parameters of principled's lobes, each declared once. From its row follow a parameter's
 * property and description, its fields in MeshMaterial, Material and Bsdf, and its lookup.
 *
 * X(ID, name, type, the ID that turns it on, default, least, greatest, description)
 *
 * The type is a Number or a Color; Lengths, which are a colour whose images hold plain data; or an
 * Index, which cannot be a texture. A parameter is not read while the one that turns it on is 0.
 * Images are read in the rows' order, on which stored fingerprints depend, so add rows last. */
#pragma once

#include <float.h>

/* clang-format off */
#define LOBE_PARAMETERS(X)                                                                        \
    X(TRANSMISSION, transmission, Number, TRANSMISSION, 0, 0, 1,                                  \
      "how much of what is not metal is glass")                                                   \
    X(SPECULAR, specular, Number, SPECULAR, 1, 0, 1,                                              \
      "scales the reflection of what is not metal")                                               \
    X(SPECULAR_COLOR, specular_color, Color, SPECULAR_COLOR, 1, 0, FLT_MAX,                       \
      "multiplies that reflection when it is seen head on")                                       \
    X(CLEARCOAT, clearcoat, Number, CLEARCOAT, 0, 0, 1,                                           \
      "how much of it is varnished")                                                              \
    X(CLEARCOAT_ROUGHNESS, clearcoat_roughness, Number, CLEARCOAT, 0, 0, 1,                       \
      "of the varnish")                                                                           \
    X(SHEEN, sheen, Color, SHEEN, 0, 0, 1,                                                        \
      "the colour of a layer of fibres, as on velvet")                                            \
    X(SHEEN_ROUGHNESS, sheen_roughness, Number, SHEEN, 0.5, 0, 1,                                 \
      "spreads the sheen inward from the rim")                                                    \
    ANISOTROPY_PARAMETERS(X)                                                                      \
    X(IRIDESCENCE, iridescence, Number, IRIDESCENCE, 0, 0, 1,                                     \
      "how much of it has a thin film, as of oil or soap")                                        \
    X(IRIDESCENCE_IOR, iridescence_ior, Index, IRIDESCENCE, 1.3, 0.25, 4,                         \
      "the thin film's index")                                                                    \
    X(IRIDESCENCE_THICKNESS, iridescence_thickness, Number, IRIDESCENCE, 400, 0, FLT_MAX,         \
      "the thin film's thickness, in nanometres")                                                 \
    X(DIFFUSE_TRANSMISSION, diffuse_transmission, Number, DIFFUSE_TRANSMISSION, 0, 0, 1,          \
      "how much of the diffuse base passes light on, as a leaf does")                             \
    X(DIFFUSE_TRANSMISSION_COLOR, diffuse_transmission_color, Color, DIFFUSE_TRANSMISSION, 1, 0, 1, \
      "multiplies the light that the diffuse base passes on")                                     \
    DISPERSION_PARAMETERS(X)                                                                      \
    X(SUBSURFACE, subsurface, Number, SUBSURFACE, 0, 0, 1,                                        \
      "how much of the diffuse base scatters inside the shape, as wax does")                      \
    X(SUBSURFACE_RADIUS, subsurface_radius, Lengths, SUBSURFACE, 0.01, 0, FLT_MAX,                \
      "the mean free path inside the shape, for each colour")

/* Metal takes these too. */
#define ANISOTROPY_PARAMETERS(X)                                                                  \
    X(ANISOTROPY, anisotropy, Number, ANISOTROPY, 0, 0, 1,                                        \
      "stretches highlights along u, as on brushed metal")                                        \
    X(ANISOTROPY_ROTATION, anisotropy_rotation, Number, ANISOTROPY, 0, -FLT_MAX, FLT_MAX,         \
      "turns that stretch from u toward v, in degrees")

/* Glass takes this too. */
#define DISPERSION_PARAMETERS(X)                                                                  \
    X(DISPERSION, dispersion, Number, DISPERSION, 0, 0, FLT_MAX,                                  \
      "parts the colours that a solid refracts: 20 over its Abbe number")
/* clang-format on */

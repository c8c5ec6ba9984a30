/* Fits portals to rays that have reached the sky. */
#pragma once

#include "src/compile/scene.h"

enum { MAX_PORTALS = 32, MAX_PORTAL_PLANES = 24 };

typedef struct {
    Vec3 origin;
    Vec3 direction;
} EscapedRay;

typedef ARRAY(EscapedRay) EscapedRays;

/* A plane in which there may be openings. Rays leave through it along z, and the openings' edges
 * are likely to run along x and y. */
typedef struct {
    Vec3 point;
    Basis axes;
} PortalPlane;

typedef struct {
    PortalPlane items[MAX_PORTAL_PLANES];
    uint32_t count;
} PortalPlanes;

/* Gives how many there are. */
uint32_t fit_portals(const EscapedRays *rays, const PortalPlanes *planes,
                     Portal portals[MAX_PORTALS]);

/* An escaped ray is turned aside by ever larger angles, until it is blocked near the opening's rim.
 * That hit votes for the plane of its surface, which is right for a window in a wall. It also votes
 * for a plane across the ray, which is right for the top of a courtyard. */
#include "src/render/light_guide/portal_planes.h"

enum { TURNED_RAYS = 128, SIDES = 3, ANGLES = 7, MAX_BALLOTS = 256, COMMON_NORMALS = 6 };

/* Normals within this cosine count as the same. */
#define SAME_COSINE 0.995f

typedef struct {
    Vec3 point;
    Vec3 normal;
    uint32_t votes;
} Ballot;

typedef struct {
    Ballot items[MAX_BALLOTS];
    uint32_t count;
} Ballots;

/* A plane within `tolerance` of an earlier one votes for that. */
static void vote(Ballots *ballots, Vec3 point, Vec3 normal, float tolerance)
{
    for (uint32_t i = 0; i < ballots->count; i++) {
        Ballot *ballot = &ballots->items[i];
        if (dot(ballot->normal, normal) > SAME_COSINE &&
            fabsf(dot(sub(point, ballot->point), ballot->normal)) <= tolerance) {
            ballot->votes++;
            return;
        }
    }
    if (ballots->count < MAX_BALLOTS) {
        ballots->items[ballots->count++] = (Ballot){point, normal, 1};
    }
}

/* Moves the winners to the front, in order, and drops the others. */
static void keep_winners(Ballots *ballots, uint32_t most)
{
    uint32_t kept = min_word(ballots->count, most);
    for (uint32_t place = 0; place < kept; place++) {
        uint32_t best = place;
        for (uint32_t i = place + 1; i < ballots->count; i++) {
            best = ballots->items[i].votes > ballots->items[best].votes ? i : best;
        }
        Ballot winner = ballots->items[best];
        ballots->items[best] = ballots->items[place];
        ballots->items[place] = winner;
    }
    ballots->count = kept;
}

static void find_common_normals(const SurveyPoints *points, Ballots *normals)
{
    for (size_t i = 0; i < points->count; i += points->count / MAX_BALLOTS + 1) {
        if (has_normal(points->items[i].context)) {
            vote(normals, broadcast(0.0f), points->items[i].context.normal, 0.0f);
        }
    }
    keep_winners(normals, COMMON_NORMALS);
}

/* The common normal that is nearest to a direction, or else that direction. */
static Vec3 normal_across(const Ballots *normals, Vec3 direction)
{
    for (uint32_t i = 0; i < normals->count; i++) {
        if (fabsf(dot(normals->items[i].normal, direction)) > 0.7f) {
            return facing(normals->items[i].normal, direction);
        }
    }
    return direction;
}

/* An opening's edges mostly run along the floor or a wall. */
static Basis axes_of_plane(const Ballots *normals, Vec3 normal)
{
    for (uint32_t i = 0; i < normals->count; i++) {
        Vec3 edge = cross(normals->items[i].normal, normal);
        if (length(edge) > 0.5f) {
            Vec3 across = normalize(edge);
            return (Basis){across, cross(normal, across), normal};
        }
    }
    return basis_from_normal(normal);
}

/* By 1 degree, 2, 4 and so on. Each fan of angles goes its own way. */
static Vec3 turned(Vec3 direction, uint32_t fan, uint32_t step)
{
    float angle = (float)(1u << step) * (PI / 180.0f);
    Vec2 side = sample_circle(unit_float(fan * 0x9E3779B9u));
    return from_local(basis_from_normal(direction),
                      vec3(side.x * sinf(angle), side.y * sinf(angle), cosf(angle)));
}

static const EscapedRay *ray_of_fan(const EscapedRays *rays, uint32_t fan, uint32_t fans)
{
    return &rays->items[(size_t)fan * rays->count / fans];
}

static void vote_for_rim(Ballots *planes, const Ballots *normals, const EscapedRay *ray,
                         LightSampleContext rim)
{
    float tolerance = 0.01f * length(sub(rim.position, ray->origin));
    Vec3 own = facing(rim.normal, ray->direction);
    Vec3 across = normal_across(normals, ray->direction);
    if (dot(own, sub(rim.position, ray->origin)) > tolerance) {
        vote(planes, rim.position, own, tolerance);
    }
    if (dot(own, ray->direction) < 0.5f) {
        vote(planes, rim.position, across, 3.0f * tolerance);
    }
}

PortalPlanes find_portal_planes(const Surveyor *surveyor, const SurveyPoints *points,
                                const EscapedRays *rays, EscapedRays *strays)
{
    uint32_t fans = SIDES * TURNED_RAYS;
    SurveyPoints probes = {0};
    for (uint32_t i = 0; i < fans * ANGLES; i++) {
        const EscapedRay *ray = ray_of_fan(rays, i / ANGLES, fans);
        array_push(
            &probes,
            (SurveyPoint){{ray->origin, turned(ray->direction, i / ANGLES, i % ANGLES), 0}, 1});
    }
    float *results = trace_probes(surveyor, NULL, PROBE_RAYS, &probes, fans * ANGLES);
    Ballots normals = {0};
    Ballots ballots = {0};
    find_common_normals(points, &normals);
    for (uint32_t fan = 0; fan < fans; fan++) {
        for (uint32_t i = fan * ANGLES; i < (fan + 1) * ANGLES; i++) {
            LightSampleContext found = probes.items[i].context;
            if (results[i] < 0.0f) {
                vote_for_rim(&ballots, &normals, ray_of_fan(rays, fan, fans), found);
                break;
            }
            array_push(strays, (EscapedRay){found.position, found.normal});
        }
    }
    keep_winners(&ballots, MAX_PORTAL_PLANES);
    PortalPlanes planes = {.count = ballots.count};
    for (uint32_t i = 0; i < ballots.count; i++) {
        planes.items[i] =
            (PortalPlane){ballots.items[i].point, axes_of_plane(&normals, ballots.items[i].normal)};
    }
    release(results);
    array_free(&probes);
    return planes;
}

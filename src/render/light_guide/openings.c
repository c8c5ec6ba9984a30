/* Rays are sent out at random from the cells that see little sky, and portals are fitted to those
 * that escape. Every cell's rays pass the same few openings, so a few hundred are enough. */
#include "src/render/light_guide/openings.h"

#include "kernels/light/portal.h"
#include "src/render/light_guide/portal_planes.h"

/* The escaped rays that a good fit takes, and the most probes for each path of the survey. */
enum { WANTED_RAYS = 1536, PROBES_PER_PATH = 128 };

/* A cell that sees more of the sky than this gains little from portals. */
#define OPEN_SHARE 0.25

/* The points of the cells that see little sky. */
typedef struct {
    SurveyPoints points;
    ARRAY(GuideCell) cells; /* of those points */
    uint32_t dark_points;   /* in cells whose first probes were all blocked */
    uint32_t escapes;       /* of the first probes, which were FIRST_PROBES from each point */
} Interior;

enum { FIRST_PROBES = 2 };

static Interior find_interior(const Surveyor *surveyor, const CellTree *tree)
{
    SurveyPoints points = tree->points;
    float *results = trace_probes(surveyor, NULL, PROBE_HEMISPHERE, &points,
                                  FIRST_PROBES * (uint32_t)points.count);
    Interior interior = {0};
    for (size_t i = 0; i < tree->cells.count; i++) {
        GuideCell cell = tree->cells.items[i];
        uint32_t escapes = 0;
        for (uint32_t j = 0; j < FIRST_PROBES * cell.point_count; j++) {
            escapes +=
                results[j % FIRST_PROBES * points.count + cell.first_point + j / FIRST_PROBES] >
                0.0f;
        }
        if (escapes < OPEN_SHARE * FIRST_PROBES * cell.point_count) {
            array_push(&interior.cells,
                       (GuideCell){(uint32_t)interior.points.count, cell.point_count});
            memcpy(array_extend(&interior.points, cell.point_count),
                   points.items + cell.first_point, cell.point_count * sizeof(SurveyPoint));
            interior.escapes += escapes;
            interior.dark_points += escapes == 0 ? cell.point_count : 0;
        }
    }
    release(results);
    return interior;
}

/* From each point. Where many cells are dark, the others say nothing of how many it takes. */
static uint32_t probes_needed(const Surveyor *surveyor, const Interior *interior)
{
    uint32_t points = (uint32_t)interior->points.count;
    uint32_t most = PROBES_PER_PATH * surveyor->paths / points + 1;
    if (interior->dark_points > points / 4) {
        return most;
    }
    return min_word(FIRST_PROBES * WANTED_RAYS / interior->escapes + 1, most);
}

/* Noise is judged relative to the light, so a bright cell gives no more than its share of rays. */
static EscapedRays find_escapes(const Surveyor *surveyor, Interior *interior)
{
    Survey survey = {.points = interior->points.items,
                     .point_count = (uint32_t)interior->points.count};
    uint32_t rounds = probes_needed(surveyor, interior);
    float *results = trace_probes(surveyor, NULL, PROBE_HEMISPHERE, &interior->points,
                                  rounds * survey.point_count);
    EscapedRays rays = {0};
    for (size_t i = 0; i < interior->cells.count; i++) {
        GuideCell cell = interior->cells.items[i];
        size_t end = rays.count + 1 + (size_t)WANTED_RAYS * cell.point_count / survey.point_count;
        for (uint32_t round = 0; round < rounds && rays.count < end; round++) {
            for (uint32_t j = 0; j < cell.point_count && rays.count < end; j++) {
                uint32_t probe = round * survey.point_count + cell.first_point + j;
                if (results[probe] > 0.0f) {
                    array_push(&rays,
                               (EscapedRay){survey.points[cell.first_point + j].context.position,
                                            hemisphere_probe(&survey, surveyor->seed, probe)});
                }
            }
        }
    }
    release(results);
    return rays;
}

/* Finds more rays, by aiming at the portals and around them. */
static void add_aimed_rays(const Surveyor *surveyor, const SurveyPoints *points,
                           const Portal *portals, uint32_t portal_count, EscapedRays *rays)
{
    const float growth = 1.5f;
    SurveyPoints probes = {0};
    for (uint32_t i = 0; i < 4 * WANTED_RAYS; i++) {
        Portal target = portals[i % portal_count];
        target.half_width *= growth;
        target.half_length *= growth;
        LightSampleContext from = points->items[hash_word(i) % points->count].context;
        Sampler sampler = sampler_for(surveyor->seed, i % portal_count, i / portal_count);
        Vec3 direction = portal_sample(&target, from.position, sample_pair(sampler, 0));
        if (dot(direction, from.normal) >= 0.0f) {
            array_push(&probes, (SurveyPoint){{from.position, direction, 0}, 1});
        }
    }
    if (probes.count == 0) {
        return;
    }
    float *results = trace_probes(surveyor, NULL, PROBE_RAYS, &probes, (uint32_t)probes.count);
    for (size_t i = 0; i < probes.count && rays->count < WANTED_RAYS; i++) {
        LightSampleContext probe = probes.items[i].context;
        if (results[i] > 0.0f) {
            array_push(rays, (EscapedRay){probe.position, probe.normal});
        }
    }
    release(results);
    array_free(&probes);
}

/* A small opening is hit by too few random rays to outline it, so rays near those are added. */
static uint32_t cover_escapes(const Surveyor *surveyor, const SurveyPoints *points,
                              EscapedRays *rays, Portal portals[MAX_PORTALS])
{
    size_t found = rays->count;
    EscapedRays strays = {0};
    PortalPlanes planes = find_portal_planes(surveyor, points, rays, &strays);
    for (size_t i = 0; found < WANTED_RAYS / 8 && i < strays.count; i++) {
        array_push(rays, strays.items[i]);
    }
    array_free(&strays);
    uint32_t count = fit_portals(rays, &planes, portals);
    if (count > 0 && found < WANTED_RAYS / 2) {
        rays->count = found;
        add_aimed_rays(surveyor, points, portals, count, rays);
        count = fit_portals(rays, &planes, portals);
    }
    return count;
}

uint32_t find_openings(const Surveyor *surveyor, const CellTree *tree, Portal portals[MAX_PORTALS])
{
    Interior interior = find_interior(surveyor, tree);
    EscapedRays rays = {0};
    if (interior.points.count > tree->points.count / 4) {
        rays = find_escapes(surveyor, &interior);
    }
    uint32_t count = rays.count > 0 ? cover_escapes(surveyor, &interior.points, &rays, portals) : 0;
    array_free(&rays);
    array_free(&interior.points);
    array_free(&interior.cells);
    return count;
}

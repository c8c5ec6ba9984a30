/* A fit by maximum likelihood. The points at which the rays cross each plane are split into tight
 * rectangles, as a BVH is built. Then the rectangles that make the rays' directions most likely are
 * chosen one by one. A plane that holds no opening gives only loose ones, which lose. */
#include "src/render/light_guide/portal_fit.h"

#include "kernels/light/portal.h"
#include "src/base/runtime.h"

enum { BINS = 32, MIN_CROSSINGS = 4, MAX_DEPTH = 16 };

/* The logarithm of the density per solid angle that a portal must beat. It is below that of BSDF
 * sampling, since a cell shares its samples only among the portals that it sees. */
#define BASE_LOG_DENSITY (-2.5f)

typedef struct {
    Vec2 place;
    float log_jacobian; /* from a density per area to one per solid angle */
    uint32_t ray;
} Crossing;

/* Some crossings of one plane, and their bounds. */
typedef struct {
    Vec2 low;
    Vec2 high;
    uint32_t count;
} Rectangle;

typedef struct {
    Rectangle bounds;
    const Crossing *crossings;
    const PortalPlane *plane;
    float log_density; /* per area */
} Candidate;

typedef struct {
    const PortalPlane *plane;
    const EscapedRays *rays;
    ARRAY(Crossing) crossings;
    ARRAY(Candidate) candidates;
} PlaneFit;

static const Rectangle EMPTY = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}, 0};

static Rectangle merged(Rectangle a, Rectangle b)
{
    return (Rectangle){{minf(a.low.x, b.low.x), minf(a.low.y, b.low.y)},
                       {maxf(a.high.x, b.high.x), maxf(a.high.y, b.high.y)},
                       a.count + b.count};
}

static Rectangle with_crossing(Rectangle rectangle, const Crossing *crossing)
{
    return merged(rectangle, (Rectangle){crossing->place, crossing->place, 1});
}

/* The bounds of a few points fall short of the opening. What a portal leaves out is as noisy as the
 * whole was, so it is grown by several times the likely gap. */
static Vec2 padded_size(Rectangle rectangle)
{
    float count = (float)rectangle.count;
    float factor = 1.02f + 1.5f / sqrtf(count) + 4.0f / count;
    return vec2((rectangle.high.x - rectangle.low.x) * factor,
                (rectangle.high.y - rectangle.low.y) * factor);
}

/* Of the crossings, up to a constant, if each were uniform over a rectangle of at least this size.
 */
static float log_likelihood(Rectangle rectangle, Vec2 least)
{
    Vec2 size = padded_size(rectangle);
    float count = (float)rectangle.count;
    return count * logf(count / (maxf(size.x, least.x) * maxf(size.y, least.y)));
}

typedef struct {
    bool is_along_y;
    float low;
    float bins_per_unit;
    int last_bin; /* of the first part */
    float gain;   /* in log likelihood, less the penalty */
} Split;

static int bin_of(const Split *split, const Crossing *crossing)
{
    float place = split->is_along_y ? crossing->place.y : crossing->place.x;
    return (int)clampf((place - split->low) * split->bins_per_unit, 0.0f, BINS - 1);
}

/* In log likelihood. Cutting through an opening, as into strips of a round one, gains little and
 * leaves corners out. So it must pay more than parting two openings does. */
static float split_penalty(Rectangle below, Rectangle above, bool is_along_y)
{
    const float chance = 3.0f;
    float gap = is_along_y ? above.low.y - below.high.y : above.low.x - below.high.x;
    float span = is_along_y ? above.high.y - below.low.y : above.high.x - below.low.x;
    float count = (float)(below.count + above.count);
    bool are_apart = gap > span * (0.04f + 6.0f / count);
    return chance + count * (are_apart ? 0.03f : 0.35f);
}

static Split best_split(const Crossing *crossings, Rectangle all, bool is_along_y)
{
    Vec2 bin_size = vec2((all.high.x - all.low.x) / BINS, (all.high.y - all.low.y) / BINS);
    Split split = {is_along_y, is_along_y ? all.low.y : all.low.x,
                   1.0f / (is_along_y ? bin_size.y : bin_size.x), .gain = 0.0f};
    Rectangle bins[BINS];
    Rectangle above[BINS];
    for (int bin = 0; bin < BINS; bin++) {
        bins[bin] = EMPTY;
    }
    for (uint32_t i = 0; i < all.count; i++) {
        int bin = bin_of(&split, &crossings[i]);
        bins[bin] = with_crossing(bins[bin], &crossings[i]);
    }
    above[BINS - 1] = EMPTY;
    for (int bin = BINS - 1; bin > 0; bin--) {
        above[bin - 1] = merged(above[bin], bins[bin]);
    }
    float whole = log_likelihood(all, bin_size);
    Rectangle below = EMPTY;
    for (int bin = 0; bin < BINS - 1; bin++) {
        below = merged(below, bins[bin]);
        if (bins[bin].count == 0 || above[bin].count == 0) {
            continue;
        }
        float gain = log_likelihood(below, bin_size) + log_likelihood(above[bin], bin_size) -
                     whole - split_penalty(below, above[bin], is_along_y);
        if (gain > split.gain) {
            split.gain = gain;
            split.last_bin = bin;
        }
    }
    return split;
}

/* Gives the number of crossings in the first part, which are moved to the front. */
static uint32_t partition(Crossing *crossings, uint32_t count, const Split *split)
{
    uint32_t first_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (bin_of(split, &crossings[i]) <= split->last_bin) {
            Crossing moved = crossings[i];
            crossings[i] = crossings[first_count];
            crossings[first_count++] = moved;
        }
    }
    return first_count;
}

static void add_candidates(PlaneFit *fit, Crossing *crossings, uint32_t count, int depth)
{
    Rectangle all = EMPTY;
    for (uint32_t i = 0; i < count; i++) {
        all = with_crossing(all, &crossings[i]);
    }
    Vec2 size = padded_size(all);
    if (count < MIN_CROSSINGS || !isnormal(size.x * size.y)) {
        return;
    }
    Split along_x = best_split(crossings, all, false);
    Split along_y = best_split(crossings, all, true);
    Split split = along_x.gain > along_y.gain ? along_x : along_y;
    if (split.gain > 0.0f && depth < MAX_DEPTH) {
        uint32_t first_count = partition(crossings, count, &split);
        add_candidates(fit, crossings, first_count, depth + 1);
        add_candidates(fit, crossings + first_count, count - first_count, depth + 1);
        return;
    }
    float share = (float)count / (float)fit->rays->count;
    array_push(&fit->candidates,
               (Candidate){all, crossings, fit->plane, logf(share / (size.x * size.y))});
}

static void fit_plane(void *argument, size_t index)
{
    const float least_cosine = 0.02f;
    PlaneFit *fit = (PlaneFit *)argument + index;
    for (uint32_t i = 0; i < fit->rays->count; i++) {
        const EscapedRay *ray = &fit->rays->items[i];
        Vec3 origin = to_local(fit->plane->axes, sub(ray->origin, fit->plane->point));
        Vec3 direction = to_local(fit->plane->axes, ray->direction);
        if (origin.z < 0.0f && direction.z > least_cosine) {
            float distance = -origin.z / direction.z;
            Vec3 place = add_scaled(origin, direction, distance);
            array_push(&fit->crossings,
                       (Crossing){{place.x, place.y}, logf(square(distance) / direction.z), i});
        }
    }
    add_candidates(fit, fit->crossings.items, (uint32_t)fit->crossings.count, 0);
}

/* `explained` has the log density that each ray has so far. A slight gain is not counted, or the
 * two faces of a wall would each get a portal for the same window. */
static float gain_of(const Candidate *candidate, const float *explained)
{
    const float slight = 0.7f;
    float gain = 0.0f;
    for (uint32_t i = 0; i < candidate->bounds.count; i++) {
        const Crossing *crossing = &candidate->crossings[i];
        float density = candidate->log_density + crossing->log_jacobian;
        gain += maxf(density - explained[crossing->ray] - slight, 0.0f);
    }
    return gain;
}

/* NULL if none is worth a portal. */
static const Candidate *best_candidate(const PlaneFit *fits, uint32_t count, const float *explained)
{
    const Candidate *best = NULL;
    float most = 4.0f + 0.004f * (float)fits->rays->count;
    for (uint32_t plane = 0; plane < count; plane++) {
        for (size_t i = 0; i < fits[plane].candidates.count; i++) {
            float gain = gain_of(&fits[plane].candidates.items[i], explained);
            if (gain > most) {
                most = gain;
                best = &fits[plane].candidates.items[i];
            }
        }
    }
    return best;
}

static Portal portal_of(const Candidate *candidate)
{
    const PortalPlane *plane = candidate->plane;
    Rectangle bounds = candidate->bounds;
    Vec2 size = padded_size(bounds);
    Vec3 middle =
        vec3(0.5f * (bounds.low.x + bounds.high.x), 0.5f * (bounds.low.y + bounds.high.y), 0.0f);
    return (Portal){.center = add(plane->point, from_local(plane->axes, middle)),
                    .inv_area = 1.0f / (size.x * size.y),
                    .across = plane->axes.x,
                    .half_width = 0.5f * size.x,
                    .along = plane->axes.y,
                    .half_length = 0.5f * size.y};
}

/* A portal explains every ray through it, and not only those that it was fitted to. */
static void explain_rays(const Portal *portal, float share, const EscapedRays *rays,
                         float *explained)
{
    for (size_t i = 0; i < rays->count; i++) {
        float pdf = portal_pdf(portal, rays->items[i].origin, rays->items[i].direction, false);
        explained[i] = pdf > 0.0f ? maxf(logf(share * pdf), explained[i]) : explained[i];
    }
}

uint32_t fit_portals(const EscapedRays *rays, const PortalPlanes *planes,
                     Portal portals[MAX_PORTALS])
{
    PlaneFit fits[MAX_PORTAL_PLANES] = {{.rays = rays}};
    for (uint32_t i = 0; i < planes->count; i++) {
        fits[i] = (PlaneFit){.plane = &planes->items[i], .rays = rays};
    }
    parallel_for(planes->count, fit_plane, fits);
    float *explained = allocate(rays->count, sizeof *explained);
    for (size_t i = 0; i < rays->count; i++) {
        explained[i] = BASE_LOG_DENSITY;
    }
    uint32_t count = 0;
    for (; count < MAX_PORTALS; count++) {
        const Candidate *best = best_candidate(fits, planes->count, explained);
        if (!best) {
            break;
        }
        portals[count] = portal_of(best);
        explain_rays(&portals[count], (float)best->bounds.count / (float)rays->count, rays,
                     explained);
    }
    release(explained);
    for (uint32_t i = 0; i < planes->count; i++) {
        array_free(&fits[i].crossings);
        array_free(&fits[i].candidates);
    }
    return count;
}

#include "src/compile/view/foreground.h"

/* The most primitives that a backdrop has; and the most in a world that is judged by size alone. */
enum { MAX_OUTLIERS = 32, FEW_PRIMITIVES = 4 };

/* Each outlier must shrink the foreground this much. */
#define SHRINK_PER_OUTLIER 1.2f

/* Of a few primitives, one that is this many times the size of the smallest is a backdrop. */
#define BACKDROP_RATIO 10.0f

typedef struct {
    Box bounds;
    float reach; /* of its farthest corner, from the mean of all the centres */
} Outlier;

typedef struct {
    Outlier farthest[MAX_OUTLIERS + 1]; /* the worst first */
    int count;
    Box rest;
} Outliers;

static Box bounds_of(const BakedGeometry *geometry, size_t id)
{
    return primitive_bounds(primitive_read(&geometry->primitives.items[id]));
}

static Vec3 mean_center(const BakedGeometry *geometry)
{
    Double3 sum = {0};
    double count = 0;
    for (size_t id = 0; id < geometry->primitives.count; id++) {
        Box bounds = bounds_of(geometry, id);
        if (!box_is_empty(bounds)) {
            sum = double3_add(sum, widened(box_center(bounds)), 1);
            count++;
        }
    }
    return rounded((Double3){sum.x / count, sum.y / count, sum.z / count});
}

static void insert_outlier(Outliers *outliers, Outlier outlier)
{
    Outlier *farthest = outliers->farthest;
    int place = outliers->count;
    for (; place > 0 && farthest[place - 1].reach < outlier.reach; place--) {
        farthest[place] = farthest[place - 1];
    }
    farthest[place] = outlier;
    if (outliers->count < MAX_OUTLIERS) {
        outliers->count++;
    } else {
        outliers->rest = box_union(outliers->rest, farthest[MAX_OUTLIERS].bounds);
    }
}

static const StoreKind OUTLIERS = {release};

static const Outliers *find_outliers(Store *store, const BakedGeometry *world)
{
    Outliers *outliers = store_find(store, &OUTLIERS, world->key);
    if (outliers) {
        return outliers;
    }
    outliers = allocate(1, sizeof *outliers);
    outliers->rest = box_empty();
    Vec3 center = mean_center(world);
    for (size_t id = 0; id < world->primitives.count; id++) {
        Box box = bounds_of(world, id);
        if (!box_is_empty(box)) {
            float reach = max_component(max3(sub(box.high, center), sub(center, box.low)));
            insert_outlier(outliers, (Outlier){box, reach});
        }
    }
    store_add(store, &OUTLIERS, world->key, outliers, sizeof *outliers);
    return outliers;
}

static Box bounds_without_outliers(const Outliers *outliers)
{
    Box bounds = outliers->rest;
    Box best = bounds;
    float best_cost = INFINITY;
    for (int count = outliers->count; count >= 0; count--) {
        if (count < outliers->count) {
            bounds = box_union(bounds, outliers->farthest[count].bounds);
        }
        float cost = max_component(box_size(bounds)) * powf(SHRINK_PER_OUTLIER, (float)count);
        if (!box_is_empty(bounds) && cost <= best_cost) {
            best_cost = cost;
            best = bounds;
        }
    }
    return best;
}

static Box with_few_primitives(Box bounds, const Outliers *few)
{
    float size = box_is_empty(bounds) ? INFINITY : max_component(box_size(bounds));
    for (int i = 0; i < few->count; i++) {
        size = minf(size, max_component(box_size(few->farthest[i].bounds)));
    }
    for (int i = 0; i < few->count; i++) {
        Box box = few->farthest[i].bounds;
        bounds =
            max_component(box_size(box)) <= BACKDROP_RATIO * size ? box_union(bounds, box) : bounds;
    }
    return bounds;
}

Box foreground_bounds(Compiler *compiler)
{
    const Scene *scene = compiler->scene;
    const Outliers *outliers = find_outliers(&compiler->cache->store, scene->geometries.items[0]);
    Box bounds = box_empty();
    for (size_t i = WORLD_INSTANCE + 1; i < scene->instance_bounds.count; i++) {
        bounds = box_union(bounds, scene->instance_bounds.items[i]);
    }
    return outliers->count <= FEW_PRIMITIVES ? with_few_primitives(bounds, outliers)
                                             : box_union(bounds, bounds_without_outliers(outliers));
}

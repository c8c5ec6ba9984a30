#include "src/render/grid/plan.h"

float cluster_rounding(const Cluster *cluster)
{
    return ULP * max_component(box_size(approach_bounds(cluster->bounds)));
}

GridPlan plan_grid(const Items *items, const Primitive *on_device, const Cluster *cluster,
                   Members members)
{
    bool has_obbs = lists_obbs(items->content);
    GridPlan plan = {
        .grid = {.content = items->content, .items = on_device},
        .members = members,
        .frame = choose_frame(items, members, cluster->bounds),
        .error = (has_obbs ? OBB_MARGIN : 3.5f) * cluster_rounding(cluster),
    };
    /* An OBB has been widened since its cluster was found. */
    if (has_obbs || !is_plain(&plan.frame) || members.count < cluster->members.count) {
        fit_frame(&plan.frame, items, members);
    }
    plan.members.count = box_is_empty(plan.frame.bounds) ? 0 : members.count;
    return plan;
}

void plan_groups(const Items *items, const Primitive *on_device, const Cluster *cluster,
                 const MemberGroups *groups, GridPlans *plans)
{
    for (size_t i = 0; i < groups->count; i++) {
        if (groups->items[i].count > 0) {
            array_push(plans, plan_grid(items, on_device, cluster, groups->items[i]));
        }
    }
}

static uint32_t link_to(uint32_t index, size_t count)
{
    return index < count ? index : NONE;
}

GridPlans plan_clusters(const Clustering *clustering, ClusterPlanner *plan_cluster, void *planner)
{
    const Cluster *clusters = clustering->clusters.items;
    size_t count = clustering->clusters.count;
    GridPlans plans = {0};
    uint32_t *first_plan = allocate(count + 1, sizeof *first_plan);
    for (size_t i = 0; i < count; i++) {
        if (clusters[i].members.count > 0) {
            plan_cluster(planner, &clusters[i], &plans);
        } else {
            array_push(&plans, (GridPlan){0});
        }
        first_plan[i + 1] = (uint32_t)plans.count;
    }
    for (size_t i = 0; i < count; i++) {
        for (uint32_t j = first_plan[i]; j < first_plan[i + 1]; j++) {
            Grid *grid = &plans.items[j].grid;
            grid->bounds = approach_bounds(clusters[i].bounds);
            grid->next = link_to(j + 1, plans.count);
            grid->skip = link_to(first_plan[clusters[i].end], plans.count);
        }
    }
    release(first_plan);
    return plans;
}

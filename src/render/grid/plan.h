/* What a batch of grids is to hold, and how they are linked, before any is built. */
#pragma once

#include "src/render/grid/partition/clusters.h"
#include "src/render/grid/partition/frame.h"

typedef struct {
    /* Its content, items, bounds and links are set. The links count within the batch. */
    Grid grid;
    Members members; /* none, for a node that only bounds others */
    GridFrame frame;
    float error; /* how far rounding may move a ray, in the items' space */
} GridPlan;

typedef ARRAY(GridPlan) GridPlans;

/* In units of cluster_rounding. An OBB is this much wider than its contents, so that no hit lies
 * outside it; and it is listed this much farther again, so that the leaf in which a ray seems to
 * enter it has it. */
#define OBB_MARGIN 16.0f

/* How far rounding may move a ray that has approached the cluster, at one operation. */
float cluster_rounding(const Cluster *cluster);

/* A plan for some of a cluster's items, with its frame chosen and fitted. `on_device` has the
 * items. */
GridPlan plan_grid(const Items *items, const Primitive *on_device, const Cluster *cluster,
                   Members members);

/* Appends such a plan for each group that has members. */
void plan_groups(const Items *items, const Primitive *on_device, const Cluster *cluster,
                 const MemberGroups *groups, GridPlans *plans);

/* Adds the plans for one cluster. */
typedef void ClusterPlanner(void *planner, const Cluster *cluster, GridPlans *plans);

/* Plans each cluster, and threads the plans on the clusters' tree. */
GridPlans plan_clusters(const Clustering *clustering, ClusterPlanner *plan_cluster, void *planner);

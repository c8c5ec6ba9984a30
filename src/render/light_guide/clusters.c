/* The cut starts at the root, and splits whichever cluster gets most of the tree's samples from
 * points that it looks large to. What looks small is hidden or seen as a whole, and the tree
 * chooses well within it. */
#include "src/render/light_guide/clusters.h"

#include "kernels/light/tree.h"

enum { VIEWPOINTS = 256 };

typedef struct {
    uint32_t node;
    float urgency;                   /* of splitting it */
    float probabilities[VIEWPOINTS]; /* that the tree chooses it */
} CutNode;

static LightSampleContext viewpoint(const SurveyPoints *points, size_t i)
{
    return points->items[i * points->count / VIEWPOINTS].context;
}

static float urgency_of(const LightNode *tree, const SurveyPoints *points, const CutNode *cut)
{
    const float least_angular_radius = 0.25f;
    const LightNode *node = &tree[cut->node];
    if (node->child >= LIGHT_LEAF || tree[node->child].fixed_probability > 0.0f) {
        return 0.0f;
    }
    float sum = 0.0f;
    for (size_t i = 0; i < VIEWPOINTS; i++) {
        float distance = length(sub(node->center, viewpoint(points, i).position));
        bool looks_large = length(node->half_size) > least_angular_radius * distance;
        sum += looks_large ? cut->probabilities[i] : 0.0f;
    }
    return sum / VIEWPOINTS;
}

/* The node becomes its first child. */
static void split(const LightNode *tree, const SurveyPoints *points, CutNode *first,
                  CutNode *second)
{
    first->node = tree[first->node].child;
    second->node = first->node + 1;
    for (size_t i = 0; i < VIEWPOINTS; i++) {
        float share = first_child_probability(tree + first->node, viewpoint(points, i));
        second->probabilities[i] = share < 0.0f ? 0.0f : first->probabilities[i] * (1.0f - share);
        first->probabilities[i] *= maxf(share, 0.0f);
    }
    first->urgency = urgency_of(tree, points, first);
    second->urgency = urgency_of(tree, points, second);
}

static CutNode *most_urgent(CutNode *cut, uint32_t count)
{
    CutNode *most = cut;
    for (uint32_t i = 1; i < count; i++) {
        most = cut[i].urgency > most->urgency ? &cut[i] : most;
    }
    return most;
}

static int by_first_node(const void *a, const void *b)
{
    return (int)((const LightCluster *)a)->first_node - (int)((const LightCluster *)b)->first_node;
}

uint32_t cut_light_tree(const Scene *scene, const SurveyPoints *points,
                        LightCluster clusters[MAX_CLUSTERS])
{
    const float least_urgency = 0.001f;
    const LightNode *tree = scene->light_tree.items;
    if (scene->light_tree.count == 0) {
        return 0;
    }
    CutNode cut[MAX_CLUSTERS] = {{.node = LIGHT_ROOT}};
    for (size_t i = 0; i < VIEWPOINTS; i++) {
        cut->probabilities[i] = 1.0f;
    }
    cut->urgency = urgency_of(tree, points, cut);
    uint32_t count = 1;
    for (; count < MAX_CLUSTERS && most_urgent(cut, count)->urgency > least_urgency; count++) {
        split(tree, points, most_urgent(cut, count), &cut[count]);
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t child = tree[cut[i].node].child;
        clusters[i] = (LightCluster){cut[i].node, child < LIGHT_LEAF ? child : cut[i].node};
    }
    qsort(clusters, count, sizeof *clusters, by_first_node);
    return count;
}

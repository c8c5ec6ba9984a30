#include "src/import/assimp/fbx_nodes.h"

#include <math.h>

#include "src/base/log.h"

typedef struct {
    bool is_inherited;
    bool shows_any;
    ARRAY(struct aiNode *) hidden; /* those with meshes */
} Hiding;

static void find_hidden(Hiding *hiding, struct aiNode *node, bool is_invisible)
{
    const float *visibility = import_metadata(node->mMetaData, "Visibility", AI_FLOAT);
    const bool *show = import_metadata(node->mMetaData, "Show", AI_BOOL);
    is_invisible |= visibility && *visibility == 0;
    bool is_hidden = is_invisible || (show && !*show);
    if (node->mNumMeshes > 0 && is_hidden) {
        array_push(&hiding->hidden, node);
    }
    hiding->shows_any |= node->mNumMeshes > 0 && !is_hidden;
    for (unsigned i = 0; i < node->mNumChildren; i++) {
        find_hidden(hiding, node->mChildren[i], is_invisible && hiding->is_inherited);
    }
}

/* In Blender a hidden parent, most often an armature, leaves its children visible. */
void fbx_hide_nodes(Import *import)
{
    Hiding hiding = {.is_inherited = !import_is_from(import, "Blender")};
    find_hidden(&hiding, import->scene->mRootNode, false);
    for (size_t i = 0; hiding.shows_any && i < hiding.hidden.count; i++) {
        hiding.hidden.items[i]->mNumMeshes = 0;
    }
    if (!hiding.shows_any && hiding.hidden.count > 0) {
        log_warning("%s: ignored 'Visibility', which hides every mesh", import->path);
    }
    array_free(&hiding.hidden);
}

/* The values of "InheritType". */
enum {
    SCALE_ALONG_OWN_AXES,    /* RrSs: the parent's scale applies after the node's rotation */
    SCALE_ALONG_PARENT_AXES, /* RSrs: the product of the matrices */
    SCALE_COMPENSATED, /* Rrs: the parent's own scale only moves the node, as in Maya's joints */
};

typedef struct {
    double passed_on[3]; /* the part that the node took along its own axes from its parent */
    double total[3];     /* that times the node's own */
} Scale;

static const Scale UNSCALED = {{1, 1, 1}, {1, 1, 1}};

/* assimp may spread a node's transform over a run of helper nodes, which ends at the node. */
typedef struct {
    struct aiNode *first;
    Affine transform; /* without the geometric part, which children do not inherit */
} Run;

/* A singular transform is left as it is. */
static void replace_transform(Run run, const Affine *wanted)
{
    Affine undo = affine_inverse(&run.transform);
    Affine first = affine_of_assimp(&run.first->mTransformation);
    first = affine_compose(&undo, &first);
    first = affine_compose(wanted, &first);
    if (affine_is_finite(&first)) {
        ai_real rows[3][4];
        for (int i = 0; i < 12; i++) {
            rows[i / 4][i % 4] = (ai_real)first.m[i / 4][i % 4];
        }
        memcpy(&run.first->mTransformation, rows, sizeof rows);
    }
}

/* The parent's scale is divided out before the node's rotation, and what the node does inherit is
 * multiplied in after it. */
static Scale apply_inherit_type(Run run, int32_t type, const Scale *parent)
{
    bool is_usual = type != SCALE_ALONG_OWN_AXES && type != SCALE_COMPENSATED;
    const double *inherited = type == SCALE_COMPENSATED ? parent->passed_on : parent->total;
    Scale scale;
    Affine wanted = run.transform;
    for (int axis = 0; axis < 3; axis++) {
        double length = 0;
        scale.passed_on[axis] = is_usual ? 1 : inherited[axis];
        for (int row = 0; row < 3; row++) {
            length = hypot(length, run.transform.m[row][axis]);
            wanted.m[row][axis] *= scale.passed_on[axis] / parent->total[row];
        }
        scale.total[axis] = scale.passed_on[axis] * length;
    }
    if (!is_usual) {
        replace_transform(run, &wanted);
    }
    return scale;
}

static void visit(struct aiNode *node, Run run, Scale parent)
{
    const char *helper = strstr(node->mName.data, FBX_HELPER);
    bool is_geometric = helper && strstr(helper, "Geometric");
    bool undoes_parent = is_geometric && strstr(helper, "Inverse");
    if (!run.first && !undoes_parent) {
        run.first = node;
    }
    if (!is_geometric) {
        Affine own = affine_of_assimp(&node->mTransformation);
        run.transform = affine_compose(&run.transform, &own);
    }
    if (!helper) {
        const int32_t *type = import_metadata(node->mMetaData, "InheritType", AI_INT32);
        parent = apply_inherit_type(run, type ? *type : SCALE_ALONG_PARENT_AXES, &parent);
        run = (Run){NULL, AFFINE_IDENTITY};
    }
    for (unsigned i = 0; i < node->mNumChildren; i++) {
        visit(node->mChildren[i], run, parent);
    }
}

void fbx_apply_inherit_types(const struct aiScene *scene)
{
    for (unsigned i = 0; i < scene->mRootNode->mNumChildren; i++) {
        visit(scene->mRootNode->mChildren[i], (Run){NULL, AFFINE_IDENTITY}, UNSCALED);
    }
}

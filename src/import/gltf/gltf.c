/* glTF 2.0 and GLB. The file is read into a rig, and the model is that rig's rest pose. */
#include "src/import/gltf/buffers.h"
#include "src/import/gltf/parts.h"
#include "src/import/model_formats.h"

static bool read_rig(Gltf *gltf)
{
    NodeIndices cameras = {0};
    bool is_good = gltf_check_extensions(gltf) && gltf_read_buffers(gltf) &&
                   gltf_read_nodes(gltf, &cameras) && gltf_read_cameras(gltf, &cameras) &&
                   gltf_read_lights(gltf) && gltf_read_meshes(gltf) && gltf_read_skins(gltf) &&
                   gltf_read_animations(gltf);
    array_free(&cameras);
    return is_good;
}

static bool pose_at_rest(Gltf *gltf)
{
    gltf_keep_images(gltf);
    rig_size_points_and_lines(gltf->rig);
    return rig_pose(gltf->rig, RIG_REST_POSE, gltf->model) ||
           gltf_fail(gltf, gltf->root, "nodes",
                     "a skin, a morph or an instance puts a vertex past the range of a float");
}

bool gltf_read(Model *model, const Contents *contents, Error *error)
{
    Gltf gltf;
    bool is_good =
        gltf_open(&gltf, contents, model, error) && read_rig(&gltf) && pose_at_rest(&gltf);
    if (is_good) {
        gltf_hide_outlines(&gltf);
    }
    gltf_close(&gltf);
    return is_good;
}

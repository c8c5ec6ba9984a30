/* The launches of the tracing passes.
 *
 * A kernel that allows for instances is slower at each step than one that does not. So where the
 * world is one grid, a pass has two stages: one for the world, and one for the instances. A path's
 * hit in the world limits its search of the instances. Shadow rays that are to be attenuated are
 * first tested against the instances, which can only block them. */
#include "src/device/cuda/warp_trace.cuh"

static void launch_trace(Device *device, TraceJob job, const Wave *wave)
{
    if (wave->trace_stage == SECOND_STAGE) {
        WaveCounts *counts = wave->counts;
        Counter *taken = job == TRACE_PATHS ? counts->paths_taken : counts->shadows_taken;
        cuda_zero(device, wave->stream, taken, STRIPES * sizeof *taken);
    }
    launch_resident(device, cuda_trace_kernel(job, wave->scene.trace_features), TRACE_THREADS,
                    wave);
}

static void trace_world(Device *device, TraceJob job, Wave wave, TraceStage stage)
{
    SceneView *scene = &wave.scene;
    wave.trace_stage = stage;
    scene->trace_features &= ~(FEATURE_INSTANCES | FEATURE_OPENED);
    scene->first_outer_grid = scene->only_grid.cells ? scene->first_outer_grid : NONE;
    launch_trace(device, job, &wave);
}

static void trace_instances(Device *device, TraceJob job, Wave wave, TraceStage stage)
{
    SceneView *scene = &wave.scene;
    wave.trace_stage = stage;
    scene->loose_count = 0;
    scene->trace_features &= ~FEATURE_PLANE_TREE;
    scene->first_outer_grid = scene->first_instance_grid;
    launch_trace(device, job, &wave);
}

/* Complex cut-outs have only the kernel that allows for everything, so they gain nothing. */
static bool has_stages(const SceneView *scene)
{
    return scene->first_instance_grid != NONE && scene->world_grid_count <= 1 &&
           !(scene->features & FEATURE_COMPLEX_CUT_OUTS);
}

void cuda_trace(Device *device, Pass pass, const Wave *wave)
{
    const SceneView *scene = &wave->scene;
    TraceJob shadow_job =
        scene->features & FEATURE_TRANSMITTANCE ? TRACE_ATTENUATED_SHADOWS : TRACE_SHADOWS;
    TraceJob job = pass == PASS_SHADOW ? shadow_job : TRACE_PATHS;
    if (job == TRACE_PATHS && has_stages(scene) && scene->world_grid_count == 1) {
        trace_world(device, job, *wave, FIRST_STAGE);
        trace_instances(device, job, *wave, SECOND_STAGE);
    } else if (job == TRACE_ATTENUATED_SHADOWS && has_stages(scene) &&
               scene->instances_block_shadows) {
        trace_instances(device, TRACE_SHADOWS, *wave, FIRST_STAGE);
        trace_world(device, job, *wave, SECOND_STAGE);
    } else {
        launch_trace(device, job, wave);
    }
}

void cuda_load_tracing(Device *device)
{
    load_kernel(device, cuda_trace_kernel(TRACE_PATHS, 0));
}

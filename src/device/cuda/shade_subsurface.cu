/* Subsurface walks on a card. Most walks take a few steps and some take hundreds, so a warp that
 * waited for its longest would be mostly idle. Instead each warp has a run of the queue, and its
 * lanes take the next walks from that as theirs end. */
#define WALK_ENTRY DEVICE

#include "kernels/wavefront/subsurface.h"
#include "src/device/cuda/passes.cuh"
#include "src/device/cuda/warp.cuh"

constexpr int WALK_BLOCKS = 4; /* on a multiprocessor, which caps the registers */

/* The whole warp waits for a refill's loads and atomics, so it is put off until this many want it.
 */
constexpr uint32_t IDLE_TO_REFILL = 8;

/* The places in the queue that a warp has yet to take. */
struct Run {
    uint32_t next;
    uint32_t end;
};

/* A short queue goes to a few full warps, which leaves the card to the other wave. */
DEVICE Run run_of_warp(uint32_t queue_length)
{
    uint32_t warps = gridDim.x * blockDim.x / LANES;
    uint32_t length = max((queue_length + warps - 1) / warps, LANES);
    uint32_t first = (blockIdx.x * blockDim.x + threadIdx.x) / LANES * length;
    return Run{first, min(first + length, queue_length)};
}

template <uint32_t variant>
static __global__ void __launch_bounds__(PASS_THREADS, WALK_BLOCKS)
    walk_kernel(const __grid_constant__ Wave wave)
{
    uint32_t features = variant & wave.scene.features;
    Run run = run_of_warp(wave.counts->sorted[SHADE_SUBSURFACE].value);
    uint32_t slot = NONE;
    Walker walker = {};
    bool is_walking = false;
    for (;;) {
        uint32_t idle = __ballot_sync(ALL_LANES, !is_walking);
        if (__popc(idle) >= (run.next < run.end ? IDLE_TO_REFILL : LANES)) {
            if (!is_walking && slot != NONE) {
                queue_walker(&wave, slot, &walker, features);
                slot = NONE;
            }
            if (run.next >= run.end) {
                return;
            }
            uint32_t place = run.next + count_lanes_below(idle);
            if (!is_walking && place < run.end) {
                slot = wave.sorted[SHADE_SUBSURFACE][place];
                walker = walker_of(&wave, slot, load_path(&wave.paths, slot, features), features);
                is_walking = true;
            }
            run.next += __popc(idle);
            __syncwarp();
        }
        is_walking = is_walking && advance_walker(&wave.scene, &walker, variant, features);
    }
}

constexpr uint32_t ANY_SCENE = FEATURE_ALL | WALK_SHAPES;
constexpr uint32_t STILL_SCENE = ANY_SCENE & ~FEATURE_MOTION;
constexpr uint32_t ONE_GRID = (STILL_SCENE & ~WALK_SHAPES) | FEATURE_CURVED;

/* `features` include the scene's trace features. */
Kernel cuda_kernel_SHADE_SUBSURFACE(uint32_t features)
{
    static const Variant variants[] = {{ONE_GRID, walk_kernel<ONE_GRID>},
                                       {STILL_SCENE, walk_kernel<STILL_SCENE>},
                                       {ANY_SCENE, walk_kernel<ANY_SCENE>}};
    return first_variant_with(variants, features);
}

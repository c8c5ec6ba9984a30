/* Queues paths by kind on a card. Atomics on the queues' lengths would dominate the pass, so a
 * block counts its paths in shared memory and adds to each length once. */
#include "kernels/wavefront/sort.h"
#include "src/device/cuda/passes.cuh"
#include "src/device/cuda/warp.cuh"

constexpr uint32_t SORT_THREADS = 512;

/* A warp-aggregated atomic increment of counts[choice]. Gives this thread's rank. */
DEVICE uint32_t count_among(uint32_t *counts, uint32_t choice)
{
    uint32_t peers = __match_any_sync(__activemask(), choice);
    uint32_t rank = count_lanes_below(peers);
    uint32_t first = rank == 0 ? atomicAdd(counts + choice, __popc(peers)) : 0;
    return __shfl_sync(peers, first, __ffs(peers) - 1) + rank;
}

/* Within a block's part of a queue, hits on textured surfaces follow the others, so that few warps
 * have to wait for the lookups of some of their lanes. */
enum { PLAIN, TEXTURED, GROUPS };

/* Finds the first place in a kind's queue for each of its groups, and clears their counts. */
DEVICE void claim_places(Counter *queue_length, uint32_t *counts, uint32_t *firsts)
{
    uint32_t count = counts[PLAIN] + counts[TEXTURED];
    if (count > 0) {
        firsts[PLAIN] = atomicAdd(&queue_length->value, count);
        firsts[TEXTURED] = firsts[PLAIN] + counts[PLAIN];
        counts[PLAIN] = 0;
        counts[TEXTURED] = 0;
    }
}

template <uint32_t variant>
static __global__ void __launch_bounds__(SORT_THREADS, 2)
    sort_kernel(const __grid_constant__ Wave wave)
{
    __shared__ uint32_t counts[SHADE_KIND_COUNT * GROUPS];
    __shared__ uint32_t firsts[SHADE_KIND_COUNT * GROUPS];
    uint32_t paths = wave.counts->paths;
    uint32_t thread = threadIdx.x;
    bool keeps_count = thread < SHADE_KIND_COUNT;
    if (thread < SHADE_KIND_COUNT * GROUPS) {
        counts[thread] = 0;
    }
    __syncthreads();
    for (uint32_t first = blockIdx.x * blockDim.x; first < paths; first += gridDim.x * blockDim.x) {
        uint32_t slot = first + thread;
        PathClass path = plain_class(SHADE_MISS);
        uint32_t group = 0;
        uint32_t rank = 0;
        if (slot < paths) {
            path = queue_of_path(&wave, slot, variant & wave.scene.features);
            group = path.kind * GROUPS + (path.is_textured ? TEXTURED : PLAIN);
            rank = count_among(counts, group);
        }
        __syncthreads();
        if (keeps_count) {
            claim_places(&wave.counts->sorted[thread], counts + thread * GROUPS,
                         firsts + thread * GROUPS);
        }
        __syncthreads();
        if (slot < paths) {
            wave.sorted[path.kind][firsts[group] + rank] = slot;
        }
    }
}

void cuda_sort_paths(Device *device, const Wave *wave)
{
    Kernel kernel =
        wave->scene.features & EXTENSIONS ? sort_kernel<FEATURE_ALL> : sort_kernel<UNEXTENDED>;
    launch_resident(device, kernel, SORT_THREADS, wave);
}

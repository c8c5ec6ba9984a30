/* Splatting on a card. A thread for each pixel would scatter every addition over global memory.
 * Here a block takes 32 pixels, one a lane, and keeps their bins in shared memory, laid out so that
 * each lane has a bank to itself. Its warps share out the points, and the bins are written once. */
#include <algorithm>

#include "kernels/integrators/splat.h"
#include "src/device/cuda/cuda.cuh"

constexpr uint32_t TILE_PIXELS = 32;
constexpr uint32_t SPLAT_THREADS = 1024;
constexpr uint32_t SPLAT_WARPS = SPLAT_THREADS / TILE_PIXELS;

/* Only the data-centre cards hold two such blocks on a multiprocessor. */
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
constexpr int SPLAT_BLOCKS = 2;
#else
constexpr int SPLAT_BLOCKS = 1;
#endif

/* The bins that one launch fills: as many as shared memory holds. */
struct BinWindow {
    uint32_t first;
    uint32_t count;
};

/* A grey cloud keeps one channel, which stands for all three. */
template <uint32_t channels>
DEVICE void add_to_film(const Bins *bins, uint32_t pixel, uint32_t bin, uint32_t channel,
                        uint64_t amount)
{
    uint64_t *sums = bin_sums(bins, pixel, bin);
    for (uint32_t i = 0; i < (channels == 1 ? 3 : 1); i++) {
        add_to_pixel(sums + channel + i, amount);
    }
}

/* Shared memory holds the sums' low words. The rare carry, and an amount too large for a word, go
 * straight to the film. */
template <uint32_t channels, bool has_falloff>
DEVICE void splat_points(const Wave *wave, uint32_t *low_words, uint32_t pixel, BinWindow window)
{
    Vec2 on_plane = pixel_on_plane(wave, pixel);
    const SplatPoint *points = wave->cloud.points + wave->batch.first_sample;
#pragma unroll 2
    for (uint32_t i = threadIdx.x / TILE_PIXELS; i < wave->batch.sample_count; i += SPLAT_WARPS) {
        Splat splat = splat_of(wave, on_plane, read_vec4(&points[i].position), has_falloff);
        Vec3 color = xyz(read_vec4(&points[i].color));
        if (splat.bin - window.first >= window.count) {
            continue;
        }
        uint32_t *words = low_words + (splat.bin - window.first) * channels * TILE_PIXELS;
        for (uint32_t channel = 0; channel < channels; channel++) {
            float units = component(color, channel) * splat.weight;
            if (has_falloff && !(units < 4e9f)) {
                add_to_film<channels>(&wave->bins, pixel, splat.bin, channel, fixed_point(units));
                continue;
            }
            uint32_t amount = __float2uint_rn(units);
            if (atomicAdd(words + channel * TILE_PIXELS, amount) > ~amount) {
                add_to_film<channels>(&wave->bins, pixel, splat.bin, channel, 1ull << 32);
            }
        }
    }
}

template <uint32_t channels, bool has_falloff>
static __global__ void __launch_bounds__(SPLAT_THREADS, SPLAT_BLOCKS)
    splat_kernel(const __grid_constant__ Wave wave, BinWindow window)
{
    extern __shared__ uint32_t low_words[];
    uint32_t pixel_words = window.count * channels;
    for (uint32_t i = threadIdx.x; i < pixel_words * TILE_PIXELS; i += SPLAT_THREADS) {
        low_words[i] = 0;
    }
    __syncthreads();
    uint32_t lane = threadIdx.x % TILE_PIXELS;
    uint32_t first_pixel = wave.batch.first_pixel + blockIdx.x * TILE_PIXELS;
    uint32_t pixels = min(TILE_PIXELS, wave.batch.pixel_count - blockIdx.x * TILE_PIXELS);
    if (lane < pixels) {
        splat_points<channels, has_falloff>(&wave, low_words + lane, first_pixel + lane, window);
    }
    __syncthreads();
    /* Now each warp takes a pixel, whose bins lie together in the film. */
    uint32_t pixel = threadIdx.x / TILE_PIXELS;
    for (uint32_t word = lane; pixel < pixels && word < pixel_words; word += TILE_PIXELS) {
        uint32_t amount = low_words[word * TILE_PIXELS + pixel];
        if (amount != 0) {
            add_to_film<channels>(&wave.bins, first_pixel + pixel, window.first + word / channels,
                                  word % channels, amount);
        }
    }
}

void cuda_splat(Device *device, const Wave *wave)
{
    static void (*const kernels[2][2])(Wave, BinWindow) = {
        {splat_kernel<3, false>, splat_kernel<3, true>},
        {splat_kernel<1, false>, splat_kernel<1, true>}};
    Card *card = card_of(device);
    cudaStream_t stream = stream_of(device, wave->stream);
    auto kernel = kernels[wave->cloud.is_grey != 0][wave->cloud.falloff != 0.0f];
    size_t bin_bytes = (wave->cloud.is_grey ? 1 : 3) * TILE_PIXELS * sizeof(uint32_t);
    uint32_t max_bins = (uint32_t)(card->shared_bytes / bin_bytes);
    uint32_t blocks = (wave->batch.pixel_count + TILE_PIXELS - 1) / TILE_PIXELS;
    CHECK(device, cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                       (int)card->shared_bytes));
    for (uint32_t first = 0; first <= wave->bins.count; first += max_bins) {
        BinWindow window = {first, std::min(max_bins, wave->bins.count + 1 - first)};
        kernel<<<blocks, SPLAT_THREADS, window.count * bin_bytes, stream>>>(*wave, window);
        CHECK(device, cudaGetLastError());
    }
}

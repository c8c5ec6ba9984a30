/* Everything under kernels/ is C that both gcc and nvcc accept. This is the only header that knows
 * which of them is reading it. */
#pragma once

#include <assert.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define ALIGNED(bytes) __attribute__((aligned(bytes)))

/* An index that refers to nothing. */
#define NONE 0xFFFFFFFFu

/* A card moves these in one instruction. */
typedef struct ALIGNED(16) {
    float x, y, z, w;
} Vec4;

typedef struct ALIGNED(8) {
    uint32_t x, y;
} WordPair;

#ifdef __CUDACC__

#define DEVICE static __device__ __forceinline__

/* For long code with several callers, where a copy in each would flood the instruction cache. */
#define DEVICE_CALL static __device__ __noinline__

/* Before a short loop whose turns are independent: a CPU takes them all at once. */
#define SIDE_BY_SIDE _Pragma("unroll")

DEVICE uint32_t claim_slot(uint32_t *length)
{
    return atomicAdd(length, 1u);
}

/* The same for two neighbouring lengths, where each thread says which it wants. Waiting for these
 * additions is much of a shading pass, so a warp makes only one. */
DEVICE WordPair claim_slots(WordPair *lengths, bool wants_first, bool wants_second)
{
    uint32_t lanes = __activemask();
    uint32_t below = (1u << threadIdx.x % 32) - 1u;
    uint32_t firsts = __ballot_sync(lanes, wants_first);
    uint32_t seconds = __ballot_sync(lanes, wants_second);
    unsigned long long both = (unsigned long long)__popc(seconds) << 32 | __popc(firsts);
    both = (lanes & below) == 0 ? atomicAdd((unsigned long long *)lengths, both) : 0;
    both = __shfl_sync(lanes, both, __ffs(lanes) - 1);
    return WordPair{(uint32_t)both + __popc(firsts & below),
                    (uint32_t)(both >> 32) + __popc(seconds & below)};
}

/* For a length that every wave adds to. */
DEVICE uint64_t claim_shared_slot(uint64_t *length)
{
    return atomicAdd((unsigned long long *)length, 1ull);
}

/* For a sum that belongs to a pixel. */
DEVICE void add_to_pixel(uint64_t *sum, uint64_t amount)
{
    atomicAdd((unsigned long long *)sum, (unsigned long long)amount);
}

/* read_*: data that no thread of this launch writes. */
DEVICE uint32_t read_word(const uint32_t *word)
{
    return __ldg(word);
}

DEVICE WordPair read_pair(const WordPair *pair)
{
    uint2 words = __ldg((const uint2 *)pair);
    return WordPair{words.x, words.y};
}

DEVICE Vec4 read_vec4(const Vec4 *vector)
{
    float4 v = __ldg((const float4 *)vector);
    return Vec4{v.x, v.y, v.z, v.w};
}

/* stream_*: data that is used once, and should not push the scene out of the cache. */
DEVICE Vec4 stream_load(const Vec4 *vector)
{
    float4 v = __ldcs((const float4 *)vector);
    return Vec4{v.x, v.y, v.z, v.w};
}

DEVICE void stream_store(Vec4 *vector, Vec4 v)
{
    __stcs((float4 *)vector, make_float4(v.x, v.y, v.z, v.w));
}

DEVICE uint32_t reverse_bits(uint32_t bits)
{
    return __brev(bits);
}

/* minf and maxf give b if a is NaN. */
DEVICE float minf(float a, float b)
{
    return fminf(a, b);
}

DEVICE float maxf(float a, float b)
{
    return fmaxf(a, b);
}

/* quick_*: within two units in the last place, for a tenth of the instructions. */
DEVICE float quick_inverse(float x)
{
    float inverse;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(x));
    return inverse;
}

DEVICE float quick_sqrt(float x)
{
    float root;
    asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(root) : "f"(x));
    return root;
}

DEVICE float quick_inverse_sqrt(float x)
{
    float root;
    asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(root) : "f"(x));
    return root;
}

/* Good to about 1e-6. */
DEVICE float quick_power(float base, float exponent)
{
    return __powf(base, exponent);
}

/* For angles within pi of 0; good to about 4e-7. */
DEVICE void quick_sin_cos(float angle, float *sine, float *cosine)
{
    __sincosf(angle, sine, cosine);
}

#else

/* Left to itself, gcc stops inlining in a file this large, and passes every vector through a call.
 */
#define DEVICE static inline __attribute__((always_inline))
#define DEVICE_CALL static inline
#define SIDE_BY_SIDE _Pragma("GCC unroll 1")

/* Each CPU thread has queues of its own. */
DEVICE uint32_t claim_slot(uint32_t *length)
{
    return (*length)++;
}

DEVICE WordPair claim_slots(WordPair *lengths, bool wants_first, bool wants_second)
{
    WordPair slots = *lengths;
    lengths->x += wants_first;
    lengths->y += wants_second;
    return slots;
}

DEVICE uint64_t claim_shared_slot(uint64_t *length)
{
    return __atomic_fetch_add(length, 1, __ATOMIC_RELAXED);
}

/* Only one CPU thread at a time has a pixel. */
DEVICE void add_to_pixel(uint64_t *sum, uint64_t amount)
{
    *sum += amount;
}

DEVICE uint32_t read_word(const uint32_t *word)
{
    return *word;
}

DEVICE WordPair read_pair(const WordPair *pair)
{
    return *pair;
}

DEVICE Vec4 read_vec4(const Vec4 *vector)
{
    return *vector;
}

DEVICE Vec4 stream_load(const Vec4 *vector)
{
    return *vector;
}

DEVICE void stream_store(Vec4 *vector, Vec4 v)
{
    *vector = v;
}

DEVICE uint32_t reverse_bits(uint32_t bits)
{
    bits = (bits & 0x55555555u) << 1 | (bits >> 1 & 0x55555555u);
    bits = (bits & 0x33333333u) << 2 | (bits >> 2 & 0x33333333u);
    bits = (bits & 0x0F0F0F0Fu) << 4 | (bits >> 4 & 0x0F0F0F0Fu);
    return __builtin_bswap32(bits);
}

/* fminf and fmaxf would be library calls. */
DEVICE float minf(float a, float b)
{
    return a < b ? a : b;
}

DEVICE float maxf(float a, float b)
{
    return a > b ? a : b;
}

DEVICE float quick_inverse(float x)
{
    return 1.0f / x;
}

DEVICE float quick_sqrt(float x)
{
    return sqrtf(x);
}

DEVICE float quick_inverse_sqrt(float x)
{
    return 1.0f / sqrtf(x);
}

DEVICE float quick_power(float base, float exponent)
{
    return powf(base, exponent);
}

DEVICE void quick_sin_cos(float angle, float *sine, float *cosine)
{
    *sine = sinf(angle);
    *cosine = cosf(angle);
}

#endif

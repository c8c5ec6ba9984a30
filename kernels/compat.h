/* Everything under kernels/ is C that both gcc and nvcc accept. This is the only header that knows
 * which of them is reading it. */
#pragma once

#include <assert.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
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

/* Before a short loop with independent iterations, which gcc should vectorize and nvcc unroll. */
#define VECTORIZE _Pragma("unroll")

/* Before a loop whose body is too large to be repeated. */
#define NO_UNROLL _Pragma("unroll 1")
#define UNROLL _Pragma("unroll")

/* Appends to a queue: adds 1 to its length, and gives the old one. */
DEVICE uint32_t claim_slot(uint32_t *length)
{
    return atomicAdd(length, 1u);
}

/* The same for two queues, where each thread says which it wants. Waiting for these atomics is much
 * of a shading pass, so a warp makes only one: the lengths must be the halves of a 64-bit word. */
DEVICE WordPair claim_slots(uint32_t *first_length, uint32_t *, bool wants_first, bool wants_second)
{
    uint32_t lanes = __activemask();
    uint32_t below = (1u << threadIdx.x % 32) - 1u;
    uint32_t firsts = __ballot_sync(lanes, wants_first);
    uint32_t seconds = __ballot_sync(lanes, wants_second);
    unsigned long long both = (unsigned long long)__popc(seconds) << 32 | __popc(firsts);
    both = (lanes & below) == 0 ? atomicAdd((unsigned long long *)first_length, both) : 0;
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

/* read_aligned and stream_* move an aligned record in one instruction. */
extern "C++" {
template <typename To, typename From> DEVICE To same_bytes(From from)
{
    static_assert(sizeof(To) == sizeof(From) && alignof(To) == alignof(From));
    To to;
    memcpy(&to, &from, sizeof to);
    return to;
}

template <typename Record> DEVICE Record read_aligned(const Record *record)
{
    if constexpr (sizeof(Record) == sizeof(uint2)) {
        return same_bytes<Record>(__ldg((const uint2 *)record));
    } else {
        return same_bytes<Record>(__ldg((const float4 *)record));
    }
}

/* stream_*: data that is used once, and should not push the scene out of the cache. */
template <typename Record> DEVICE Record stream_load(const Record *record)
{
    return same_bytes<Record>(__ldcs((const float4 *)record));
}

template <typename Record> DEVICE void stream_store(Record *record, Record value)
{
    __stcs((float4 *)record, same_bytes<float4>(value));
}
}

DEVICE Vec4 read_vec4(const Vec4 *vector)
{
    float4 v = __ldg((const float4 *)vector);
    return Vec4{v.x, v.y, v.z, v.w};
}

DEVICE uint32_t reverse_bits(uint32_t bits)
{
    return __brev(bits);
}

/* The index of the lowest set bit, of which there must be one. */
DEVICE uint32_t lowest_bit(uint32_t bits)
{
    return __ffs(bits) - 1;
}

/* For a maximum that every thread has a say in. */
DEVICE void raise_to(uint32_t *maximum, uint32_t value)
{
    if (value > *maximum) {
        atomicMax(maximum, value);
    }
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

DEVICE float quick_exp(float x)
{
    return __expf(x);
}

/* For angles within pi of 0; good to about 4e-7. */
DEVICE void quick_sin_cos(float angle, float *sine, float *cosine)
{
    __sincosf(angle, sine, cosine);
}

#else

/* Left to itself, gcc stops inlining in a large kernel, and passes vectors through calls. */
#define DEVICE static inline __attribute__((always_inline))
#define DEVICE_CALL static inline
#define VECTORIZE _Pragma("GCC unroll 1")
#define NO_UNROLL _Pragma("GCC unroll 1")
#define UNROLL _Pragma("GCC unroll 16")

/* Each CPU thread has queues of its own. */
DEVICE uint32_t claim_slot(uint32_t *length)
{
    return (*length)++;
}

DEVICE WordPair claim_slots(uint32_t *first_length, uint32_t *second_length, bool wants_first,
                            bool wants_second)
{
    WordPair slots = {*first_length, *second_length};
    *first_length += wants_first;
    *second_length += wants_second;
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

#define read_aligned(record) (*(record))
#define stream_load(record) (*(record))
#define stream_store(record, value) ((void)(*(record) = (value)))

DEVICE uint32_t reverse_bits(uint32_t bits)
{
    bits = (bits & 0x55555555u) << 1 | (bits >> 1 & 0x55555555u);
    bits = (bits & 0x33333333u) << 2 | (bits >> 2 & 0x33333333u);
    bits = (bits & 0x0F0F0F0Fu) << 4 | (bits >> 4 & 0x0F0F0F0Fu);
    return __builtin_bswap32(bits);
}

DEVICE uint32_t lowest_bit(uint32_t bits)
{
    return (uint32_t)__builtin_ctz(bits);
}

DEVICE void raise_to(uint32_t *maximum, uint32_t value)
{
    uint32_t seen = __atomic_load_n(maximum, __ATOMIC_RELAXED);
    while (value > seen && !__atomic_compare_exchange_n(maximum, &seen, value, true,
                                                        __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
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

DEVICE float quick_exp(float x)
{
    return expf(x);
}

DEVICE void quick_sin_cos(float angle, float *sine, float *cosine)
{
    *sine = sinf(angle);
    *cosine = cosf(angle);
}

#endif

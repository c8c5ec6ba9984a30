/* A least-recently-used cache of values of any kind, keyed by 64-bit hashes of their content. The
 * host has one and so has the device.
 *
 * A value is in use if it has been found or added since store_begin_scene, and is then never
 * evicted. The others are idle, and only they count against the budget. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Each kind has keys of its own. Kinds are told apart by their addresses. */
typedef struct {
    void (*dispose)(void *value);
} StoreKind;

typedef struct StoreEntry StoreEntry;

enum { STORE_GHOSTS = 512 };

/* A zeroed store is empty. */
typedef struct {
    StoreEntry **buckets;
    size_t bucket_count; /* 0 or a power of two */
    size_t count;
    StoreEntry *oldest;
    StoreEntry *newest;
    uint64_t scene; /* counts calls of store_begin_scene */
    size_t bytes;
    size_t idle_bytes;  /* each entry counts as at least STORE_MIN_CHARGE */
    uint64_t additions; /* ever made, which is how often something had to be built */

    uint64_t job;                  /* counts calls of store_begin_job */
    uint64_t ghosts[STORE_GHOSTS]; /* keys that were lately evicted because no second job came */
} Store;

/* The least size that an entry counts as. It bounds the number of idle entries, whose overhead
 * their own sizes leave out. */
enum { STORE_MIN_CHARGE = 64 << 10 };

/* A gibibyte, or less on a small machine. */
size_t store_default_budget(void);

/* Makes every value idle. */
void store_begin_scene(Store *store);

/* From now on, trimming also evicts the idle values that only one earlier job has used. A value
 * that is added again soon after that counts as shared, as in Johnson and Shasha's "2Q". */
void store_begin_job(Store *store);

/* NULL if there is no such value. */
void *store_find(Store *store, const StoreKind *kind, uint64_t key);

/* Takes over a finished value, and disposes of any other that has its key. */
void store_add(Store *store, const StoreKind *kind, uint64_t key, void *value, size_t bytes);

/* Does nothing if there is no such value. */
void store_remove(Store *store, const StoreKind *kind, uint64_t key);

/* Evicts idle values, least recently used first, until they are within the budget. */
void store_trim(Store *store, size_t budget);

void store_free(Store *store);

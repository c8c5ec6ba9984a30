/* A chained hash table whose entries also form a list in order of use. So the idle ones are always
 * at the old end of that list. */
#include "src/cache/store.h"

#include "src/base/memory.h"

struct StoreEntry {
    StoreEntry *next_in_bucket;
    StoreEntry *older;
    StoreEntry *newer;
    const StoreKind *kind;
    uint64_t key;
    uint64_t last_scene;
    uint64_t first_job;
    bool is_shared; /* by more than one job */
    void *value;
    size_t bytes;
};

size_t store_default_budget(void)
{
    const size_t gibibyte = (size_t)1 << 30;
    size_t share = memory_capacity() / 16;
    return share < gibibyte ? share : gibibyte;
}

void store_begin_scene(Store *store)
{
    store->scene++;
    store->idle_bytes = store->bytes;
}

void store_begin_job(Store *store)
{
    store->job++;
}

static StoreEntry **bucket_of(const Store *store, uint64_t key)
{
    return &store->buckets[key & (store->bucket_count - 1)];
}

static StoreEntry *find_entry(const Store *store, const StoreKind *kind, uint64_t key)
{
    StoreEntry *entry = store->count > 0 ? *bucket_of(store, key) : NULL;
    while (entry && (entry->key != key || entry->kind != kind)) {
        entry = entry->next_in_bucket;
    }
    return entry;
}

static void add_to_bucket(Store *store, StoreEntry *entry)
{
    StoreEntry **bucket = bucket_of(store, entry->key);
    entry->next_in_bucket = *bucket;
    *bucket = entry;
}

static void grow_buckets(Store *store)
{
    size_t count = store->bucket_count ? 2 * store->bucket_count : 64;
    StoreEntry **buckets = allocate(count, sizeof(StoreEntry *));
    release(store->buckets);
    store->buckets = buckets;
    store->bucket_count = count;
    for (StoreEntry *entry = store->oldest; entry; entry = entry->newer) {
        add_to_bucket(store, entry);
    }
}

static void link_as_newest(Store *store, StoreEntry *entry)
{
    entry->older = store->newest;
    entry->newer = NULL;
    entry->last_scene = store->scene;
    *(store->newest ? &store->newest->newer : &store->oldest) = entry;
    store->newest = entry;
    store->bytes += entry->bytes;
}

static void unlink_entry(Store *store, const StoreEntry *entry)
{
    *(entry == store->oldest ? &store->oldest : &entry->older->newer) = entry->newer;
    *(entry == store->newest ? &store->newest : &entry->newer->older) = entry->older;
    store->bytes -= entry->bytes;
    store->idle_bytes -= entry->last_scene == store->scene ? 0 : entry->bytes;
}

static void evict(Store *store, StoreEntry *entry)
{
    StoreEntry **link = bucket_of(store, entry->key);
    while (*link != entry) {
        link = &(*link)->next_in_bucket;
    }
    *link = entry->next_in_bucket;
    unlink_entry(store, entry);
    store->count--;
    entry->kind->dispose(entry->value);
    release(entry);
}

void *store_find(Store *store, const StoreKind *kind, uint64_t key)
{
    StoreEntry *entry = find_entry(store, kind, key);
    if (!entry) {
        return NULL;
    }
    unlink_entry(store, entry);
    link_as_newest(store, entry);
    entry->is_shared |= entry->first_job != store->job;
    return entry->value;
}

void store_remove(Store *store, const StoreKind *kind, uint64_t key)
{
    StoreEntry *entry = find_entry(store, kind, key);
    if (entry) {
        evict(store, entry);
    }
}

void store_add(Store *store, const StoreKind *kind, uint64_t key, void *value, size_t bytes)
{
    store_remove(store, kind, key);
    if (store->count == store->bucket_count) {
        grow_buckets(store);
    }
    StoreEntry *entry = allocate(1, sizeof *entry);
    *entry = (StoreEntry){.kind = kind,
                          .key = key,
                          .first_job = store->job,
                          .is_shared = store->ghosts[key % STORE_GHOSTS] == key,
                          .value = value,
                          .bytes = bytes > STORE_MIN_CHARGE ? bytes : STORE_MIN_CHARGE};
    add_to_bucket(store, entry);
    link_as_newest(store, entry);
    store->count++;
    store->additions++;
}

static void evict_unshared(Store *store)
{
    StoreEntry *next = NULL;
    for (StoreEntry *entry = store->oldest; entry && entry->last_scene != store->scene;
         entry = next) {
        next = entry->newer;
        if (!entry->is_shared && entry->first_job != store->job) {
            store->ghosts[entry->key % STORE_GHOSTS] = entry->key;
            evict(store, entry);
        }
    }
}

void store_trim(Store *store, size_t budget)
{
    if (store->job > 0) {
        evict_unshared(store);
    }
    while (store->idle_bytes > budget) {
        evict(store, store->oldest);
    }
}

void store_free(Store *store)
{
    store_begin_scene(store);
    store_trim(store, 0);
    release(store->buckets);
    *store = (Store){0};
}

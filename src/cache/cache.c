#include "src/cache/cache.h"

#include "src/base/memory.h"

SceneCache *scene_cache_create(void)
{
    SceneCache *cache = allocate(1, sizeof *cache);
    *cache = (SceneCache){.budget = store_default_budget(), .run = 1};
    return cache;
}

void scene_cache_free(SceneCache *cache)
{
    if (cache) {
        store_free(&cache->store);
        release(cache);
    }
}

void scene_cache_set_budget(SceneCache *cache, size_t bytes)
{
    cache->budget = bytes;
    store_trim(&cache->store, bytes);
}

void scene_cache_begin_run(SceneCache *cache)
{
    cache->run_start = ++cache->run;
}

void scene_cache_next_frame(SceneCache *cache)
{
    cache->run++;
}

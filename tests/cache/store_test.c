#include <criterion/criterion.h>

#include "src/cache/store.h"

enum { MEGABYTE = 1 << 20 };

/* Each value is a counter of how often it was disposed of. */
static void count_disposal(void *value)
{
    ++*(int *)value;
}

static const StoreKind COUNTERS = {count_disposal};
static const StoreKind OTHER_COUNTERS = {count_disposal};

Test(store, evicts_the_least_recently_used_first)
{
    Store store = {0};
    int disposals[4] = {0};
    for (uint64_t i = 0; i < 4; i++) {
        store_begin_scene(&store);
        store_add(&store, &COUNTERS, i, &disposals[i], MEGABYTE);
    }
    store_find(&store, &COUNTERS, 0);
    store_begin_scene(&store);
    store_trim(&store, 2 * (size_t)MEGABYTE);
    cr_expect_arr_eq(disposals, ((int[]){0, 1, 1, 0}), sizeof disposals);
    cr_expect_null(store_find(&store, &COUNTERS, 1));
    store_free(&store);
    cr_expect_arr_eq(disposals, ((int[]){1, 1, 1, 1}), sizeof disposals);
}

Test(store, never_evicts_what_the_scene_uses)
{
    enum { COUNT = 1000 };
    Store store = {0};
    int disposals[COUNT] = {0};
    for (uint64_t i = 0; i < COUNT; i++) {
        store_add(&store, &COUNTERS, 48 * i, &disposals[i], MEGABYTE);
    }
    store_begin_scene(&store);
    for (uint64_t i = 0; i < COUNT; i += 2) {
        cr_assert_eq(store_find(&store, &COUNTERS, 48 * i), &disposals[i]);
    }
    store_trim(&store, 0);
    for (int i = 0; i < COUNT; i++) {
        cr_assert_eq(disposals[i], i % 2);
    }
    cr_expect_eq(store.bytes, (size_t)COUNT / 2 * MEGABYTE);
    store_free(&store);
}

Test(store, a_key_has_one_value_of_each_kind)
{
    Store store = {0};
    int disposals[3] = {0};
    store_add(&store, &COUNTERS, 7, &disposals[0], 1);
    store_add(&store, &OTHER_COUNTERS, 7, &disposals[1], 1);
    store_add(&store, &COUNTERS, 7, &disposals[2], 1);
    cr_expect_arr_eq(disposals, ((int[]){1, 0, 0}), sizeof disposals);
    cr_expect_eq(store_find(&store, &COUNTERS, 7), &disposals[2]);
    cr_expect_eq(store_find(&store, &OTHER_COUNTERS, 7), &disposals[1]);
    store_free(&store);
}

static void begin_job(Store *store)
{
    store_begin_job(store);
    store_begin_scene(store);
}

Test(store, among_jobs_keeps_only_what_two_of_them_have_used)
{
    enum { SHARED, ONCE, RECURRING };
    Store store = {0};
    int disposals[3] = {0};
    begin_job(&store);
    for (uint64_t i = 0; i < 3; i++) {
        store_add(&store, &COUNTERS, i + 1, &disposals[i], 1);
    }
    store_begin_scene(&store);
    store_trim(&store, MEGABYTE);
    cr_expect_arr_eq(disposals, ((int[]){0, 0, 0}), sizeof disposals, "a job's frames share all");

    begin_job(&store);
    store_find(&store, &COUNTERS, SHARED + 1);
    store_trim(&store, MEGABYTE);
    cr_expect_arr_eq(disposals, ((int[]){0, 1, 1}), sizeof disposals);

    begin_job(&store);
    store_add(&store, &COUNTERS, RECURRING + 1, &disposals[RECURRING], 1);
    begin_job(&store);
    store_trim(&store, MEGABYTE);
    cr_expect_arr_eq(disposals, ((int[]){0, 1, 1}), sizeof disposals);
    store_free(&store);
}

#include "src/render/grid/partition/duplicates.h"

#include "kernels/sampling/hash.h"
#include "src/base/map.h"

/* Unless the typical item has this many copies, it is not worth looking at them all. */
#define FEWEST_MEAN_COPIES 0.25

/* A hash table of ids, with open addressing. */
typedef struct {
    const ItemKeys *keys;
    uint32_t *slots; /* each is an id plus 1, or 0 */
    size_t size;
} IdSet;

static IdSet make_id_set(const ItemKeys *keys, uint32_t count)
{
    size_t size = 2 * (size_t)count + 1;
    return (IdSet){keys, allocate(size, sizeof(uint32_t)), size};
}

/* The slot that has an item with this one's key, or else the free one where it belongs. */
static uint32_t *slot_for(const IdSet *set, uint32_t id)
{
    const ItemKeys *keys = set->keys;
    ItemKey key = keys->key_of(keys->source, id);
    size_t key_size = offsetof(ItemKey, kind) + sizeof key.kind;
    size_t i = hash_bytes(0, &key, key_size) % set->size;
    for (; set->slots[i] != 0; i = (i + 1) % set->size) {
        ItemKey other = keys->key_of(keys->source, set->slots[i] - 1);
        if (memcmp(&key, &other, key_size) == 0) {
            break;
        }
    }
    return &set->slots[i];
}

/* As in the birthday problem, a sample of a few times the square root has many equal pairs. */
static bool has_many_copies(const ItemKeys *keys, Members members)
{
    uint32_t size = min_word(members.count, 16 * (uint32_t)sqrt(members.count));
    IdSet set = make_id_set(keys, size);
    uint32_t *counts = allocate(set.size, sizeof *counts);
    double pairs = 0;
    for (uint32_t i = 0; i < size; i++) {
        /* Not sample_member, which never takes two neighbours, as copies often are. */
        uint32_t id = members.ids[size < members.count ? hash_word(i + 1) % members.count : i];
        uint32_t *slot = slot_for(&set, id);
        pairs += *slot == id + 1 ? 0 : counts[slot - set.slots]++;
        *slot = id + 1;
    }
    release(set.slots);
    release(counts);
    return 2 * pairs * members.count > FEWEST_MEAN_COPIES * size * size;
}

Members drop_duplicates(const ItemKeys *keys, Members members)
{
    if (!has_many_copies(keys, members)) {
        return members;
    }
    IdSet set = make_id_set(keys, members.count);
    Members kept = {members.ids, 0};
    for (uint32_t i = 0; i < members.count; i++) {
        uint32_t id = members.ids[i];
        uint32_t *slot = slot_for(&set, id);
        if (*slot == 0) {
            kept.ids[kept.count++] = id;
            *slot = keys->hides_copies(keys->source, id) ? id + 1 : 0;
        }
    }
    release(set.slots);
    return kept;
}

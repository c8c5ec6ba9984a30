#include "src/render/grid/partition/families.h"

#include "src/render/grid/partition/alignment.h"

/* Each family costs every ray a visit, so it must be large, and its members close together. */
enum { MAX_FAMILIES = 6, FEWEST_MEMBERS = 512, FEWEST_NEIGHBOURS = 400 };
#define LEAST_SHARE_OF_MEMBERS (1.0f / 32.0f)

typedef struct {
    Alignment items[MAX_FAMILIES];
    uint32_t count;
    FamilyKinds kinds; /* that are sought */
} Families;

/* The narrowest cone that has a fair share, since its cells can be stretched the most. */
static Alignment next_alignment(const ShapeSample *sample, AlignmentKind kind, FamilyKinds kinds)
{
    static const float angles[] = {0.02f, 0.1f, 0.35f};
    Alignment alignment = {0};
    for (size_t i = 0; i < COUNT_OF(angles); i++) {
        alignment = find_alignment(sample, kind, angles[i]);
        if (kinds == PARALLEL_FAMILIES || aligned_share(sample, &alignment) >= 0.125f) {
            break;
        }
    }
    return alignment;
}

static void remove_aligned(ShapeSample *sample, const Alignment *alignment)
{
    size_t kept = 0;
    for (size_t i = 0; i < sample->shapes.count; i++) {
        if (!is_aligned(alignment, &sample->shapes.items[i])) {
            sample->shapes.items[kept++] = sample->shapes.items[i];
        }
    }
    sample->shapes.count = kept;
}

static void find_families(ShapeSample *sample, AlignmentKind kind, float fewest, Families *families)
{
    for (int i = 0; i < MAX_FAMILIES && families->count < MAX_FAMILIES; i++) {
        Alignment alignment = next_alignment(sample, kind, families->kinds);
        if ((float)count_aligned(sample, &alignment) * sample->weight < fewest) {
            return;
        }
        if (count_neighbours(sample, &alignment) >= FEWEST_NEIGHBOURS) {
            families->items[families->count++] = alignment;
        }
        remove_aligned(sample, &alignment);
    }
}

static uint32_t family_of(const Families *families, ItemShape shape)
{
    uint32_t family = 0;
    while (family < families->count && !is_aligned(&families->items[family], &shape)) {
        family++;
    }
    return family;
}

static Members move_families(const Items *items, Members members, const Families *families,
                             MemberGroups *groups)
{
    uint32_t *labels = allocate(members.count, sizeof *labels);
    for (uint32_t i = 0; i < members.count; i++) {
        labels[i] = family_of(families, item_shape(items, members.ids[i]));
    }
    Members rest = split_by_label(members, labels, families->count, groups);
    release(labels);
    return rest;
}

Members split_families(const Items *items, Members members, FamilyKinds kinds, MemberGroups *groups)
{
    if (members.count < FEWEST_MEMBERS) {
        return members;
    }
    Families families = {.kinds = kinds};
    ShapeSample sample = sample_shapes(items, members);
    float fewest = maxf(FEWEST_MEMBERS, LEAST_SHARE_OF_MEMBERS * (float)members.count);
    find_families(&sample, ALIGNED_SLIVERS, fewest, &families);
    find_families(&sample, ALIGNED_SHEETS, fewest, &families);
    array_free(&sample.shapes);
    return families.count > 0 ? move_families(items, members, &families, groups) : members;
}

/* One walk goes through the nodes of every snapshot in step. A "column" is one node of the scene,
 * as each snapshot has it. */
#include "src/description/timeline/match.h"

#include <string.h>

#include "src/description/description_layout.h"
#include "src/description/node_layout.h"
#include "src/description/node_table.h"
#include "src/description/timeline/movable.h"

typedef struct {
    Description *description;
    Error *error;
    size_t rows;                 /* of a column: the snapshots */
    ARRAY(const Node *) columns; /* a stack, with one for each level of the walk */
    Map matched;                 /* hashes of the columns that have been walked */
    Map motion_by_node;          /* a word of each placed node's NodeKeys hash; 0 if it is still */
    const Node *owner;           /* the innermost node of the walk that has a name; or NULL */
    uint64_t visits; /* to shapes, lights and cameras; it tells the hash which of them move */
} Matcher;

static const Node **top_column(const Matcher *matcher)
{
    return matcher->columns.items + matcher->columns.count - matcher->rows;
}

static double time_of_row(const Matcher *matcher, size_t row)
{
    return matcher->description->snapshots.snapshots.items[row].time;
}

/* "the sphere "ball"", or "this diffuse, in the sphere "ball",". */
static Phrase node_words(const Matcher *matcher, const Node *node)
{
    const char *type = node_type_name(node_type(node));
    const char *name = node_string(node, PROP_NAME);
    const Node *owner = matcher->owner;
    if (name) {
        return phrase("the %s \"%.100s\"", type, name);
    }
    return owner ? phrase("this %s, in the %s \"%.100s\",", type, node_type_name(node_type(owner)),
                          node_string(owner, PROP_NAME))
                 : phrase("this %s", type);
}

static bool explain(const Matcher *matcher, const Node *node)
{
    hint_at(&matcher->description->diagnostics, node_place(node).span, "%s",
            node_class(node) == CLASS_LIGHT
                ? "for blur and flow, move a light by putting it in a group whose transform "
                  "depends on 'time'; let all else depend on 'frame'"
                : "for blur and flow, only transforms, the camera, a mesh's 'time', a sphere's "
                  "'center' and vertices may depend on 'time'; let all else depend on 'frame'");
    return false;
}

__attribute__((noinline)) static bool fail_absent(const Matcher *matcher, const Node *node,
                                                  size_t present, size_t absent)
{
    description_error(matcher->description, matcher->error, node_place(node),
                      "%s is there when 'time' is %g, but not when it is %g",
                      node_words(matcher, node).text, time_of_row(matcher, present),
                      time_of_row(matcher, absent));
    return explain(matcher, node);
}

__attribute__((noinline)) static bool fail_changed(const Matcher *matcher, const Node *node,
                                                   Property property, size_t row)
{
    description_error(matcher->description, matcher->error, node_place(node),
                      "%s has %s '%s' when 'time' is %g than when it is %g",
                      node_words(matcher, node).text,
                      is_movable(node_type(node), property) ? "another number of" : "another",
                      property_name(property), time_of_row(matcher, row), time_of_row(matcher, 0));
    return explain(matcher, node);
}

/* The lists have different lengths. Nodes that one line of the scene made are taken for the same.
 */
__attribute__((noinline)) static bool fail_unequal_lists(const Matcher *matcher, NodeList own,
                                                         NodeList other, size_t row)
{
    bool has_more = own.count > other.count;
    NodeList longer = has_more ? own : other;
    NodeList shorter = has_more ? other : own;
    size_t i = 0;
    while (i < shorter.count &&
           node_place(shorter.items[i]).span.start == node_place(longer.items[i]).span.start) {
        i++;
    }
    return fail_absent(matcher, longer.items[i], has_more ? 0 : row, has_more ? row : 0);
}

static bool are_same_numbers(const double *a, const double *b, size_t count)
{
    for (size_t i = 0; a != b && i < count; i++) {
        if (a[i] != b[i]) {
            return false;
        }
    }
    return true;
}

static bool have_same_names(const Setting *a, const Setting *b)
{
    for (size_t i = 0; i < a->count; i++) {
        if (strcmp(a->named_nodes[i].name, b->named_nodes[i].name) != 0) {
            return false;
        }
    }
    return true;
}

static bool have_same_items(const Setting *a, const Setting *b, Kind kind)
{
    if (is_text_kind(kind)) {
        return strcmp(a->text, b->text) == 0;
    }
    if (kind == KIND_PIXELS) {
        return a->pixels->hash == b->pixels->hash;
    }
    if (a->count != b->count) {
        return false;
    }
    if (kind == KIND_FACE_LIST) {
        size_t words = a->count + 1 + a->faces[a->count];
        return a->faces[a->count] == b->faces[b->count] &&
               memcmp(a->faces, b->faces, words * sizeof(uint32_t)) == 0;
    }
    return kind == KIND_NAMED_NODES
               ? have_same_names(a, b)
               : are_same_numbers(a->numbers, b->numbers, a->count * kind_table[kind].width);
}

/* But for the nodes that they hold, which the walk comes to later. */
static bool are_same_settings(const Setting *a, const Setting *b, Kind kind)
{
    if (!a || !b || a->holds != b->holds) {
        return false;
    }
    switch ((Holds)a->holds) {
    case HOLDS_NUMBER:
        return a->number == b->number;
    case HOLDS_NUMBERS:
        return are_same_numbers(a->numbers, b->numbers, kind_table[kind].width);
    case HOLDS_NODE:
        return true;
    case HOLDS_CHILDREN:
        return a->count == b->count;
    case HOLDS_OTHER:
        break;
    }
    return have_same_items(a, b, kind);
}

/* Compares the properties that `setter`, which is one of the two nodes, has set. */
static bool compare_properties(const Matcher *matcher, const Node *setter, size_t row, bool *moves)
{
    const Node *node = top_column(matcher)[0];
    const Node *other = top_column(matcher)[row];
    for (size_t i = 0; i < setter->setting_count; i++) {
        Property property = setter->settings[i].property;
        const Setting *own = node_setting(node, property);
        bool is_compared = property == PROP_CHILDREN || (own && setter != node);
        if (is_compared || are_same_settings(own, node_setting(other, property),
                                             field_of(node->type, property)->kind)) {
            continue;
        }
        if (!is_movable(node->type, property) ||
            movable_numbers(node, property).count != movable_numbers(other, property).count) {
            return fail_changed(matcher, node, property, row);
        }
        *moves = true;
    }
    return true;
}

static bool compare_row(const Matcher *matcher, size_t row, bool *moves)
{
    const Node *node = top_column(matcher)[0];
    const Node *other = top_column(matcher)[row];
    if (node->type != other->type) {
        return fail_absent(matcher, node, 0, row);
    }
    if (node_children(node).count != node_children(other).count) {
        return fail_unequal_lists(matcher, node_children(node), node_children(other), row);
    }
    return compare_properties(matcher, node, row, moves) &&
           compare_properties(matcher, other, row, moves);
}

/* Properties go by their names, as in hash.c, since fingerprints hold the result. */
static uint64_t hash_movable(const Node *const *nodes, size_t count)
{
    uint64_t hash = 0;
    for (size_t key = 0; key < count; key++) {
        uint64_t sum = 0;
        for (size_t i = 0; i < nodes[key]->setting_count; i++) {
            Property property = nodes[key]->settings[i].property;
            if (is_movable(nodes[key]->type, property)) {
                const char *name = property_name(property);
                NumberRun run = movable_numbers(nodes[key], property);
                sum += hash_bytes(hash_bytes(0, name, strlen(name)), run.numbers,
                                  run.count * sizeof(double));
            }
        }
        hash = hash_bytes(hash, &sum, sizeof sum);
    }
    return hash;
}

static void add_mover(Matcher *matcher, uint64_t hash)
{
    Snapshots *snapshots = &matcher->description->snapshots;
    size_t bytes = matcher->rows * sizeof(const Node *);
    const Node **nodes =
        memcpy(arena_allocate(&snapshots->arena, bytes), top_column(matcher), bytes);
    map_put(&snapshots->mover_by_node, nodes, sizeof *nodes, (uint32_t)snapshots->movers.count);
    array_push(&snapshots->movers, (NodeKeys){nodes, hash});
    uint64_t words[] = {matcher->visits, hash};
    snapshots->hash = hash_bytes(snapshots->hash, words, sizeof words);
}

__attribute__((noinline)) static bool fail_split(const Matcher *matcher, const Node *node)
{
    return description_error(matcher->description, matcher->error, node_place(node),
                             "%s is used in several places, and at other values of 'time' another "
                             "node stands in only some of them",
                             node_words(matcher, node).text);
}

/* One node has one motion, so all its uses must agree on what it becomes. */
static bool record_motion(Matcher *matcher, bool moves)
{
    const Node *node = top_column(matcher)[0];
    uint32_t keys = key_count(description_timeline(matcher->description));
    uint64_t hash = moves ? hash_movable(top_column(matcher), keys) : 0;
    uint32_t word = moves ? (uint32_t)hash | 1u : 0;
    uint32_t earlier = 0;
    if (map_find(&matcher->motion_by_node, &node, sizeof node, &earlier)) {
        return earlier == word || fail_split(matcher, node);
    }
    map_put(&matcher->motion_by_node, &node, sizeof node, word);
    if (moves) {
        add_mover(matcher, hash);
    }
    return true;
}

static size_t count_parts(const Setting *setting, Kind kind)
{
    if (setting->holds == HOLDS_CHILDREN || kind == KIND_NAMED_NODES) {
        return setting->count;
    }
    return setting->holds == HOLDS_NODE ? 1 : 0;
}

static const Node *part_of(const Setting *setting, size_t index)
{
    if (setting->holds == HOLDS_NODE) {
        return setting->node;
    }
    return setting->holds == HOLDS_CHILDREN ? setting->children[index]
                                            : setting->named_nodes[index].node;
}

static bool match_top_column(Matcher *matcher);

static bool match_parts(Matcher *matcher, const Node *node)
{
    for (size_t i = 0; i < node->setting_count; i++) {
        Property property = node->settings[i].property;
        size_t count = count_parts(&node->settings[i], field_of(node->type, property)->kind);
        for (size_t part = 0; part < count; part++) {
            const Node **column = array_extend(&matcher->columns, matcher->rows);
            const Node **parents = column - matcher->rows;
            for (size_t row = 0; row < matcher->rows; row++) {
                column[row] = part_of(node_setting(parents[row], property), part);
            }
            if (!match_top_column(matcher)) {
                return false;
            }
        }
    }
    return true;
}

static bool match_node(Matcher *matcher, const Node *node)
{
    bool moves = false;
    for (size_t row = 1; row < matcher->rows; row++) {
        if (top_column(matcher)[row] != node && !compare_row(matcher, row, &moves)) {
            return false;
        }
    }
    const Node *outer = matcher->owner;
    bool is_good = record_motion(matcher, moves);
    matcher->owner = node_string(node, PROP_NAME) ? node : outer;
    is_good = is_good && match_parts(matcher, node);
    matcher->owner = outer;
    return is_good;
}

/* It also pops the column. */
static bool match_top_column(Matcher *matcher)
{
    const Node **column = top_column(matcher);
    uint64_t hash = hash_bytes(0, column, matcher->rows * sizeof *column);
    matcher->visits += (node_class(column[0]) & (CLASS_SHAPE | CLASS_LIGHT | CLASS_CAMERA)) != 0;
    bool is_good =
        !map_add(&matcher->matched, &hash, sizeof hash) || match_node(matcher, column[0]);
    matcher->columns.count -= matcher->rows;
    return is_good;
}

enum { CAMERA_LIST, FILM_LIST, INTEGRATOR_LIST, PLACED_LIST, TOP_LEVEL_LISTS };

static NodeList top_level_list(const Snapshot *snapshot, int list)
{
    const Node *const *singletons[] = {&snapshot->camera, &snapshot->film, &snapshot->integrator};
    return list == PLACED_LIST ? snapshot->nodes
                               : (NodeList){singletons[list], *singletons[list] ? 1 : 0};
}

static bool match_top_level(Matcher *matcher, int list)
{
    const Snapshot *snapshots = matcher->description->snapshots.snapshots.items;
    NodeList own = top_level_list(snapshots, list);
    for (size_t row = 1; row < matcher->rows; row++) {
        NodeList other = top_level_list(&snapshots[row], list);
        if (other.count != own.count) {
            return fail_unequal_lists(matcher, own, other, row);
        }
    }
    for (size_t i = 0; i < own.count; i++) {
        for (size_t row = 0; row < matcher->rows; row++) {
            array_push(&matcher->columns, top_level_list(&snapshots[row], list).items[i]);
        }
        if (!match_top_column(matcher)) {
            return false;
        }
    }
    return true;
}

bool match_snapshots(Description *description, Error *error)
{
    Matcher matcher = {description, error, .rows = description->snapshots.snapshots.count};
    bool is_good = true;
    for (int list = 0; is_good && list < TOP_LEVEL_LISTS; list++) {
        is_good = match_top_level(&matcher, list);
    }
    array_free(&matcher.columns);
    map_free(&matcher.matched);
    map_free(&matcher.motion_by_node);
    return is_good;
}

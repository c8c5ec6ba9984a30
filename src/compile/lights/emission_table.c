/* A quadtree is refined from the top, and its leaves are valued by point samples of the texture.
 * Images say where to refine, so a lamp of one texel is found at little cost. A procedural texture
 * cannot, and is sampled evenly. */
#include "src/compile/lights/emission_table.h"

#include "kernels/light/emission_quadtree.h"
#include "kernels/texture/context.h"
#include "src/base/runtime.h"

enum { MAX_DEPTH = 14, MAX_IMAGES = 16, MAX_CHUNKS = 256, PATCHES_PER_CHUNK = 1024 };

/* About this many leaves of a surface are worth telling apart, unless the scene has more than
 * FULL_TABLES. A procedural texture gets some times as many, and again if its light is sparse. */
enum { LEAVES = 4096, FULL_TABLES = 16, PROCEDURAL_FACTOR = 4, SPARSE_FACTOR = 16 };

/* One surface that is being tabulated. */
typedef struct {
    const SceneView *view;
    const Surface *surface;
    uint32_t primitive_count;
    const EmissionTabulator *tabulator;
    uint32_t images[MAX_IMAGES]; /* among the tabulator's */
    int image_count;
    bool is_procedural;
    double area;
    float leaves;
    float even_leaves; /* 0 unless it is procedural */
} Emitter;

static void note_image(Emitter *emitter, EmissionTabulator *tabulator, uint32_t texture)
{
    if (emitter->image_count == MAX_IMAGES) {
        emitter->is_procedural = true;
        return;
    }
    uint32_t index = (uint32_t)tabulator->images.count;
    if (!map_find(&tabulator->image_by_texture, &texture, sizeof texture, &index)) {
        TexelRanges ranges = texel_ranges_build(&emitter->view->textures[texture]);
        array_push(&tabulator->images, ranges);
        map_put(&tabulator->image_by_texture, &texture, sizeof texture, index);
    }
    emitter->images[emitter->image_count++] = index;
}

static void note_program(Emitter *emitter, EmissionTabulator *tabulator,
                         const TextureProgram *program)
{
    emitter->is_procedural |= (program->lookups & ~(1u << OP_IMAGE | 1u << OP_VERTEX_COLOR)) != 0;
    for (uint32_t i = 0; i < program->length; i++) {
        Instruction instruction = emitter->view->instructions[program->first_instruction + i];
        if (instruction.opcode == OP_IMAGE) {
            note_image(emitter, tabulator, instruction.operands[0]);
        }
    }
}

/* Finds what makes a texture vary. */
static void note_inputs(Emitter *emitter, EmissionTabulator *tabulator, uint32_t index)
{
    if (index == NONE) {
        return;
    }
    const Texture *texture = &emitter->view->textures[index];
    bool is_pattern = texture->kind == TEXTURE_CHECKER || texture->kind == TEXTURE_NOISE;
    emitter->is_procedural |= is_pattern;
    if (texture->kind == TEXTURE_IMAGE) {
        note_image(emitter, tabulator, index);
    } else if (texture->kind == TEXTURE_PROGRAM) {
        note_program(emitter, tabulator, &texture->program);
    } else if (texture_has_inputs(texture)) {
        note_inputs(emitter, tabulator, texture->a.texture);
        note_inputs(emitter, tabulator, is_pattern ? texture->b.texture : NONE);
    }
}

/* One primitive whose quadtree is being built. */
typedef struct {
    const Emitter *emitter;
    uint32_t primitive;
    PrimitiveKind kind;
    float area_share; /* of the surface's */
    QuadtreeNodes *nodes;
} Builder;

/* A part of the unit square. */
typedef struct {
    Vec2 corner;
    float size;
    int depth;
} Patch;

/* With L the radiance and J the square's Jacobian, the first three are means over a patch. */
typedef struct {
    double power;         /* L J */
    double second_moment; /* L^2 J */
    double power_squared; /* (L J)^2 */
    float samples;
    float doubt; /* in proportion to the power that the samples may have missed */
    uint32_t node;
} PatchSummary;

static Hit hit_in_patch(const Builder *builder, Patch patch, float x, float y)
{
    Vec2 point = vec2(fmaf(x, patch.size, patch.corner.x), fmaf(y, patch.size, patch.corner.y));
    return (Hit){0.0f, square_to_hit(builder->kind, point), builder->primitive, 0};
}

static TextureContext context_at(const Emitter *emitter, Hit hit)
{
    return texture_context_at(emitter->view, emitter->surface, hit, emitter->view->features);
}

/* The most that any of the images has. On a curved primitive, the patch's texture coordinates bulge
 * past those of its corners. */
static ImageDetail detail_in(const Builder *builder, Patch patch)
{
    const Emitter *emitter = builder->emitter;
    TextureContext corners[4];
    for (int i = 0; emitter->image_count > 0 && i < 4; i++) {
        corners[i] =
            context_at(emitter, hit_in_patch(builder, patch, (float)(i & 1), (float)(i >> 1)));
    }
    bool is_curved = builder->kind == PRIMITIVE_SPHERE || builder->kind == PRIMITIVE_TUBE;
    ImageDetail most = {0.0f, 0.0f};
    for (int i = 0; i < emitter->image_count; i++) {
        const TexelRanges *ranges = &emitter->tabulator->images.items[emitter->images[i]];
        Vec2 uvs[4];
        for (int corner = 0; corner < 4; corner++) {
            uvs[corner] = image_uv_in_context(ranges->image, &corners[corner]);
        }
        ImageDetail detail = image_detail(ranges, uvs, 4, is_curved ? 0.5f : 0.0f);
        most.contrast = maxf(detail.contrast, most.contrast);
        most.texels = detail.contrast > 0.0f ? maxf(detail.texels, most.texels) : most.texels;
    }
    return most;
}

static PatchSummary sample_leaf(const Builder *builder, Patch patch, float doubt)
{
    /* A rotated grid, which has four different rows and columns. */
    static const Vec2 places[] = {
        {0.375f, 0.125f}, {0.875f, 0.375f}, {0.125f, 0.625f}, {0.625f, 0.875f}};
    const Emitter *emitter = builder->emitter;
    PatchSummary leaf = {.samples = 4.0f, .doubt = doubt, .node = NONE};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        Hit hit = hit_in_patch(builder, patch, places[i].x, places[i].y);
        TextureContext context = context_at(emitter, hit);
        Vec3 color =
            color_at(emitter->view, emitter->surface->emission, &context, emitter->view->features);
        double radiance = (double)clampf(average(color), 0.0f, 1e37f);
        double power = radiance * (double)square_jacobian(builder->kind, hit.uv);
        leaf.power += 0.25 * power;
        leaf.second_moment += 0.25 * power * radiance;
        leaf.power_squared += 0.25 * power * power;
    }
    return leaf;
}

/* A quadrant whose few samples are dark may yet hold light, so it is lent some of its siblings'. No
 * share is 0, since photons have no other way to start there. */
static QuadtreeNode node_over(const PatchSummary quadrants[4], const PatchSummary *whole)
{
    const double least_loan = 0.002;
    double weights[4];
    double total = 0;
    for (int i = 0; i < 4; i++) {
        float doubt = whole->doubt > 0.0f ? quadrants[i].doubt / whole->doubt : 0.0f;
        double loan = least_loan + (double)(doubt * 2.0f / sqrtf(quadrants[i].samples));
        weights[i] = fmax(quadrants[i].power / whole->power, loan);
        total += weights[i];
    }
    QuadtreeNode node;
    for (int i = 0; i < 4; i++) {
        node.shares[i] = (float)(weights[i] / total);
        node.children[i] = quadrants[i].node;
    }
    return node;
}

static PatchSummary build_patch(const Builder *builder, Patch patch)
{
    const Emitter *emitter = builder->emitter;
    float area_share = builder->area_share * square(patch.size);
    ImageDetail detail = detail_in(builder, patch);
    int least_depth = builder->kind == PRIMITIVE_TRIANGLE ? 0 : 2;
    bool hides_detail =
        detail.texels > 1.0f && detail.contrast * area_share * emitter->leaves > 1.0f;
    bool is_refined =
        patch.depth < least_depth || hides_detail || area_share * emitter->even_leaves > 1.0f;
    if (!is_refined || patch.depth == MAX_DEPTH) {
        float contrast = detail.contrast + (emitter->is_procedural ? 1.0f : 0.0f);
        return sample_leaf(builder, patch, contrast * area_share);
    }
    size_t first_node = builder->nodes->count;
    PatchSummary quadrants[4];
    PatchSummary whole = {.node = NONE};
    float half = 0.5f * patch.size;
    for (int i = 0; i < 4; i++) {
        Vec2 corner =
            vec2(patch.corner.x + (i & 1 ? half : 0.0f), patch.corner.y + (i & 2 ? half : 0.0f));
        quadrants[i] = build_patch(builder, (Patch){corner, half, patch.depth + 1});
        whole.power += 0.25 * quadrants[i].power;
        whole.second_moment += 0.25 * quadrants[i].second_moment;
        whole.power_squared += 0.25 * quadrants[i].power_squared;
        whole.samples += quadrants[i].samples;
        whole.doubt += quadrants[i].doubt;
    }
    /* Even sampling of the patch adds a relative variance of less than this. */
    const double tolerance = 0.05;
    if (whole.power_squared <= (1 + tolerance) * whole.power * whole.power) {
        builder->nodes->count = first_node;
        return whole;
    }
    whole.node = (uint32_t)builder->nodes->count;
    array_push(builder->nodes, node_over(quadrants, &whole));
    return whole;
}

/* A quadtree gives up sampling a sphere by solid angle, so there it has more to make up for. */
static bool repays_quadtree(PrimitiveKind kind, const PatchSummary *whole)
{
    double least_gain = kind == PRIMITIVE_SPHERE ? 4 : 1.25;
    return whole->second_moment > least_gain * whole->power * whole->power;
}

/* Consecutive primitives, which one thread tabulates. Their nodes are numbered from 0. */
typedef struct {
    QuadtreeNodes nodes;
    double power;
    double second_moment;
    double unevenness; /* over `power`, the relative second moment without any quadtree */
} Chunk;

typedef struct {
    const Emitter *emitter;
    PrimitiveEmission *table;
    uint32_t chunk_size;
    uint32_t chunk_count;
    Chunk chunks[MAX_CHUNKS];
} Tabulation;

static PrimitiveVectors nth_primitive(const Emitter *emitter, uint32_t n)
{
    return primitive_read(emitter->view->world.primitives + emitter->surface->first_primitive + n);
}

static uint32_t chunk_end(const Tabulation *work, size_t index)
{
    return min_word(((uint32_t)index + 1) * work->chunk_size, work->emitter->primitive_count);
}

static void tabulate_chunk(void *argument, size_t index)
{
    Tabulation *work = argument;
    const Emitter *emitter = work->emitter;
    Chunk chunk = {.nodes = work->chunks[index].nodes};
    chunk.nodes.count = 0;
    for (uint32_t i = (uint32_t)index * work->chunk_size; i < chunk_end(work, index); i++) {
        PrimitiveVectors p = nth_primitive(emitter, i);
        double share = (double)primitive_area(p, FEATURE_CURVED) / emitter->area;
        work->table[i] = (PrimitiveEmission){0.0f, NONE};
        if (!(share > 0)) {
            continue;
        }
        Builder builder = {emitter, emitter->surface->first_primitive + i, tag_kind(p.tag),
                           (float)share, &chunk.nodes};
        size_t first_node = chunk.nodes.count;
        PatchSummary whole = build_patch(&builder, (Patch){{0.0f, 0.0f}, 1.0f, 0});
        if (!repays_quadtree(builder.kind, &whole)) {
            chunk.nodes.count = first_node;
            whole.node = NONE;
        }
        work->table[i] = (PrimitiveEmission){(float)whole.power, whole.node};
        chunk.power += share * whole.power;
        chunk.second_moment += share * whole.second_moment;
        chunk.unevenness += whole.power > 0 ? share * whole.second_moment / whole.power : 0;
    }
    work->chunks[index] = chunk;
}

/* Gives the sums over the whole surface. */
static Chunk tabulate_chunks(Tabulation *work)
{
    parallel_for(work->chunk_count, tabulate_chunk, work);
    Chunk all = {0};
    for (uint32_t i = 0; i < work->chunk_count; i++) {
        all.power += work->chunks[i].power;
        all.second_moment += work->chunks[i].second_moment;
        all.unevenness += work->chunks[i].unevenness;
    }
    return all;
}

static uint32_t renumbered(uint32_t node, uint32_t offset)
{
    return node == NONE ? NONE : node + offset;
}

static void move_nodes(Tabulation *work, size_t index, QuadtreeNodes *nodes)
{
    uint32_t offset = (uint32_t)nodes->count;
    QuadtreeNodes *own = &work->chunks[index].nodes;
    for (size_t i = 0; i < own->count; i++) {
        QuadtreeNode node = own->items[i];
        for (int quadrant = 0; quadrant < 4; quadrant++) {
            node.children[quadrant] = renumbered(node.children[quadrant], offset);
        }
        array_push(nodes, node);
    }
    for (uint32_t i = (uint32_t)index * work->chunk_size; i < chunk_end(work, index); i++) {
        work->table[i].root = renumbered(work->table[i].root, offset);
    }
    array_free(own);
}

static void drop_nodes(Tabulation *work, size_t index)
{
    for (uint32_t i = (uint32_t)index * work->chunk_size; i < chunk_end(work, index); i++) {
        work->table[i].root = NONE;
    }
    array_free(&work->chunks[index].nodes);
}

/* A small surface is not worth waking other threads for. */
static uint32_t chunk_size_for(const Emitter *emitter)
{
    uint32_t patches =
        emitter->primitive_count + (uint32_t)(emitter->leaves + emitter->even_leaves);
    return emitter->primitive_count / min_word(patches / PATCHES_PER_CHUNK + 1, MAX_CHUNKS) + 1;
}

static Emitter describe_emitter(EmissionTabulator *tabulator, const SceneView *view,
                                const Surface *surface, uint32_t primitive_count)
{
    Emitter emitter = {view, surface, primitive_count, .tabulator = tabulator};
    note_inputs(&emitter, tabulator, surface->emission.texture);
    for (uint32_t i = 0; i < primitive_count; i++) {
        emitter.area += (double)primitive_area(nth_primitive(&emitter, i), FEATURE_CURVED);
    }
    emitter.leaves = LEAVES * minf(FULL_TABLES / (float)tabulator->table_count, 1.0f);
    emitter.even_leaves = emitter.is_procedural ? PROCEDURAL_FACTOR * emitter.leaves : 0.0f;
    return emitter;
}

PrimitiveEmission *tabulate_emission(EmissionTabulator *tabulator, const SceneView *view,
                                     const Surface *surface, uint32_t primitive_count)
{
    Emitter emitter = describe_emitter(tabulator, view, surface, primitive_count);
    Tabulation work = {.emitter = &emitter,
                       .table = allocate(primitive_count, sizeof *work.table),
                       .chunk_size = chunk_size_for(&emitter)};
    work.chunk_count = (primitive_count + work.chunk_size - 1) / work.chunk_size;
    Chunk all = tabulate_chunks(&work);
    const double sparse_share = 0.01;
    if (emitter.is_procedural && all.power * all.power <= sparse_share * all.second_moment) {
        emitter.even_leaves *= SPARSE_FACTOR;
        all = tabulate_chunks(&work);
    }
    /* A finely cut mesh follows its texture by the light tree alone, and in leaner kernels. */
    const double least_gain = 1.5;
    for (uint32_t i = 0; i < work.chunk_count; i++) {
        if (all.unevenness > least_gain * all.power) {
            move_nodes(&work, i, tabulator->nodes);
        } else {
            drop_nodes(&work, i);
        }
    }
    float mean = all.power > 0 ? (float)all.power : 1e-4f * average(surface->emission.value);
    for (uint32_t i = 0; i < primitive_count; i++) {
        work.table[i].radiance = maxf(work.table[i].radiance, 0.01f * mean);
    }
    return work.table;
}

void emission_tabulator_free(EmissionTabulator *tabulator)
{
    for (size_t i = 0; i < tabulator->images.count; i++) {
        texel_ranges_free(&tabulator->images.items[i]);
    }
    array_free(&tabulator->images);
    map_free(&tabulator->image_by_texture);
}

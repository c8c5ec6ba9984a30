/* Runs a scene's directives, in two passes. The first parses every file, and finds the version and
 * the declarations, since pbrt-v4 lets a name be used before it is defined. The second translates.
 */
#include "src/import/scene/pbrt/pbrt.h"

#include "src/import/scene/pbrt/translator.h"

enum { MAX_EARLY_DEPTH = 256, MAX_DEFAULTS = 256 };

typedef void Pass(Translator *translator, const Directive *directive);

static void *keep(Translator *translator, const void *item, size_t size)
{
    return memcpy(arena_allocate(&translator->arena, size), item, size);
}

static const Parameters *defaults_of(const GraphicsState *state, Keyword keyword)
{
    switch (keyword) {
    case KEYWORD_SHAPE:
        return state->defaults[TARGET_SHAPE];
    case KEYWORD_LIGHT_SOURCE:
    case KEYWORD_AREA_LIGHT_SOURCE:
        return state->defaults[TARGET_LIGHT];
    case KEYWORD_MATERIAL:
    case KEYWORD_MAKE_NAMED_MATERIAL:
        return state->defaults[TARGET_MATERIAL];
    case KEYWORD_MAKE_NAMED_MEDIUM:
        return state->defaults[TARGET_MEDIUM];
    case KEYWORD_TEXTURE:
        return state->defaults[TARGET_TEXTURE];
    default:
        return NULL;
    }
}

Parameters pbrt_parameters(Translator *translator, const Directive *directive)
{
    return (Parameters){
        .translator = translator,
        .importer = translator->importer,
        .directive = directive,
        .span = directive->span,
        .space = translator->state.space,
        .defaults = defaults_of(&translator->state, directive->keyword),
    };
}

void pbrt_complain(const Parameters *at, Span span, Phrase problem)
{
    if (at->translator->is_v3) {
        importer_warn(at->importer, span, "%s, so it is left out", problem.text);
    } else {
        importer_error(at->importer, span, "%s", problem.text);
    }
}

/* Names */

static uint32_t binding_index(Translator *translator, Namespace space, const char *name)
{
    uint32_t index = (uint32_t)translator->bindings.count;
    if (!map_find(&translator->names[space], name, strlen(name) + 1, &index)) {
        map_put(&translator->names[space], name, strlen(name) + 1, index);
        array_push(&translator->bindings, (Binding){0});
    }
    return index;
}

static void bind(Translator *translator, Namespace space, const char *name, const void *meaning)
{
    uint32_t index = binding_index(translator, space, name);
    Binding *binding = &translator->bindings.items[index];
    if (translator->is_v3 && space <= NAMES_MATERIAL && binding->meaning) {
        array_push(&translator->hidden, (HiddenMeaning){index, binding->meaning});
    }
    binding->meaning = meaning;
}

/* NAMESPACE_COUNT if it declares no texture, material or medium. */
static Namespace declared_namespace(const Directive *directive)
{
    switch (directive->keyword) {
    case KEYWORD_TEXTURE:
        return strcmp(directive->words[1], "float") == 0 ? NAMES_FLOAT_TEXTURE
                                                         : NAMES_SPECTRUM_TEXTURE;
    case KEYWORD_MAKE_NAMED_MATERIAL:
        return NAMES_MATERIAL;
    case KEYWORD_MAKE_NAMED_MEDIUM:
        return NAMES_MEDIUM;
    default:
        return NAMESPACE_COUNT;
    }
}

static void define(Translator *translator, const Directive *directive)
{
    Parameters parameters = pbrt_parameters(translator, directive);
    Namespace space = declared_namespace(directive);
    const char *name = directive->words[0];
    uint32_t index = binding_index(translator, space, name);
    translator->bindings.items[index].declaration = NULL;
    const void *meaning = NULL;
    if (space == NAMES_MATERIAL) {
        const char *kind = pbrt_string(&parameters, "type", NULL);
        if (!kind) {
            pbrt_complain(&parameters, directive->span, phrase("this material has no \"type\""));
        }
        meaning = pbrt_make_material(&parameters, kind ? kind : "matte", name);
    } else if (space == NAMES_MEDIUM) {
        meaning = pbrt_make_medium(&parameters);
    } else {
        meaning = pbrt_make_texture(&parameters);
    }
    bind(translator, space, name, meaning);
}

const void *pbrt_look_up(Translator *translator, Namespace space, const char *name)
{
    uint32_t index = binding_index(translator, space, name);
    const Directive *declaration = translator->bindings.items[index].declaration;
    if (declaration && translator->early_depth == MAX_EARLY_DEPTH) {
        importer_error(translator->importer, declaration->span,
                       "names are used before their definitions past the limit of %d deep",
                       MAX_EARLY_DEPTH);
    } else if (declaration) {
        translator->early_depth++;
        define(translator, declaration);
        translator->early_depth--;
    }
    return translator->bindings.items[index].meaning;
}

/* Blocks */

static void pop_state(const Parameters *at)
{
    Translator *translator = at->translator;
    Keyword keyword = at->directive->keyword;
    if (translator->stack.count == 0) {
        pbrt_complain(at, at->span, phrase("this %s ends no block", pbrt_keyword_name(keyword)));
        return;
    }
    const GraphicsState *saved = &translator->stack.items[--translator->stack.count];
    if (keyword == KEYWORD_TRANSFORM_END) {
        translator->state.transform = saved->transform;
        return;
    }
    translator->state = *saved;
    while (translator->hidden.count > saved->hidden_count) {
        HiddenMeaning hidden = translator->hidden.items[--translator->hidden.count];
        translator->bindings.items[hidden.binding].meaning = hidden.meaning;
    }
}

static void push_state(Translator *translator)
{
    translator->state.hidden_count = translator->hidden.count;
    array_push(&translator->stack, translator->state);
}

static void add_defaults(const Parameters *at)
{
    static const char *const targets[] = {"shape", "light", "material", "medium", "texture"};
    size_t target = 0;
    while (target < TARGET_COUNT && strcmp(at->directive->words[0], targets[target]) != 0) {
        target++;
    }
    if (target == TARGET_COUNT) {
        importer_error(at->importer, at->span,
                       "Attribute takes shape, light, material, medium or texture");
        return;
    }
    Parameters *added = keep(at->translator, at, sizeof *at);
    added->defaults = at->translator->state.defaults[target];
    at->translator->state.defaults[target] = added;
    size_t count = 0;
    for (const Parameters *link = added; link; link = link->defaults) {
        count++;
    }
    if (count > MAX_DEFAULTS) {
        importer_error(at->importer, at->span, "the attributes in force are past the limit of %d",
                       MAX_DEFAULTS);
    }
}

/* Shapes and objects */

Affine pbrt_to_scene(const Parameters *at)
{
    Affine to_world = pbrt_still_transform(at, &at->translator->state.transform);
    return affine_compose(&at->translator->to_scene, &to_world);
}

static const Node *finish_with_matrix(Draft shape, const Affine *transform)
{
    double rows[16] = {[15] = 1};
    memcpy(rows, transform->m, sizeof transform->m);
    draft_matrix(shape, rows);
    return draft_finish(shape);
}

void pbrt_place_shape(const Parameters *at, Draft shape, const Affine *local)
{
    Translator *translator = at->translator;
    Affine transform = translator->object_begin
                           ? pbrt_still_transform(at, &translator->state.transform)
                           : pbrt_to_scene(at);
    transform = local ? affine_compose(&transform, local) : transform;
    const Node *node = finish_with_matrix(shape, &transform);
    if (translator->object_begin) {
        array_push(&translator->object_shapes, node);
    } else {
        importer_place(at->importer, node);
    }
}

static void begin_object(const Parameters *at)
{
    if (at->translator->object_begin) {
        importer_error(at->importer, at->span, "an object cannot begin inside another");
    }
    at->translator->object_begin = at->directive;
    push_state(at->translator);
}

static void end_object(const Parameters *at)
{
    Translator *translator = at->translator;
    const Directive *begin = translator->object_begin;
    if (!begin) {
        pbrt_complain(at, at->span, phrase("this ObjectEnd ends no object"));
        return;
    }
    Draft group = draft_begin(at->importer, NODE_GROUP, begin->span);
    for (size_t i = 0; i < translator->object_shapes.count; i++) {
        draft_child(group, translator->object_shapes.items[i]);
    }
    const Node *node = draft_finish(group);
    importer_name(at->importer, node, begin->words[0]);
    bind(translator, NAMES_OBJECT, begin->words[0], node);
    translator->object_begin = NULL;
    translator->object_shapes.count = 0;
    pop_state(at);
}

static Draft begin_instance(const Parameters *at, const Node *object)
{
    Draft instance = draft_begin(at->importer, NODE_INSTANCE, at->span);
    draft_node(instance, PROP_OF, object);
    draft_string(instance, PROP_NAME, at->directive->words[0]);
    return instance;
}

static void complain_of_object(const Parameters *at)
{
    pbrt_complain(at, at->span, phrase("the object '%s' is not defined", at->directive->words[0]));
}

static void add_instance(const Parameters *at)
{
    Translator *translator = at->translator;
    const Node *object = pbrt_look_up(translator, NAMES_OBJECT, at->directive->words[0]);
    if (object) {
        pbrt_place_shape(at, begin_instance(at, object), NULL);
    } else if (translator->object_begin) {
        complain_of_object(at);
    } else {
        PendingInstance pending = {at->directive, pbrt_to_scene(at)};
        array_push(&translator->pending_instances, pending);
    }
}

static void place_pending_instances(Translator *translator)
{
    for (size_t i = 0; i < translator->pending_instances.count; i++) {
        const PendingInstance *pending = &translator->pending_instances.items[i];
        Parameters at = pbrt_parameters(translator, pending->directive);
        const Node *object = pbrt_look_up(translator, NAMES_OBJECT, at.directive->words[0]);
        if (object) {
            importer_place(at.importer,
                           finish_with_matrix(begin_instance(&at, object), &pending->to_world));
        } else {
            complain_of_object(&at);
        }
    }
}

/* The other directives */

static void name_coordinate_system(Translator *translator, const char *name, const Affine *at)
{
    bind(translator, NAMES_COORDINATE_SYSTEM, name, keep(translator, at, TIME_COUNT * sizeof *at));
}

static void use_coordinate_system(const Parameters *at)
{
    const char *name = at->directive->words[0];
    const Affine *system = pbrt_look_up(at->translator, NAMES_COORDINATE_SYSTEM, name);
    if (system) {
        memcpy(at->translator->state.transform.at, system, TIME_COUNT * sizeof *system);
    } else {
        importer_warn(at->importer, at->span, "the coordinate system '%s' is not defined", name);
    }
}

static void set_camera(const Parameters *at)
{
    Translator *translator = at->translator;
    Affine to_camera = pbrt_still_transform(at, &translator->state.transform);
    Affine to_world = affine_inverse(&to_camera);
    if (!affine_is_finite(&to_world)) {
        importer_error(at->importer, at->span, "the camera's transform flattens the scene");
    }
    translator->view.camera = *at;
    translator->view.camera_to_world = to_world;
    translator->view.medium = translator->state.outside;
    translator->view.is_given = true;
    name_coordinate_system(translator, "camera", (Affine[]){to_world, to_world});
}

static void begin_world(Translator *translator)
{
    /* pbrt-v3 gives the camera the medium that is current at the end, outside all blocks. */
    if (translator->is_v3) {
        translator->view.medium = translator->state.outside;
    }
    translator->view.is_given = true;
    translator->state.transform = (TransformState){.at = {AFFINE_IDENTITY, AFFINE_IDENTITY}};
    name_coordinate_system(translator, "world", translator->state.transform.at);
    pbrt_begin_world(translator);
}

static const Node *find_medium(const Parameters *at, const char *name)
{
    const Node *medium = *name ? pbrt_look_up(at->translator, NAMES_MEDIUM, name) : NULL;
    if (*name && !medium) {
        pbrt_complain(at, at->span, phrase("the medium '%s' is not defined", name));
    }
    return medium;
}

static void set_color_space(const Parameters *at)
{
    RgbSpace space = pbrt_find_color_space(at->directive->words[0]);
    if (space == SPACE_COUNT) {
        importer_error(at->importer, at->span,
                       "the colour space must be srgb, rec2020, aces2065-1 or dci-p3");
    } else {
        at->translator->state.space = space;
    }
}

static void set_option(const Parameters *at)
{
    at->translator->view.seed = pbrt_number(at, "seed", at->translator->view.seed);
    pbrt_ignore(at, "disabletexturefiltering disablewavelengthjitter displacementedgescale "
                    "msereferenceimage msereferenceout pixelstats rendercoordsys wavefront");
    pbrt_warn_unused(at, "Option");
}

static void change_state(const Parameters *at, GraphicsState *state)
{
    const char *const *words = at->directive->words;
    switch (at->directive->keyword) {
    case KEYWORD_ACTIVE_TRANSFORM:
        state->transform.is_frozen[TIME_START] = strcmp(words[0], "EndTime") == 0;
        state->transform.is_frozen[TIME_END] = strcmp(words[0], "StartTime") == 0;
        break;
    case KEYWORD_REVERSE_ORIENTATION:
        state->is_reversed = !state->is_reversed;
        break;
    case KEYWORD_MATERIAL:
        state->material = pbrt_make_material(at, words[0], NULL);
        break;
    case KEYWORD_NAMED_MATERIAL:
        state->material = pbrt_find_material(at, at->span, words[0]);
        break;
    case KEYWORD_AREA_LIGHT_SOURCE:
        state->area_light = pbrt_make_area_light(at);
        break;
    case KEYWORD_MEDIUM_INTERFACE:
        state->inside = find_medium(at, words[0]);
        state->outside = find_medium(at, words[1]);
        break;
    default:
        pbrt_change_transform(at, &state->transform);
    }
}

/* False if the directive is not one of those before the world. */
static bool change_setting(const Parameters *at)
{
    switch (at->directive->keyword) {
    case KEYWORD_COLOR_SPACE:
        set_color_space(at);
        return true;
    case KEYWORD_OPTION:
        set_option(at);
        return true;
    case KEYWORD_CAMERA:
        set_camera(at);
        return true;
    case KEYWORD_FILM:
        at->translator->view.film = *at;
        return true;
    case KEYWORD_PIXEL_FILTER:
        at->translator->view.filter = *at;
        return true;
    case KEYWORD_SAMPLER:
        at->translator->view.sampler = *at;
        return true;
    case KEYWORD_INTEGRATOR:
    case KEYWORD_SURFACE_INTEGRATOR:
        at->translator->view.integrator = *at;
        return true;
    default:
        return false;
    }
}

static void translate(Translator *translator, const Directive *directive)
{
    const Parameters at = pbrt_parameters(translator, directive);
    if (translator->has_ended) {
        if (directive->keyword == KEYWORD_WORLD_BEGIN || directive->keyword == KEYWORD_SHAPE) {
            importer_warn(at.importer, at.span, "what follows the first WorldEnd is left out");
        }
        return;
    }
    switch (directive->keyword) {
    case KEYWORD_SHAPE:
        pbrt_add_shape(&at);
        break;
    case KEYWORD_LIGHT_SOURCE:
        pbrt_add_light(&at);
        break;
    case KEYWORD_TEXTURE:
    case KEYWORD_MAKE_NAMED_MATERIAL:
    case KEYWORD_MAKE_NAMED_MEDIUM:
        define(translator, directive);
        break;
    case KEYWORD_ATTRIBUTE_BEGIN:
    case KEYWORD_TRANSFORM_BEGIN:
        push_state(translator);
        break;
    case KEYWORD_ATTRIBUTE_END:
    case KEYWORD_TRANSFORM_END:
        pop_state(&at);
        break;
    case KEYWORD_ATTRIBUTE:
        add_defaults(&at);
        break;
    case KEYWORD_OBJECT_BEGIN:
        begin_object(&at);
        break;
    case KEYWORD_OBJECT_END:
        end_object(&at);
        break;
    case KEYWORD_OBJECT_INSTANCE:
        add_instance(&at);
        break;
    case KEYWORD_COORDINATE_SYSTEM:
        name_coordinate_system(translator, directive->words[0], translator->state.transform.at);
        break;
    case KEYWORD_COORD_SYS_TRANSFORM:
        use_coordinate_system(&at);
        break;
    case KEYWORD_WORLD_BEGIN:
        begin_world(translator);
        break;
    case KEYWORD_WORLD_END:
        translator->has_ended = true;
        break;
    case KEYWORD_RENDERER:
    case KEYWORD_VOLUME:
    case KEYWORD_VOLUME_INTEGRATOR:
        importer_warn(at.importer, at.span, "pbrt-v2's %s is left out",
                      pbrt_keyword_name(directive->keyword));
        break;
    case KEYWORD_ACCELERATOR:
    case KEYWORD_TRANSFORM_TIMES:
        break;
    default:
        if (!change_setting(&at)) {
            change_state(&at, &translator->state);
        }
    }
}

/* Only pbrt-v3 has WorldEnd, and a film called "image". */
static void survey(Translator *translator, const Directive *directive)
{
    Keyword keyword = directive->keyword;
    if (keyword == KEYWORD_FILM) {
        translator->view.film = pbrt_parameters(translator, directive);
        translator->is_v3 = strcmp(directive->words[0], "image") == 0;
    }
    if (keyword == KEYWORD_WORLD_END && translator->view.film.span.start == 0) {
        translator->is_v3 = true;
    }
    Namespace space = declared_namespace(directive);
    if (space != NAMESPACE_COUNT) {
        uint32_t index = binding_index(translator, space, directive->words[0]);
        Binding *binding = &translator->bindings.items[index];
        binding->declaration = binding->declaration ? binding->declaration : directive;
    }
}

static const Directive *directives_of(Translator *translator, const Source *source)
{
    while (translator->files.count <= source->index) {
        array_push(&translator->files, NULL);
    }
    const Directive **first = &translator->files.items[source->index];
    *first = *first ? *first : pbrt_parse(translator->importer, source, &translator->arena);
    return *first;
}

static void run_file(Translator *translator, const Source *source, Pass *pass)
{
    Importer *importer = translator->importer;
    for (const Directive *directive = directives_of(translator, source);
         directive && !importer_failed(importer); directive = directive->next) {
        if (directive->keyword != KEYWORD_INCLUDE && directive->keyword != KEYWORD_IMPORT) {
            pass(translator, directive);
            continue;
        }
        const Source *other =
            importer_begin_include(importer, directive->words[0], directive->span);
        if (other) {
            /* An imported file cannot change the state of the one that imports it. */
            GraphicsState before = translator->state;
            run_file(translator, other, pass);
            translator->state = directive->keyword == KEYWORD_IMPORT ? before : translator->state;
            importer_end_include(importer);
        }
    }
}

static void translator_free(Translator *translator)
{
    for (size_t i = 0; i < NAMESPACE_COUNT; i++) {
        map_free(&translator->names[i]);
    }
    map_free(&translator->cut_out_names);
    array_free(&translator->cut_outs);
    array_free(&translator->files);
    array_free(&translator->stack);
    array_free(&translator->bindings);
    array_free(&translator->hidden);
    array_free(&translator->object_shapes);
    array_free(&translator->pending_instances);
    array_free(&translator->mesh.positions);
    array_free(&translator->mesh.normals);
    array_free(&translator->mesh.uvs);
    array_free(&translator->mesh.indices);
    arena_free(&translator->arena);
}

void pbrt_import(Importer *importer, const Source *source)
{
    Translator translator = {
        .importer = importer,
        .state.transform.at = {AFFINE_IDENTITY, AFFINE_IDENTITY},
        .to_scene = AFFINE_IDENTITY,
        .gain = {1, 1, 1},
    };
    run_file(&translator, source, survey);
    pbrt_init_view(&translator, (Span){source->base, source->base});
    run_file(&translator, source, translate);
    if (translator.object_begin) {
        importer_error(importer, translator.object_begin->span, "this object has no ObjectEnd");
    }
    place_pending_instances(&translator);
    if (translator.view.is_given && !importer_failed(importer)) {
        pbrt_place_view(&translator);
    }
    translator_free(&translator);
}

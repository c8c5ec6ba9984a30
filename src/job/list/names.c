#include "src/job/list/names.h"

#include "src/base/clock.h"
#include "src/base/runtime.h"

static const char *keep(Ticket *ticket, const char *text, size_t length)
{
    return arena_text(&ticket->strings, text, length);
}

static bool is_word(const char *text, size_t length, const char *word)
{
    return length == strlen(word) && strncmp(text, word, length) == 0;
}

static bool has_field(const OutputName *name)
{
    const char *cursor = name->path;
    return name->reads_braces && output_name_find_field(&cursor) > 0;
}

bool names_check_vary(const Names *names, Error *error)
{
    const Request *list = names->list;
    for (size_t i = 0; !list->check_only && i < list->outputs.count; i++) {
        if (!has_field(&list->outputs.items[i])) {
            return fail(error, STATUS_BAD_COMMAND,
                        "every job would be written to '%s'; "
                        "give -o a name with {job}, or a param's name in braces, in it",
                        list->outputs.items[i].path);
        }
    }
    return true;
}

/* A field's value stays NULL if the line does not give it. */
static void add_field(Ticket *ticket, const char *word, size_t length)
{
    NameField field = {.name = keep(ticket, word, length)};
    if (is_word(word, length, "job")) {
        char digits[32];
        int count = snprintf(digits, sizeof digits, "%06ju", (uintmax_t)ticket->number);
        field.value = keep(ticket, digits, (size_t)count);
    } else {
        field.value = json_params_find(&ticket->params, field.name);
    }
    if (field.value || !is_word(word, length, "view")) {
        array_push(&ticket->fields, field);
    }
}

static void list_fields(Ticket *ticket, const Request *list)
{
    for (size_t i = 0; i < list->outputs.count; i++) {
        const OutputName *name = &list->outputs.items[i];
        const char *cursor = name->reads_braces ? name->path : "";
        for (size_t length = 0; (length = output_name_find_field(&cursor)) > 0;) {
            add_field(ticket, cursor, length);
        }
    }
}

static const NameField *find_unfilled(const Ticket *ticket)
{
    for (size_t i = 0; i < ticket->fields.count; i++) {
        if (!ticket->fields.items[i].value) {
            return &ticket->fields.items[i];
        }
    }
    return NULL;
}

static void fill_from_params(Ticket *ticket, const Description *description)
{
    size_t count = 0;
    const Param *params = description_params(description, &count);
    for (size_t i = 0; i < ticket->fields.count; i++) {
        NameField *field = &ticket->fields.items[i];
        for (size_t j = 0; !field->value && j < count; j++) {
            if (strcmp(params[j].name, field->name) == 0) {
                field->value = keep(ticket, params[j].value, strlen(params[j].value));
            }
        }
    }
}

typedef struct {
    const Names *names;
    Ticket *ticket;
    Error *error;
    bool succeeded;
} Evaluation;

static void evaluate_first_frame(void *argument)
{
    Evaluation *evaluation = argument;
    Ticket *ticket = evaluation->ticket;
    SceneOpener opener = evaluation->names->opener;
    Request request = *evaluation->names->list;
    request.ticket = ticket;
    Document *document = opener.open(opener.source, &request, NULL, evaluation->error);
    evaluation->succeeded =
        document &&
        document_evaluate(document, frame_list_at(&request.frames, 0), evaluation->error);
    if (evaluation->succeeded) {
        runtime_set_deadline(0);
        runtime_set_heap(ticket->schedule->heap);
        fill_from_params(ticket, document_description(document));
    }
}

/* On a heap of its own, so that a scene that is huge or slow fails only this job. */
static bool fill_from_scene(const Names *names, JobLog *log, Error *error)
{
    Ticket *ticket = log->ticket;
    Heap heap = {0};
    double seconds = request_seconds_to_prepare(names->list);
    ticket->outcome.deadline = seconds > 0 ? clock_seconds() + seconds : 0;
    Evaluation evaluation = {names, ticket, error, false};
    if (!attempt((Runtime){&heap, &log->log, ticket->outcome.deadline}, evaluate_first_frame,
                 &evaluation)) {
        *error = job_log_explain_unwinding(log);
        evaluation.succeeded = false;
    }
    ticket->outcome.deadline = 0;
    heap_clear(&heap);
    const NameField *unfilled = find_unfilled(ticket);
    return evaluation.succeeded &&
           (!unfilled ||
            fail(error, STATUS_BAD_COMMAND,
                 "an output's name has {%s}, but the scene has no such param", unfilled->name));
}

/* The path without empty and "." parts, which do not change what it names. */
static char *simplify(const char *path, int *climbs)
{
    Text simple = {0};
    text_append(&simple, "%s", *path == '/' ? "/" : "");
    *climbs = 0;
    while (*path) {
        size_t length = strcspn(path, "/");
        if (length > 0 && !is_word(path, length, ".")) {
            text_append(&simple, "%.*s/", (int)length, path);
        }
        *climbs += is_word(path, length, "..");
        path += length + (path[length] == '/');
    }
    return simple.items;
}

static int count_climbs(const char *path)
{
    int climbs = 0;
    release(simplify(path, &climbs));
    return climbs;
}

/* The filled path is judged, since several values, or a value and the text beside it, can make a
 * ".." between them. */
static bool check_stays_in_folder(const OutputName *name, const char *path, Error *error)
{
    for (size_t i = 0; i < name->fields.count; i++) {
        const NameField *field = &name->fields.items[i];
        if (field->value[0] == '/') {
            return fail(error, STATUS_BAD_SCENE,
                        "{%s} is '%s', which would lead out of the output's folder", field->name,
                        field->value);
        }
    }
    bool has_become_absolute = path[0] == '/' && name->path[0] != '/';
    return (!has_become_absolute && count_climbs(path) == count_climbs(name->path)) ||
           fail(error, STATUS_BAD_SCENE, "'%s' would lead out of the folder of the output '%s'",
                path, name->path);
}

static bool reserve(Names *names, const char *path, uint64_t job, Error *error)
{
    int climbs = 0;
    char *simple = simplify(path, &climbs);
    uint64_t key = hash_bytes(0, simple, strlen(simple));
    release(simple);
    uint32_t owner = (uint32_t)job;
    if (!map_find(&names->owners, &key, sizeof key, &owner)) {
        map_put(&names->owners, &key, sizeof key, owner);
    }
    return owner == (uint32_t)job ||
           fail(error, STATUS_BAD_SCENE, "'%s' is the output of job %u already", path, owner);
}

/* Two jobs that share one frame's name share the first's. */
static bool check_output(Names *names, const Ticket *ticket, OutputName name, Error *error)
{
    name.fields = (NameFields){ticket->fields.items, ticket->fields.count};
    bool is_unique = name.reads_braces && strstr(name.path, "{job}");
    bool may_repeat = names->list->check_only && !has_field(&name);
    char *path = output_name_for_frame(&name, frame_list_at(&names->list->frames, 0));
    bool is_good = check_stays_in_folder(&name, path, error) &&
                   (is_unique || may_repeat || reserve(names, path, ticket->number, error));
    release(path);
    return is_good;
}

bool names_assign(Names *names, JobLog *log, bool is_of_this_part, Error *error)
{
    Ticket *ticket = log->ticket;
    list_fields(ticket, names->list);
    if (find_unfilled(ticket) && !is_of_this_part) {
        return true;
    }
    if (find_unfilled(ticket) && !fill_from_scene(names, log, error)) {
        return false;
    }
    for (size_t i = 0; i < names->list->outputs.count; i++) {
        if (!check_output(names, ticket, names->list->outputs.items[i], error)) {
            return false;
        }
    }
    return true;
}

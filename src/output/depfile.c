#include "src/output/depfile.h"

#include <ctype.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>

#include "src/base/memory.h"
#include "src/base/path.h"

typedef enum { AS_TARGET, AS_PREREQUISITE } Role;

/* Make drops a leading "./" before it judges a name. */
static const char *skip_own_folder(const char *name)
{
    while (strncmp(name, "./", 2) == 0) {
        name += 1 + strspn(name + 1, "/");
    }
    return name;
}

static bool is_like_a_special_target(const char *name)
{
    return name[0] == '.' && name[1 + strspn(name + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_")] == '\0';
}

static bool starts_with_a_home_folder(const char *name)
{
    if (name[0] != '~') {
        return false;
    }
    char *user = format_text("%.*s", (int)strcspn(name + 1, "/"), name + 1);
    bool is_known = !*user || getpwnam(user);
    release(user);
    return is_known;
}

static bool has_control_character(const char *name)
{
    while (*name && !iscntrl((unsigned char)*name)) {
        name++;
    }
    return *name != '\0';
}

/* What no quoting keeps make from misreading, or NULL. What a backslash means depends on the rest
 * of the name, and a name that ends in ')' is a member of an archive. */
static const char *find_fault(const char *name)
{
    if (strpbrk(name, ";|\\")) {
        return "a ';', '|' or backslash";
    }
    if (has_control_character(name)) {
        return "tabs, line breaks and other control characters";
    }
    if (path_has_suffix(name, ")") || path_has_suffix(name, " ") || path_has_suffix(name, "&")) {
        return "the last character";
    }
    if (is_like_a_special_target(skip_own_folder(name))) {
        return "it as a special target";
    }
    return starts_with_a_home_folder(skip_own_folder(name)) ? "the '~' as a home folder" : NULL;
}

static bool check_name(const char *name, Status status, Error *error)
{
    const char *fault = find_fault(name);
    return !fault ||
           fail(error, status, "a depfile cannot name '%s': make misreads %s", name, fault);
}

static void append_name(Text *text, const char *name, Role role)
{
    for (const char *c = name; *c; c++) {
        if (*c == '$') {
            text_append(text, "$$");
        } else if (*c == '=') {
            /* Make looks for an assignment before it expands the line, and ignores a backslash. */
            text_append(text, "$(strip =)");
        } else if (strchr(" #:*?[", *c) || (*c == '%' && role == AS_TARGET)) {
            text_append(text, "\\%c", *c);
        } else {
            text_append(text, "%c", *c);
        }
    }
}

static void append_prerequisite(Text *text, const char *name)
{
    text_append(text, " \\\n  ");
    append_name(text, name, AS_PREREQUISITE);
}

static void append_empty_rule(Depfile *depfile, const char *input)
{
    if (map_add(&depfile->inputs, input, strlen(input))) {
        append_name(&depfile->text, input, AS_TARGET);
        text_append(&depfile->text, ":\n");
    }
}

bool depfile_add_rule(Depfile *depfile, const char *target, const char *scene,
                      const char *const *inputs, size_t input_count, Error *error)
{
    bool readable = check_name(target, STATUS_BAD_COMMAND, error) &&
                    (!scene || check_name(scene, STATUS_BAD_COMMAND, error));
    for (size_t i = 0; readable && i < input_count; i++) {
        readable = check_name(inputs[i], STATUS_BAD_SCENE, error);
    }
    if (!readable) {
        return false;
    }

    append_name(&depfile->text, target, AS_TARGET);
    text_append(&depfile->text, ":");
    if (scene) {
        append_prerequisite(&depfile->text, scene);
    }
    for (size_t i = 0; i < input_count; i++) {
        append_prerequisite(&depfile->text, inputs[i]);
    }
    text_append(&depfile->text, "\n");
    for (size_t i = 0; i < input_count; i++) {
        append_empty_rule(depfile, inputs[i]);
    }
    return true;
}

void depfile_free(Depfile *depfile)
{
    array_free(&depfile->text);
    map_free(&depfile->inputs);
}

#include <criterion/criterion.h>
#include <string.h>

#include "src/base/arena.h"
#include "src/base/array.h"
#include "src/base/map.h"
#include "src/base/path.h"
#include "src/base/printable.h"

Test(base, an_array_keeps_its_items_as_it_grows)
{
    ARRAY(int) numbers = {0};
    for (int i = 0; i < 1000; i++) {
        array_push(&numbers, 3 * i);
    }
    *array_extend(&numbers, 5000) = -1;
    cr_assert_eq(numbers.count, 6000);
    cr_assert_eq(numbers.items[999], 2997);
    cr_assert_eq(numbers.items[1000], -1);
    array_free(&numbers);
}

Test(base, an_arena_gives_zeroed_memory_of_any_size)
{
    Arena arena = {0};
    const char *text = arena_text(&arena, "sphere", 3);
    const char *large = arena_allocate(&arena, 9 << 20);
    cr_assert_str_eq(text, "sph");
    cr_assert_eq(large[(9 << 20) - 1], 0);
    arena_free(&arena);
}

Test(base, a_map_finds_what_was_put_last)
{
    Map map = {0};
    for (uint32_t i = 0; i < 1000; i++) {
        uint32_t key = i % 500;
        map_put(&map, &key, sizeof key, i);
    }
    for (uint32_t key = 0; key < 600; key++) {
        uint32_t value = 0;
        cr_assert_eq(map_find(&map, &key, sizeof key, &value), key < 500);
        cr_assert_eq(value, key < 500 ? key + 500 : 0);
    }
    map_free(&map);
}

static void expect_join(const char *folder, const char *name, const char *expected)
{
    char *path = path_join(folder, name);
    cr_expect_str_eq(path, expected);
    release(path);
}

Test(base, names_are_joined_to_folders)
{
    expect_join("", "a.obj", "a.obj");
    expect_join("scenes", "maps\\a.png", "scenes/maps/a.png");
    expect_join("odd\\folder/", "a.obj", "odd\\folder/a.obj");
    expect_join("scenes/", "/data/a.obj", "/data/a.obj");
    cr_expect(path_has_suffix("A.OBJ", ".obj"));
    cr_expect_not(path_has_suffix("obj", ".obj"));
}

static void expect_shown(const char *text, const char *expected)
{
    char shown[32] = {0};
    FILE *stream = fmemopen(shown, sizeof shown, "w");
    write_printable(stream, text, strlen(text));
    fclose(stream);
    cr_expect_str_eq(shown, expected);
}

Test(base, control_characters_are_not_printed)
{
    expect_shown("a\x1b[2J\tb\xc2\x9b\x7f\r\n", "a?[2J\tb????");
    expect_shown("é龍🙂", "é龍🙂");
    expect_shown((char[]){'\xe2', '\x80', '\xae', 'x', '\0'}, "?x"); /* right to left */
    cr_expect_eq(printable_size("龍x", 4), 3);
    cr_expect_eq(printable_size("龍x", 2), 0);
    cr_expect_eq(printable_size("\t", 1), 0);
}

Test(base, bytes_that_are_not_utf8_are_not_printed)
{
    expect_shown("\x9bJ \xe9t\xe9", "?J ?t?");
    expect_shown("\xc0\x9b \xe0\x82\xa9", "?? ???");           /* longer than they need be */
    expect_shown("\xed\xa0\x80 \xf4\x90\x80\x80", "??? ????"); /* no such characters */
}

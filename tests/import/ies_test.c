/* IES files, as laboratories and their software have written them since 1986. */
#include <criterion/criterion.h>

#include "src/import/ies.h"
#include "tests/support/command.h"
#include "tests/support/scratch.h"

#define HEAD(counts) \
    "IESNA:LM-63-2002\n[TEST] 7\nTILT=NONE\n1 -1 2.5 " counts " 1 2 0 0 0\n1 1 10\n"

static Photometry read_text(const char *text)
{
    Photometry photometry;
    Error error = {0};
    cr_assert(ies_read(&photometry, scratch_write("a.ies", text), &error), "%s\n%s", error.message,
              text);
    return photometry;
}

static void expect_list(const FloatList *list, const float *wanted, size_t count, const char *text)
{
    cr_assert_eq(list->count, count, "%s", text);
    for (size_t i = 0; i < count; i++) {
        cr_expect_float_eq(list->items[i], wanted[i], 1e-6, "item %zu of\n%s", i, text);
    }
}

#define expect_items(list, text, ...) \
    expect_list(&(list), (float[]){__VA_ARGS__}, COUNT_OF(((float[]){__VA_ARGS__})), text)

Test(ies, every_way_of_writing_it_gives_the_same)
{
    const char *texts[] = {
        HEAD("3 1") "0 22.5 90\n0\n200 400 0\n",
        "A lamp of 1986, tilted\rTILT=NONE\r1 1000 1 3 1 1 1 0 0 0 1 1 10 0\r\r22.5 90 0 2 4 "
        "0\r\x1A",
        "\xEF\xBB\xBFIES:LM-63-2019\r\n tilt = none \r\n1,-1,1,3,1,1,2,0,0,0\r\n1,1,10\r\n"
        "0, 22.5, 90,\r\n0\r\n1e2,2E+2,0\r\nEND\r\n",
        "TILT=NONE\n1;-1;1;3;1;1;2;0,1;0;0\n1;1;10\n0;22,5;90\n0\n0,5;1;0\n",
        "IESNA91\n[MORE] 20\xB0\nTILT=INCLUDE\n1\n2\n0 90\n1 .9\n1 1 1 3 1 1 2-.1-.1 0 1 1 9\n"
        "0 22.5 90 0 1 2 -0.01\n",
        "TILT=lamp.tlt\n1 1 1 3.0 1.0 1 2 0 0 0 1 1 9\n0\t22.5\t90\n0\n1 2 0",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        Photometry photometry = read_text(texts[i]);
        expect_items(photometry.vertical, texts[i], 0, 22.5f, 90);
        expect_items(photometry.horizontal, texts[i], 0, 360);
        expect_items(photometry.values, texts[i], 0.5f, 1, 0, 0.5f, 1, 0);
        photometry_free(&photometry);
    }
}

/* The values are those of the first vertical angle, at 0, 90, 180 and 270 past the first plane. */
static void expect_planes(const char *text, float first, const float values[4])
{
    Photometry photometry = read_text(text);
    expect_items(photometry.horizontal, text, first, first + 90, first + 180, first + 270,
                 first + 360);
    for (size_t plane = 0; plane < 5; plane++) {
        cr_expect_eq(4 * photometry.values.items[2 * plane], values[plane % 4], "%s", text);
    }
    photometry_free(&photometry);
}

Test(ies, each_symmetry_is_unfolded)
{
    expect_planes(HEAD("2 2") "0 90  0 90  4 0 1 0", 0, (float[]){4, 1, 4, 1});
    expect_planes(HEAD("2 3") "0 90  0 90 180  4 0 1 0 2 0", 0, (float[]){4, 1, 2, 1});
    expect_planes(HEAD("2 3") "0 90  90 180 270  4 0 1 0 2 0", 90, (float[]){4, 1, 2, 1});
    expect_planes(HEAD("2 3") "0 90  270 0 90  4 0 1 0 2 0", 270, (float[]){4, 1, 2, 1});
    expect_planes(HEAD("2 4") "0 90  0 90 180 270  4 0 1 0 2 0 3 0", 0, (float[]){4, 1, 2, 3});
    expect_planes(HEAD("2 5") "0 90  0 90 180 270 360  4 0 1 0 2 0 3 0 4 0", 0,
                  (float[]){4, 1, 2, 3});
}

Test(ies, a_refusal_names_the_cause)
{
    const char *cases[][2] = {
        {"", "no line that starts with TILT="},
        {HEAD("2 1") "0 90\n0\n5", "a.ies:8: the file is cut off where a candela value"},
        {HEAD("2 1") "0 90\n0\n5 x", "expected a candela value, not 'x'"},
        {HEAD("2 1") "0 90\n0\n5 1e99", "expected a candela value"},
        {HEAD("2 1") "0 90\n0\n5 1 1", "more candela values"},
        {HEAD("2 1") "0 90\n0\n0 0", "no peak"},
        {HEAD("2 1") "90 0\n0\n1 1", "vertical angles must rise"},
        {HEAD("2 1") "90 90\n0\n1 1", "vertical angles must rise"},
        {HEAD("2 2") "0 90\n0 60\n1 1 1 1", "span 60 degrees"},
        {HEAD("2 4097"), "from 1 to 4096, not 4097"},
        {"TILT=NONE\n1 1 1 2 1 2 2 0 0 0 1 1 1 -90 90 0 1 1", "of type B"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Photometry photometry;
        Error error = {0};
        cr_expect_not(ies_read(&photometry, scratch_write("a.ies", cases[i][0]), &error));
        cr_expect(contains(error.message, cases[i][1]), "'%s' for\n%s", error.message, cases[i][0]);
        photometry_free(&photometry);
    }
}

/* The forms that a scene's text may take, and how messages show it. */
#include <locale.h>

#include "src/description/description_layout.h"
#include "src/diagnostics/phrase.h"
#include "tests/parser/language.h"
#include "tests/support/command.h"

Test(text, any_line_end_a_byte_order_mark_and_no_final_newline)
{
    expect_printed("# a\r\nprint(1) // b\rprint(2) /* c\n * / **/ print(3) # d", "1\n2\n3\n");
    expect_printed("\xEF\xBB\xBFprint(1)", "1\n");
    expect_error("\xEF\xBB\xBFx", "scene.scn:1:1: ");
    expect_error("\r\n\r\n  x\r\n", "3:3: error: 'x' is not defined\n    3 |   x\n");
    expect_error("\r\r  x\r", "3:3: error: 'x' is not defined\n    3 |   x\n");
}

Test(text, a_comment_may_be_in_any_encoding_and_of_any_length)
{
    expect_printed("# gr\xF6\xDF\nprint(1)", "1\n");
    expect_printed(nest("/*", "long ", 100000, "*/ print(1)", ""), "1\n");
}

static void expect_bytes_rejected(const char *bytes, size_t size, const char *words)
{
    const Outcome *outcome =
        evaluate_with((DocumentOptions){.path = scratch_write_bytes("a.scn", bytes, size)});
    cr_expect_eq(outcome->error.status, STATUS_BAD_SCENE);
    expect_shown(outcome, words);
}

Test(text, utf16_and_binary_files_are_named)
{
    expect_bytes_rejected("\xFF\xFEx\0y\0", 6, "UTF-16");
    expect_bytes_rejected("\xFE\xFF\0x\0y", 6, "UTF-16");
    expect_bytes_rejected("x\0y\0", 4, "UTF-16");
    expect_bytes_rejected("\0x\0y", 4, "UTF-16");
    expect_bytes_rejected("box {}\0", 7, "zero byte");
}

Test(text, a_decimal_comma_locale_changes_nothing)
{
    scratch_write(
        "comma.def",
        "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \"\"\ngrouping -1\nEND LC_NUMERIC\n");
    run_shell("localedef -c -i ./comma.def ./comma");
    setenv("LOCPATH", scratch_folder(), 1);
    cr_assert(setlocale(LC_NUMERIC, "comma"));
    unsetenv("LOCPATH");
    cr_assert_str_eq(localeconv()->decimal_point, ",");
    expect_value("0.5, 1.25e1, str(0.25, 5)", "0.5 12.5 00.25");
    expect_error("sphere { radius = -0.5 }", "not -0.5");
}

Test(text, the_caret_allows_for_tabs_and_wide_characters)
{
    const Outcome *outcome = evaluate_text("\tbox { name = \"é日本\";\tmni = 1 }");
    cr_expect_str_eq(outcome->output,
                     "scene.scn:1:22: error: box has no property 'mni'; did you mean 'min'?\n"
                     "    1 |     box { name = \"é日本\";   mni = 1 }\n"
                     "      |                             ^~~\n");
}

Test(text, a_long_line_is_cut_around_the_caret)
{
    const Outcome *outcome = expect_error(nest("", "box {} ", 1000, "oops", " box {}"), "1:7001: ");
    cr_expect_lt(outcome->output_size, 500);
    expect_shown(outcome, "box {} oops box {}");
}

Test(text, no_control_character_reaches_the_terminal)
{
    const Outcome *outcome =
        expect_error("print(\"\033[2J\") film { filter = \"\033\x9B\xC2\x9B\a\" }", "\"????\"");
    cr_expect_null(strpbrk(outcome->output, "\033\x9B\a"));
}

Test(text, a_chain_of_calls_is_shown_and_a_long_one_shortened)
{
    Outcome *outcome = expect_error("fn f(n) = n == 0 ? 1 / 0 : f(n - 1)\nprint(f(50))",
                                    "1:28: note: in 'f', called from here, 50 calls deep");
    expect_shown(outcome, "2:7: note: in 'f', called from here");
    outcome = expect_error("fn f(n) = n == 0 ? 1 / 0 : g(n)\nfn g(n) = f(n - 1)\nprint(f(50))",
                           "(and 95 more in between)");
    expect_shown(outcome, "3:7: note:");
    expect_error("let width = 1 print(widht)", "did you mean 'width'?");
}

Test(text, colour_is_for_a_log_that_takes_it)
{
    DocumentOptions options = scene_options("}");
    Outcome *outcome = new_outcome();
    outcome->log.has_color = true;
    cr_assert_null(document_open(&options, &outcome->error));
    cr_expect_str_eq(outcome->output,
                     "\033[1mscene.scn:1:1: \033[1;31merror:\033[0m this '}' closes nothing\n"
                     "    1 | }\n"
                     "      | \033[1;31m^\033[0m\n");
}

static void record_level(void *levels, LogLevel level, const char *text)
{
    cr_expect_eq(text[strlen(text) - 1], '\n');
    phrase_append(levels, "%c", "EWP"[level]);
}

Test(text, each_message_is_one_log_call_and_a_note_has_its_level)
{
    Phrase levels = {0};
    Log log = {.write = record_level, .user = &levels};
    const Log *outer = runtime_set_log(&log);
    DocumentOptions options = scene_options("fn f() = box { min = 0; min = 0 } print(1, 2) f()");
    Document *document = document_open(&options, &(Error){0});
    cr_expect_not(document_evaluate(document, 1, &(Error){0}));
    description_warning(document_description(document), (Place){0}, "odd");
    note_at(&document_description(document)->diagnostics, (Span){0}, "why");
    cr_expect_str_eq(levels.text, "PEEWW");
    document_close(document);
    runtime_set_log(outer);
}

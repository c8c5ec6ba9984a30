/* Syntax errors: the slips that are named, and going on after one. */
#include "tests/parser/language.h"

Test(syntax, a_decimal_comma)
{
    expect_error("sphere { radius = 0,5 }", "1:20: error: this is a decimal comma");
    expect_error("let a = 2 * (1,5 + 1)", "decimal comma");
    expect_error("sphere { center = [0,5, 1, 2] }", "1:21: note: if this is a decimal comma");
}

Test(syntax, numbers_that_lack_their_brackets)
{
    expect_error("sphere { center = 1,2,3 }", "1:20: error: a list stands in square brackets");
    expect_error("sphere { center = 1,2,-3 }", "error: a list stands in square brackets");
    expect_error("sphere { center = 1 2 3 }", "error: a list stands in square brackets");
    expect_error("image { scale = 0.5,1 }", "error: a list stands in square brackets");
    expect_error("film { size = 640,480 }", "note: if these are two numbers, a list stands");
    expect_error("photon { photons = 1,000,000 }", "a number has no commas");
}

Test(syntax, characters_from_a_word_processor)
{
    expect_error("box { name = “a}b” }", "curly quotes");
    expect_error("box { name = „a“ }", "curly quotes");
    expect_error("box { min = −1 }", "typographic dash");
    expect_error("box {\xC2\xA0}", "no-break");
    expect_error("let größe = 1", "not ASCII");
}

Test(syntax, habits_from_other_languages)
{
    expect_error("sphere { radius: 2 }", "1:16: error: write '=' here, not ':'");
    expect_error("sphere { radius 2 }", "expected '=' before '2'");
    expect_error("box { name = 'a' }", "double quotes");
    expect_error("box { min = (1, 2, 3) }", "square brackets");
    expect_error("box { min = 1, 2, 3 }", "square brackets");
    expect_error("box { min = {1, 2, 3} }", "square brackets");
    expect_error("let a = 2^3", "pow(a, b)");
    expect_error("let a = 90deg", "no unit");
    expect_error("let a = 1 a += 1", "values never change");
    expect_error("if (a = 1) { }", "write '=='");
    expect_error("if (a and b) { }", "'&&'");
    expect_error("if (a & b) { }", "'&&'");
    expect_error("if a > 1 { box {} }", "if (condition)");
    expect_error("for i in range(3) { box {} }", "for (x in list)");
    expect_error("fn f() { return 1 }", "no 'return'");
    expect_error("let in = 1", "'in' is a keyword");
    expect_error("var a = 1", "with 'let'");
    expect_error("sphere(radius = 1)", "written with braces");
    expect_error("box {} else { }", "'else' does not follow");
}

Test(syntax, what_is_never_closed_is_shown_where_it_opens)
{
    expect_error("\nsphere { radius = 2\n\nplane { }\n", "2:8: error: this '{' is never closed");
    expect_error("group {\n  box {\n  box { }\n}\n", "2:7: note: going by the indentation");
    expect_error("let a = [1, 2", "1:9: error: this '[' is never closed");
    expect_error("box { min = [1, 2, 3 }", "1:13: note: the '[' is here");
    expect_error("box { name = \"a }\nbox {}", "1:14: error: this string is never closed");
    expect_error("box { /* a }\nbox {}", "1:7: error: this comment is never closed");
    expect_error("box { } }", "closes nothing");
}

Test(syntax, a_line_that_begins_with_a_bracket_continues_the_last)
{
    expect_error("let a = b\n[1, 2]", "continues the line before");
}

Test(syntax, each_of_several_slips_makes_one_message)
{
    const Outcome *outcome = evaluate_text("sphere { radius: 2; center = [1, 2 3] }\n"
                                           "box { min = [1,\n   a b,\n   c]\n  max = }\n"
                                           "box { min = [1, 2, 3\n  max = 1 }\n"
                                           "let fine = 1\n"
                                           "let a = 1 +\n");
    cr_expect_eq(count_errors(outcome), 6, "%s", outcome->output);
    expect_shown(outcome, "5:9: error: expected a value before '}'");
    expect_shown(outcome, "9:12: error: expected a value before the end of the text");
}

Test(syntax, the_messages_stop_after_twenty)
{
    const Outcome *outcome = evaluate_text(nest("", "box { min = }\n", 100, "", ""));
    cr_expect_eq(count_errors(outcome), 20);
    expect_shown(outcome, "stopping after 20 errors");
}

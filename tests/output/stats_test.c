#include <criterion/criterion.h>

#include "src/output/stats.h"

Test(stats, are_one_line_of_json_whatever_the_device_is_called)
{
    FrameStats stats = {0,
                        3,
                        "cuda:0",
                        "a \"%s\"\\\n",
                        4,
                        2,
                        0,
                        8,
                        5,
                        1ull << 40,
                        99,
                        {1, 2, 3, 4, 5, 6, 7.5},
                        {2, 30, 9, 400, 5000, 1.5, 20, 31.25},
                        {{-1, -2, -3}, {0.5f, 2, 3}},
                        (const char *[]){"one", "a \"b\""},
                        2};
    Text json = {0};
    stats_append_json(&json, &stats);
    cr_assert_str_eq(json.items,
                     "{\"frame\": 3, \"device\": \"cuda:0\", "
                     "\"device_description\": \"a \\\"%s\\\"\\\\\\u000a\", "
                     "\"width\": 4, \"height\": 2, \"samples\": 8, \"primitives\": 5, "
                     "\"rays\": 1099511627776, \"peak_device_bytes\": 99, "
                     "\"seconds\": {\"parse\": 1.000000, \"load\": 2.000000, \"open\": 3.000000, "
                     "\"build\": 4.000000, \"render\": 5.000000, \"write\": 6.000000, "
                     "\"total\": 7.500000}, "
                     "\"tracing\": {\"grids\": 2, \"cells\": 400, \"references\": 5000, "
                     "\"longest_list\": 9, \"opened_instances\": 30, "
                     "\"visits\": 1.50, \"steps\": 20.00, \"tests\": 31.25}, "
                     "\"bounds\": [[-1, -2, -3], [0.5, 2, 3]], "
                     "\"warnings\": [\"one\", \"a \\\"b\\\"\"]}\n");
    array_free(&json);
}

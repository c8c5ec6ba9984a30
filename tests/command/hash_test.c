/* What changes the hash of a scene's nodes, and what does not. */
#include <criterion/criterion.h>

#include "parser/document.h"
#include "src/base/memory.h"
#include "src/base/text.h"
#include "src/description/hash.h"
#include "tests/support/scratch.h"

static uint64_t hash_of(const char *text)
{
    Error error = {0};
    DocumentOptions options = {.path = scratch_write("a.scn", text)};
    Document *document = document_open(&options, &error);
    cr_assert(document && document_evaluate(document, 1, &error), "%s", text);
    uint64_t hash = hash_nodes(document_description(document));
    document_close(document);
    return hash;
}

Test(node_hash, every_kind_of_value_counts_to_its_last_item)
{
    static const char *const SCENES[] = {
        "sphere { }",
        "box { }",
        "sphere { }; box { }",
        "box { }; sphere { }",
        "group { sphere { }; box { } }",
        "group { sphere { } }; box { }",
        "sphere { radius = 2 }",
        "sphere { scale = 2 }",
        "sphere { scale = [2, 2, 3] }",
        "sphere { name = \"ab\" }",
        "sphere { name = \"ac\" }",
        "sphere { material = diffuse { } }",
        "sphere { material = diffuse { color = checker { } } }",
        "sphere { }; camera { fov = 9 }",
        "sphere { }; whitted { }",
        "sphere { }; film { filter = \"box\" }",
        "sphere { }; film { aovs = [\"uv\"] }",
        "points { positions = [[0, 0, 0], [1, 1, 1]] }",
        "points { positions = [[0, 0, 0], [1, 1, 2]] }",
        "mesh { positions = [[i, i * i, 0] for i in range(4)]; faces = [[0, 1, 2], [0, 2, 3]] }",
        "mesh { positions = [[i, i * i, 0] for i in range(4)]; faces = [[0, 1, 2], [0, 2, 1]] }",
        "mesh { file = \"a.obj\"; materials = [[\"a\", diffuse { }]] }",
        "mesh { file = \"a.obj\"; materials = [[\"b\", diffuse { }]] }",
        "mesh { file = \"a.obj\"; materials = [[\"b\", metal { }]] }",
    };
    uint64_t hashes[COUNT_OF(SCENES)];
    for (size_t i = 0; i < COUNT_OF(SCENES); i++) {
        hashes[i] = hash_of(SCENES[i]);
        for (size_t j = 0; j < i; j++) {
            cr_expect_neq(hashes[i], hashes[j], "%s and %s", SCENES[i], SCENES[j]);
        }
    }
}

Test(node_hash, how_the_nodes_were_written_does_not_count)
{
    cr_assert_eq(
        hash_of("sphere { radius = 2; scale = 3 }"),
        hash_of("let r = 1 + 1 # two\nfilm { samples = 3 }; sphere { scale = 3; radius = r }"));
}

/* Visiting each of the 2^40 uses would never end. */
Test(node_hash, a_shared_node_is_visited_once)
{
    uint64_t hashes[2];
    for (int radius = 1; radius <= 2; radius++) {
        Text text = {0};
        text_append(&text, "let g0 = sphere { radius = %d }\n", radius);
        for (int i = 0; i < 40; i++) {
            text_append(&text, "let g%d = group { g%d; g%d }\n", i + 1, i, i);
        }
        text_append(&text, "g40\n");
        hashes[radius - 1] = hash_of(text.items);
        array_free(&text);
    }
    cr_assert_neq(hashes[0], hashes[1]);
}

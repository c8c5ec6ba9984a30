/* GLB's chunks, the JSON's text, and the places that buffers come from. */
#include "tests/gltf/writer.h"

static void add_word(Text *file, size_t word)
{
    memcpy(array_extend(file, 4), &(uint32_t){(uint32_t)word}, 4);
}

static void add_chunk(Text *file, const char type[4], const Text *data, char padding)
{
    size_t size = (data->count + 3) / 4 * 4;
    add_word(file, size);
    memcpy(array_extend(file, 4), type, 4);
    memcpy(memset(array_extend(file, size), padding, size), data->items, data->count);
}

/* A triangle, with a chunk of an unknown type before its buffer. */
static Text make_glb(char padding)
{
    triangle();
    Text json = take_json("", ONE_NODE MESH("'attributes':{'POSITION':0}"));
    text_append(&json, "%*s", (int)(5 - json.count % 4), "");
    Text file = {0};
    text_append(&file, "glTF");
    add_word(&file, 2);
    add_word(&file, 0);
    add_chunk(&file, "JSON", &json, padding);
    add_chunk(&file, "XTRA", &json, 0);
    add_chunk(&file, "BIN", &parts.buffer, 0);
    memcpy(file.items + 8, &(uint32_t){(uint32_t)file.count}, 4);
    array_free(&json);
    array_free(&parts.buffer);
    return file;
}

static void expect_triangle(const char *path)
{
    Model model = read_with_warning(NULL, path);
    expect_floats(model.meshes.items[0].positions.values, 0, 0, 0, 1, 0, 0, 0, 1, 0);
    model_free(&model);
}

Test(gltf_container, a_glb_may_have_other_chunks_either_padding_and_either_suffix)
{
    for (int i = 0; i < 2; i++) {
        Text glb = make_glb(i == 0 ? ' ' : '\0');
        expect_triangle(scratch_write_bytes(i == 0 ? "a.GLB" : "a.gltf", glb.items, glb.count));
        array_free(&glb);
    }
}

static void expect_glb_refusal(const Text *glb, size_t size, const char *words)
{
    expect_model_refusal(scratch_write_bytes("a.glb", glb->items, size), STATUS_BAD_SCENE, words);
}

Test(gltf_container, a_damaged_glb_is_refused_at_its_offset)
{
    Text glb = make_glb(' ');
    for (size_t size = 4; size < glb.count; size += 47) {
        expect_glb_refusal(&glb, size, "cut off");
    }
    glb.items[21] = '?';
    expect_glb_refusal(&glb, glb.count, "byte 22: the JSON is not well formed");
    memset(glb.items + 12, 0xFF, 4);
    expect_glb_refusal(&glb, glb.count, "byte 12: the JSON chunk declares");
    glb.items[4] = 1;
    expect_glb_refusal(&glb, glb.count - 1, "byte 4: the file is not glTF 2");
    array_free(&glb);
}

/* The triangle is in bytes, and `start` comes before the JSON. */
static const char *write_with_uri(const char *start, const char *uri)
{
    add_view_json("{'buffer':0,'byteLength':9}");
    add_accessor("{'bufferView':0,'componentType':5121,'type':'VEC3','count':3}");
    char *member = format_text("'uri':'%s',", uri);
    Text json = take_json(
        member, "'nodes':[{'mesh':0,'name':'caf\xE9'}],\r\n" MESH("'attributes':{'POSITION':0}"));
    char *text = format_text("%s%s", start, json.items);
    const char *path = scratch_write("a.gltf", text);
    release(text);
    release(member);
    array_free(&json);
    return path;
}

Test(gltf_container, buffers_are_found_as_exporters_name_them)
{
    const uint8_t corners[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    scratch_write_bytes("data/50%25.bin", corners, sizeof corners);
    scratch_write_bytes("data/a b.bin", corners, sizeof corners);
    static const char *const uris[] = {
        "data:application/octet-stream;base64,AAAAAQAAAAEA",
        "data:;base64,AAAA\\r\\nAQAAAAEAAA%3D%3D",
        "data:,%00%00%00%01%00%00%00%01%00",
        "data/a%20b.bin",
        "./data/a b.bin",
        "Data\\\\A B.BIN",
        "data/50%25.bin",
    };
    for (size_t i = 0; i < COUNT_OF(uris); i++) {
        expect_triangle(write_with_uri("", uris[i]));
    }
    expect_model_refusal(write_with_uri("", "none.bin"), STATUS_BAD_SCENE,
                         "buffers[0].uri: cannot find the buffer 'none.bin'");
    expect_model_refusal(write_with_uri("", "data:;base64,AA*A"), STATUS_BAD_SCENE,
                         "buffers[0].uri: the data URI is not valid base64");
}

/* The triangle's corners, then zeros, then `end`. */
static const char *write_with_long_uri(const char *end)
{
    char zeros[401] = "";
    char uri[512];
    memset(zeros, 'A', sizeof zeros - 1);
    snprintf(uri, sizeof uri, "data:;base64,AAAAAQAAAAEA%s%s", zeros, end);
    return write_with_uri("", uri);
}

Test(gltf_container, a_long_data_uri_is_read_like_a_short_one)
{
    static const char *const ends[] = {"", "AA==", "AAA", "A\\/A=", "AA%3D%3D", " AAAA"};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        expect_triangle(write_with_long_uri(ends[i]));
    }
    expect_model_refusal(write_with_long_uri("AA*A"), STATUS_BAD_SCENE,
                         "buffers[0].uri: the data URI is not valid base64");
    expect_model_refusal(write_with_long_uri("\" 1 \""), STATUS_BAD_SCENE,
                         "the JSON is not well formed");
    expect_model_refusal(write_with_uri("", "data:@0"), STATUS_BAD_SCENE, "has no comma");
}

Test(gltf_container, a_byte_order_mark_and_latin_1_names_are_read)
{
    Model model = read_model(write_with_uri("\xEF\xBB\xBF", "data:;base64,AAAAAQAAAAEA"));
    cr_expect_str_eq(model.placements.items[0].name, "caf\xC3\xA9");
    model_free(&model);
}

Test(gltf_container, damaged_text_is_refused_at_its_line)
{
    static const char *const faults[][2] = {
        {"{\n\"asset\": {\n", "a.gltf:3: the JSON is cut off"},
        {"{\n\"asset\" 1}", "a.gltf:2: the JSON is not well formed"},
        {"{\"asset\": {\"version\": \"1.0\"}}", "asset.version: the file is not glTF 2"},
        {"[]", "the file is not glTF 2"},
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        expect_model_refusal(scratch_write("a.gltf", faults[i][0]), STATUS_BAD_SCENE, faults[i][1]);
    }
}

Test(gltf_container, a_short_buffer_is_named)
{
    const char *path = write_gltf(ONE_NODE PLAIN_MESH, triangle());
    scratch_write("a b.bin", "short");
    expect_model_refusal(path, STATUS_BAD_SCENE, "b.bin is cut off: it holds 5 of the 36 bytes");
}

Test(gltf_container, a_later_version_is_a_warning_only_if_it_is_needed)
{
    expect_warning(NULL, write_gltf("'asset':{'version':'2.1'}," ONE_NODE PLAIN_MESH, triangle()));
    expect_warning("needs glTF 2.1",
                   write_gltf("'asset':{'version':'2.1','minVersion':'2.1'}," ONE_NODE PLAIN_MESH,
                              triangle()));
}

/* Each fault is an error at its JSON path, and what is left out is one warning. */
#include "tests/gltf/writer.h"

/* A good file, but for these members, which replace those of the same name. Its accessors are a
 * triangle, the bytes 0, 1 and 3, one NaN vertex, and a point. */
static const char *write_with(const char *members)
{
    triangle();
    bytes(1, 0, 1, 3);
    floats(3, 0, NAN, 0);
    floats(3, 0, 0, 0);
    return write_gltf(ONE_NODE PLAIN_MESH ",%s", 0, members);
}

#define POSITIONS(members) "'accessors':[{'type':'VEC3','componentType':5126," members "}]"
#define SKINNED MESH("'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':1}")
#define ANIMATION(target, sampler) \
    "'animations':[{'channels':[{'sampler':0,'target':{" target "}}],'samplers':[{" sampler "}]}]"
#define INSTANCES(attributes)                                                                      \
    "'nodes':[{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{" attributes "}}}}" \
    "]"

Test(gltf_fault, errors_name_their_place)
{
    static const char *const faults[][2] = {
        {"'extensionsRequired':['ACME_zip']",
         "extensionsRequired[0]: the required extension 'ACME"},
        {"'nodes':{}", "nodes: this must be an array"},
        {"'nodes':[1]", "nodes: item 0 must be an object"},
        {"'nodes':[{'mesh':1}]", "nodes[0].mesh: the index 1 is out of range"},
        {"'nodes':[{'mesh':0.5}]", "nodes[0].mesh: the index 0.5"},
        {"'nodes':[{'mesh':'a'}]", "nodes[0].mesh: this must be a number"},
        {"'nodes':[{'scale':[1,1]}]", "nodes[0].scale: this must be 3 numbers"},
        {"'nodes':[{'scale':[1e39,1,1]}]", "nodes[0]: the node's transform is too large"},
        {"'nodes':[{'children':[1]},{'children':[0]}]", "children: node 0 contains itself"},
        {"'nodes':[{'children':[2]},{'children':[2]},{}]", "nodes[1].children: node 2 has two"},
        {"'scenes':[{'nodes':[0,7]}]", "scenes[0].nodes[1]: the index 7"},
        {"'bufferViews':[{'buffer':0,'byteLength':999}]", "bufferViews[0]: this ends at byte 999"},
        {"'bufferViews':[{'buffer':0,'byteLength':36,'byteStride':4}]",
         "[0].byteStride: this does"},
        {"'buffers':[{'byteLength':36}]", "bufferViews[0].buffer: this buffer has no data"},
        {POSITIONS("'bufferView':0"), "accessors[0].count: this is missing"},
        {POSITIONS("'bufferView':0,'count':-1"), "accessors[0].count: -1 is not a whole number"},
        {POSITIONS("'bufferView':0,'count':9e8"), "accessors[0]: its 900000000 elements end at"},
        {POSITIONS("'count':9e8"), "accessors[0].count: 900000000 elements without a buffer view"},
        {POSITIONS("'count':3,'sparse':{'count':3,'values':{'bufferView':0},"
                   "'indices':{'bufferView':1,'componentType':5121}}"),
         "accessors[0].sparse.indices: index 2 is out of range"},
        {MESH("'attributes':{'POSITION':1}"),
         "POSITION: this cannot be an accessor of type SCALAR"},
        {MESH("'attributes':{'POSITION':0},'mode':7"), "primitives[0].mode: this must be from 0"},
        {MESH("'attributes':{'POSITION':0},'indices':1"), "[0]: a vertex index is out of range"},
        {MESH("'attributes':{'POSITION':2},'mode':0"), "primitives[0]: a vertex is NaN"},
        {MESH("'attributes':{'POSITION':0,'NORMAL':3}"), "[0]: an attribute has fewer elements"},
        {MESH("'attributes':{'POSITION':0,'JOINTS_0':1}"), "JOINTS_0 has no WEIGHTS_0"},
        {MESH("'attributes':{'POSITION':0},'material':0"), "[0].material: the index 0 is out"},
        {"'nodes':[{'mesh':0,'skin':0}],'skins':[{'joints':[0]}]," SKINNED,
         "nodes[0].skin: the mesh uses joint 3, but the skin has 1"},
        {INSTANCES("'TRANSLATION':0,'SCALE':3"), "attributes: these accessors must have the same"},
        {ANIMATION("'node':0,'path':'scale'", "'input':1,'output':3"),
         "samplers[0].output: this has 3 numbers, but its 3 keys need 9"},
        {ANIMATION("'node':0,'path':'size'", ""), "target.path: glTF has no such thing as 'size'"},
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        expect_model_refusal(write_with(faults[i][0]), STATUS_BAD_SCENE, faults[i][1]);
    }
}

Test(gltf_fault, only_what_would_change_the_picture_is_a_warning)
{
    static const char *const cases[][2] = {
        {"'extensionsUsed':['ACME_zip']", "ignored ACME_zip"},
        {"'extensionsUsed':['EXT_lights_ies'],'extensionsRequired':['EXT_lights_ies']",
         "ignored EXT_lights_ies"},
        {"'extensionsUsed':['KHR_xmp_json_ld','EXT_feature_metadata','KHR_materials_sheen']", NULL},
        {INSTANCES("'TRANSLATION':0,'_COLOR_0':0"), "the instances' own colours"},
        {ANIMATION("'path':'pointer','extensions':{'KHR_animation_pointer':{}}", ""),
         "ignored KHR_animation_pointer"},
        {"'nodes':[{'mesh':0,'matrix':[2,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1]}]," ANIMATION(
             "'node':0,'path':'scale'", "'input':1,'output':0"),
         "nodes that have a matrix"},
        {"'nodes':[{'mesh':0,'camera':0}],'cameras':[{'name':'eye','perspective':{'yfov':0}}]",
         "ignored the camera 'eye'"},
        {"'nodes':[{'mesh':0,'extensions':{'KHR_lights_punctual':{'light':0}}}],"
         "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'area'}]}}",
         "a light of the unknown type 'area'"},
        {"'materials':[{'normalTexture':{'index':0}}]," MESH(
             "'attributes':{'POSITION':0},'mode':1,'material':0"),
         "ignored the normalTexture of points or lines"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect_warning(cases[i][1], write_with(cases[i][0]));
    }
}

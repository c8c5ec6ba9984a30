# The benchmark programs, and `make bench`. README.md here says what they measure.
#   SCENES        a folder of scenes, or some .scn, .pbrt and .xml files
#   BENCH_FLAGS   options; `make bench BENCH_FLAGS=--help` lists them
#   PYTHON        a Python with numpy, and with Mitsuba 3 to compare against it

SCENES ?= examples
PYTHON ?= python3

bench: $(BUILD)/render $(BUILD)/export-scene $(BUILD)/exr-texels
	@$(PYTHON) tests/bench/bench.py --programs $(BUILD) $(SCENES) $(BENCH_FLAGS)

$(BUILD)/export-scene: $(addprefix $(BUILD)/tests/bench/,export_scene.o export_mesh.o) \
                       $(BUILD)/librender.a
	$(call step,link,$@) $(LINK) -o $@ $^ $(LIBS)

$(BUILD)/exr-texels: $(BUILD)/tests/bench/exr_texels.o $(BUILD)/librender.a
	$(call step,link,$@) $(LINK) -o $@ $^ $(LIBS)

$(BUILD)/split-mesh: $(BUILD)/tests/bench/split_mesh.o $(BUILD)/librender.a
	$(call step,link,$@) $(LINK) -o $@ $^ $(LIBS)

$(BUILD)/separate-scenes: $(BUILD)/tests/bench/separate_scenes.o $(BUILD)/librender.a
	$(call step,link,$@) $(LINK) -o $@ $^ $(LIBS)

$(BUILD)/make-input: $(BUILD)/tests/bench/make_input.o
	$(call step,link,$@) $(LINK) -o $@ $< -lm

$(BUILD)/compare-splat $(BUILD)/compare-fused: $(BUILD)/compare-%: \
        $(BUILD)/tests/bench/compare_%.o $(BUILD)/tests/bench/comparison.o $(BUILD)/librender.a
	$(call step,link,$@) $(LINK) -o $@ $(filter %.o,$^) $(filter %.a,$^) $(LIBS)

$(BUILD)/compare-fused: $(BUILD)/tests/bench/fused.cu.o

.PHONY: bench
-include $(wildcard $(BUILD)/tests/bench/*.d)

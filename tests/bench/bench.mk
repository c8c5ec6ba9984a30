# The benchmark programs, and `make bench`. README.md here says what they measure.

$(BUILD)/make-input: $(BUILD)/tests/bench/make_input.o
	$(call step,link,$@) $(LINK) -o $@ $< -lm

$(BUILD)/compare-splat: $(BUILD)/tests/bench/compare_splat.o $(BUILD)/librender.a
	$(call step,link,$@) $(LINK) -o $@ $^ $(LIBS)

-include $(wildcard $(BUILD)/tests/bench/*.d)

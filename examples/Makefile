# Renders the examples into out/. Only images whose scene, includes or assets changed are redone.
#
#   make              a picture of each scene; or name a file, as in `make out/terrain.exr`
#   make materials    one picture by its name: also water, fog, demo, terrain and the rest
#   make sweep        the sphereflake at each depth
#   make turntable    the frames of the sponge going round
#
# For a quick look, add FLAGS='--size 480x270 -s 16'.

RENDER = ../build/render
FLAGS =
DEPTHS = 0 1 2 3 4
FRAME_COUNT = 48

SCENES := $(basename $(wildcard *.scn))
FRAMES := $(patsubst %,out/turntable/%.png,$(shell seq -f %03g $(FRAME_COUNT)))

.PHONY: stills $(SCENES) sweep turntable clean
stills: $(SCENES)
$(SCENES): %: out/%.png
sweep: $(DEPTHS:%=out/sweep/%.png)
turntable: $(FRAMES)

# One render writes both files.
out/%.png out/%.exr: %.scn
	$(RENDER) $< $(FLAGS) -o out/$*.png -o out/$*.exr --depfile out/$*.d

out/sweep/%.png: sphereflake.scn
	$(RENDER) $< $(FLAGS) -D depth=$* -o $@ --depfile out/sweep/$*.d

# With `&:`, one command makes all the frames, so the geometry is built once.
$(FRAMES) &: sponge.scn
	$(RENDER) $< $(FLAGS) -D frames_a_turn=$(FRAME_COUNT) --frames 1-$(FRAME_COUNT) \
	    -o out/turntable/%03d.png --depfile out/turntable.d

clean:
	rm -rf out

-include $(wildcard out/*.d out/*/*.d)

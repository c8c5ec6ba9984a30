# Renders the examples into out/. Only images whose scene, includes or assets changed are redone.
#
#   make              a picture of each scene; or name a file, as in `make out/terrain.exr`
#   make materials    one picture by its name: also water, fog, demo, terrain and the rest
#   make sweep        the sphereflake at each depth
#   make turntable    the frames of the sponge going round
#   make orbit-video  a light circling two spheres
#   make flight-video, make echoes-video, make corner-video
#                     the layers of a transient film, one a frame
#   make gallery      the pictures in README.md; `make gallery-renders` is its part for a GPU
#
# The videos need ffmpeg. Those of layers, and the gallery, need oiiotool, from OpenImageIO.
# For a quick look, add FLAGS='--size 480x270 -s 16'.

RENDER = ../build/render
FLAGS =
DEPTHS = 0 1 2 3 4
FRAME_COUNT = 48
ORBIT_FRAME_COUNT = 120

# One layer holds a small share of the light, so it is brightened by this factor.
flight_GAIN = 60
echoes_GAIN = 100
corner_GAIN = 25

GALLERY = forest daylight nave chess pool lanterns water fog sphereflake materials
forest_QUALITY = -s 512 -D cells=700
daylight_QUALITY = -s 3072
nave_QUALITY = -s 6144
chess_QUALITY = -s 2048
pool_QUALITY = -s 1024
lanterns_QUALITY = -s 512
water_QUALITY = -s 4096
fog_QUALITY = -s 4096
sphereflake_QUALITY = -s 1024
materials_QUALITY = -s 2048
flight_QUALITY = -s 8192 --size 256x256 -D bin_count=20 -D span=2
# The layers of that film which the gallery shows side by side.
INSTANTS = t0005 t0007 t0009 t0011 t0015
JPEG = -d uint8 --attrib jpeg:subsampling 4:4:4 --compression jpeg:82

FFMPEG = ffmpeg -loglevel error -y -framerate 30
# Players expect this pixel format, and it needs even sides.
VIDEO_FORMAT = -vf scale=-2:768:flags=lanczos -pix_fmt yuv420p -crf 18

SCENES := $(basename $(wildcard *.scn))
FRAMES := $(patsubst %,out/turntable/%.png,$(shell seq -f %03g $(FRAME_COUNT)))
VIDEOS := orbit-video flight-video echoes-video corner-video

.PHONY: stills $(SCENES) sweep turntable $(VIDEOS) gallery gallery-renders clean
stills: $(SCENES)
$(SCENES): %: out/%.png
sweep: $(DEPTHS:%=out/sweep/%.png)
turntable: $(FRAMES)
$(VIDEOS): %-video: out/%.mp4
gallery: $(GALLERY:%=gallery/%.jpg) gallery/flight.jpg
gallery-renders: $(GALLERY:%=out/gallery/%.png) out/gallery/flight.exr

# One render writes both files.
out/%.png out/%.exr: %.scn
	$(RENDER) $< $(FLAGS) -o out/$*.png -o out/$*.exr --depfile out/$*.d

out/sweep/%.png: sphereflake.scn
	$(RENDER) $< $(FLAGS) -D depth=$* -o $@ --depfile out/sweep/$*.d

# With `&:`, one command makes all the frames, so the geometry is built once.
$(FRAMES) &: sponge.scn
	$(RENDER) $< $(FLAGS) -D frames_a_turn=$(FRAME_COUNT) --frames 1-$(FRAME_COUNT) \
	    -o out/turntable/%03d.png --depfile out/turntable.d

out/orbit.mp4: orbit.scn
	rm -rf out/orbit
	$(RENDER) $< $(FLAGS) -D frames_a_turn=$(ORBIT_FRAME_COUNT) --frames 1-$(ORBIT_FRAME_COUNT) \
	    -o out/orbit/%04d.png
	$(FFMPEG) -i out/orbit/%04d.png $(VIDEO_FORMAT) $@

# Bin 7 is the channels t0007.R, t0007.G and t0007.B. One oiiotool writes every frame, so that the
# EXR is read only once.
out/flight.mp4 out/echoes.mp4 out/corner.mp4: out/%.mp4: out/%.exr
	rm -rf out/$* && mkdir out/$*
	oiiotool $< $$(for t in $$(oiiotool --info -v $< | grep -o 't[0-9]*\.R' | cut -d. -f1); do \
	    echo --dup --ch R=$$t.R,G=$$t.G,B=$$t.B --mulc $($*_GAIN) --colorconvert linear sRGB \
	        -d uint8 -o out/$*/$$t.png --pop; done)
	$(FFMPEG) -i out/$*/t%04d.png $(VIDEO_FORMAT) $@

render_for_gallery = $(RENDER) $< $($*_QUALITY) $(FLAGS) -o $@ --depfile out/gallery/$*.d

$(GALLERY:%=out/gallery/%.png): out/gallery/%.png: %.scn
	$(render_for_gallery)

out/gallery/flight.exr: out/gallery/%.exr: %.scn
	$(render_for_gallery)

gallery/%.jpg: out/gallery/%.png
	oiiotool $< --ch R,G,B $(JPEG) -o $@

gallery/flight.jpg: out/gallery/flight.exr
	oiiotool $(foreach t,$(INSTANTS),$< --ch R=$t.R,G=$t.G,B=$t.B) --mosaic $(words $(INSTANTS))x1 \
	    --mulc 14 --colorconvert linear sRGB $(JPEG) -o $@

clean:
	rm -rf out

-include $(wildcard out/*.d out/*/*.d)

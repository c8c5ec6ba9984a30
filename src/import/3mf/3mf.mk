# The libraries of the 3MF reader; expat also reads Mitsuba's scenes. They are loaded on first use,
# so only the tests link one.

DEBIAN_PACKAGES += libzip-dev libexpat1-dev
ZIP_SONAME := $(call soname_of,libzip,zip)
EXPAT_SONAME := $(call soname_of,expat,expat)
PREPROCESS += -DZIP_SONAME=\"$(ZIP_SONAME)\" -DEXPAT_SONAME=\"$(EXPAT_SONAME)\"
$(BUILD)/run-tests: private LIBS += -lzip

# The libraries of the glTF reader.

DEBIAN_PACKAGES += libjansson-dev

/* The program's name and version, as --version prints them and images record them. */
#pragma once

#define RENDER_VERSION "render 0.1.0"

/* Writes the large files that the benchmarks read: a knobbly ring, as a mesh or as a cloud.
 *
 *     make-input ply|obj|points COUNT >FILE
 *
 * COUNT is of triangles or points, and is met to within a fraction of a percent. */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Vertices lie on a grid that is three times as long around the ring as around its tube. */
typedef struct {
    uint32_t around_ring;
    uint32_t around_tube;
} Ring;

static void vertex_position(Ring ring, uint32_t index, float position[3])
{
    uint32_t slice = index / ring.around_tube;
    double u = 2 * M_PI * slice / ring.around_ring;
    double v = 2 * M_PI * (index % ring.around_tube) / ring.around_tube;
    double tube = 0.33 + 0.04 * sin(15 * u) * sin(5 * v) + 0.004 * sin(150 * u + 50 * v);
    position[0] = (float)((1 + tube * cos(v)) * cos(u));
    position[1] = (float)(0.4 + tube * sin(v));
    position[2] = (float)((1 + tube * cos(v)) * sin(u));
}

/* Two triangles start at each vertex. */
static void triangle_corners(Ring ring, uint32_t triangle, uint32_t corners[3])
{
    uint32_t slice = triangle / 2 / ring.around_tube;
    uint32_t step = triangle / 2 % ring.around_tube;
    uint32_t next_slice = (slice + 1) % ring.around_ring;
    uint32_t next_step = (step + 1) % ring.around_tube;
    corners[0] = slice * ring.around_tube + step;
    corners[1] = (triangle % 2 ? next_slice : slice) * ring.around_tube + next_step;
    corners[2] = next_slice * ring.around_tube + (triangle % 2 ? step : next_step);
}

static void write_ply(Ring ring, uint32_t vertices, uint32_t triangles)
{
    printf("ply\nformat binary_little_endian 1.0\nelement vertex %u\n"
           "property float x\nproperty float y\nproperty float z\n"
           "element face %u\nproperty list uchar int vertex_indices\nend_header\n",
           vertices, triangles);
    for (uint32_t i = 0; i < vertices; i++) {
        float position[3];
        vertex_position(ring, i, position);
        fwrite(position, sizeof position, 1, stdout);
    }
    for (uint32_t i = 0; i < triangles; i++) {
        uint32_t corners[3];
        triangle_corners(ring, i, corners);
        putchar(3);
        fwrite(corners, sizeof corners, 1, stdout);
    }
}

static void write_obj(Ring ring, uint32_t vertices)
{
    for (uint32_t i = 0; i < vertices; i++) {
        float position[3];
        vertex_position(ring, i, position);
        printf("v %.6f %.6f %.6f\n", (double)position[0], (double)position[1], (double)position[2]);
    }
    for (uint32_t i = 0; i < 2 * vertices; i++) {
        uint32_t corners[3];
        triangle_corners(ring, i, corners);
        printf("f %u %u %u\n", corners[0] + 1, corners[1] + 1, corners[2] + 1);
    }
}

int main(int argc, char **argv)
{
    double count = argc == 3 ? strtod(argv[2], NULL) : 0;
    if (!(count >= 100 && count <= 1e9)) {
        fputs("usage: make-input ply|obj|points COUNT >FILE\n", stderr);
        return 2;
    }
    int is_cloud = strcmp(argv[1], "points") == 0;
    uint32_t side = (uint32_t)ceil(sqrt(count / (is_cloud ? 3 : 6)));
    Ring ring = {3 * side, side};
    uint32_t vertices = ring.around_ring * ring.around_tube;
    if (strcmp(argv[1], "obj") == 0) {
        write_obj(ring, vertices);
    } else {
        write_ply(ring, vertices, is_cloud ? 0 : 2 * vertices);
    }
    return fflush(stdout) != 0;
}

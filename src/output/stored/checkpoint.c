#include "src/output/stored/checkpoint.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <libdeflate.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "src/base/version.h"
#include "src/output/staged_file.h"

#define MAGIC "RENDERCK"
enum { VERSION = 1 };

/* The file is little-endian, as all our machines are. */
typedef struct {
    char magic[8];
    uint32_t version;
    uint32_t samples;
    uint32_t planned_samples;
    uint32_t plane_count;
    double bin_unit;
    char software[32];
    char device_kind[16];
    FingerprintText fingerprint;
} Header;

typedef struct {
    char name[16];
    uint64_t bytes;
} PlaneHeader;

static_assert(sizeof(Header) == 336 && sizeof(PlaneHeader) == 24, "the format has no padding");

#define AS_PLANE_NAME(Type, name) #name,
static const char *const PLANE_NAMES[] = {FILM_PLANES(AS_PLANE_NAME)};

static void put(StagedFile *file, uint32_t *checksum, const void *bytes, size_t size)
{
    *checksum = libdeflate_crc32(*checksum, bytes, size);
    staged_file_write(file, bytes, size);
}

static Header header_of(const Image *image, const FilmBuffers *planes)
{
    Header header = {.magic = MAGIC,
                     .version = VERSION,
                     .samples = image->film->samples,
                     .planned_samples = image->film->settings.samples,
                     .bin_unit = image->film->bins ? image->film->bin_unit : 0,
                     .software = RENDER_VERSION,
                     .fingerprint = fingerprint_format(&image->fingerprint)};
    snprintf(header.device_kind, sizeof header.device_kind, "%s", image->device_kind);
    for (int i = 0; i < FILM_BUFFER_COUNT; i++) {
        header.plane_count += planes->items[i].bytes > 0;
    }
    return header;
}

bool checkpoint_write(const char *path, const Image *image, Error *error)
{
    StagedFile *file = staged_file_open(path, error);
    if (!file) {
        return false;
    }
    FilmBuffers planes = film_buffers(image->film);
    Header header = header_of(image, &planes);
    uint32_t checksum = 0;
    put(file, &checksum, &header, sizeof header);
    for (int i = 0; i < FILM_BUFFER_COUNT; i++) {
        PlaneHeader plane = {.bytes = planes.items[i].bytes};
        snprintf(plane.name, sizeof plane.name, "%s", PLANE_NAMES[i]);
        if (plane.bytes > 0) {
            put(file, &checksum, &plane, sizeof plane);
            put(file, &checksum, planes.items[i].data, plane.bytes);
        }
    }
    staged_file_write(file, &checksum, sizeof checksum);
    staged_file_make_durable(file);
    return staged_file_commit(file, error);
}

static bool is_damaged(const char *path, const char *sign, Error *error)
{
    return fail(error, STATUS_BAD_SCENE, "the checkpoint '%s' is damaged: %s", path, sign);
}

/* The version is judged before the checksum, which a later one may keep elsewhere. */
static bool check_envelope(Header *header, const uint8_t *bytes, size_t size, const char *path,
                           Error *error)
{
    uint32_t checksum = 0;
    if (size < sizeof *header + sizeof checksum) {
        return is_damaged(path, "it is too short", error);
    }
    memcpy(header, bytes, sizeof *header);
    memcpy(&checksum, bytes + size - sizeof checksum, sizeof checksum);
    if (memcmp(header->magic, MAGIC, sizeof header->magic) != 0) {
        return is_damaged(path, "it does not begin as a checkpoint does", error);
    }
    if (header->version != VERSION) {
        return fail(error, STATUS_BAD_SCENE,
                    "the checkpoint '%s' is damaged or from a later release: its format is %u, and "
                    "this program reads %d",
                    path, header->version, VERSION);
    }
    return checksum == libdeflate_crc32(0, bytes, size - sizeof checksum) ||
           is_damaged(path, "its checksum is wrong", error);
}

#define IS_TERMINATED(text) ((text)[sizeof(text) - 1] == '\0')

static bool is_valid(const Header *header)
{
    return IS_TERMINATED(header->software) && IS_TERMINATED(header->device_kind) &&
           IS_TERMINATED(header->fingerprint.text) && header->samples > 0 &&
           header->samples <= header->planned_samples && isfinite(header->bin_unit) &&
           header->bin_unit >= 0;
}

static FilmBuffer *find_plane(FilmBuffers *planes, const PlaneHeader *plane)
{
    for (int i = 0; i < FILM_BUFFER_COUNT; i++) {
        if (strncmp(plane->name, PLANE_NAMES[i], sizeof plane->name) == 0) {
            return &planes->items[i];
        }
    }
    return NULL;
}

static bool parse_planes(FilmBuffers *planes, uint32_t count, const uint8_t *next,
                         const uint8_t *end)
{
    for (uint32_t i = 0; i < count; i++) {
        PlaneHeader header;
        if ((size_t)(end - next) < sizeof header) {
            return false;
        }
        memcpy(&header, next, sizeof header);
        next += sizeof header;
        FilmBuffer *plane = find_plane(planes, &header);
        if (!plane || plane->data || header.bytes > (size_t)(end - next)) {
            return false;
        }
        *plane = (FilmBuffer){(void *)next, header.bytes};
        next += header.bytes;
    }
    return next == end;
}

bool checkpoint_parse(Checkpoint *checkpoint, const void *bytes, size_t size, const char *path,
                      Error *error)
{
    const uint8_t *start = bytes;
    Header header;
    *checkpoint = (Checkpoint){.path = path};
    if (!check_envelope(&header, start, size, path, error)) {
        return false;
    }
    if (!is_valid(&header) ||
        !fingerprint_parse(&checkpoint->fingerprint, header.fingerprint.text)) {
        return is_damaged(path, "its header makes no sense", error);
    }
    checkpoint->samples = header.samples;
    checkpoint->planned_samples = header.planned_samples;
    checkpoint->bin_unit = header.bin_unit;
    checkpoint->software = (const char *)start + offsetof(Header, software);
    checkpoint->device_kind = (const char *)start + offsetof(Header, device_kind);
    return parse_planes(&checkpoint->planes, header.plane_count, start + sizeof header,
                        start + size - sizeof(uint32_t)) ||
           is_damaged(path, "its planes make no sense", error);
}

/* Gives 0, or an errno. An empty file cannot be mapped, and leaves the mapping empty. */
static int map_file(FilmBuffer *mapping, int file)
{
    struct stat status;
    if (fstat(file, &status) != 0) {
        return errno;
    }
    if (S_ISDIR(status.st_mode)) {
        return EISDIR;
    }
    if (status.st_size == 0) {
        return 0;
    }
    void *bytes = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
    if (bytes == MAP_FAILED) {
        return errno;
    }
    *mapping = (FilmBuffer){bytes, (size_t)status.st_size};
    return 0;
}

bool checkpoint_open(Checkpoint *checkpoint, const char *path, Error *error)
{
    *checkpoint = (Checkpoint){0};
    FilmBuffer mapping = {0};
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    int failure = file < 0 ? errno : map_file(&mapping, file);
    if (file >= 0) {
        close(file);
    }
    if (failure) {
        return fail(error, STATUS_MACHINE, "cannot read the checkpoint '%s': %s", path,
                    strerror(failure));
    }
    bool is_good = checkpoint_parse(checkpoint, mapping.data, mapping.bytes, path, error);
    checkpoint->mapping = mapping;
    return is_good;
}

bool checkpoint_read_film(const Checkpoint *checkpoint, Film *film, Error *error)
{
    FilmBuffers planes = film_buffers(film);
    for (int i = 0; i < FILM_BUFFER_COUNT; i++) {
        const FilmBuffer *saved = &checkpoint->planes.items[i];
        if (saved->bytes != planes.items[i].bytes) {
            return is_damaged(checkpoint->path, "its planes are not those of the film", error);
        }
        if (saved->bytes > 0) {
            memcpy(planes.items[i].data, saved->data, saved->bytes);
        }
    }
    if (film->bins && checkpoint->bin_unit == 0) {
        return is_damaged(checkpoint->path, "its bins have no unit", error);
    }
    film->samples = checkpoint->samples;
    film->bin_unit = checkpoint->bin_unit;
    return true;
}

void checkpoint_close(Checkpoint *checkpoint)
{
    if (checkpoint->mapping.data) {
        munmap(checkpoint->mapping.data, checkpoint->mapping.bytes);
    }
    *checkpoint = (Checkpoint){0};
}

#include "src/job/list/receipt.h"

#include <libdeflate.h>
#include <limits.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "src/base/map.h"
#include "src/base/path.h"
#include "src/base/version.h"
#include "src/import/inflate.h"
#include "src/output/depfile.h"

static const char ATTRIBUTE[] = "user.render.job";

enum { ENTRY_NEW_INPUTS = 'n', ENTRY_INPUT = 'i', ENTRY_OUTPUT = 'o' };

/* The entries follow it, as a zlib stream. */
typedef struct {
    uint64_t key;
    uint64_t stamps;
    uint64_t entry_bytes;
} ReceiptHeader;

typedef struct {
    ReceiptHeader header;
    char packed[XATTR_SIZE_MAX - sizeof(ReceiptHeader)];
} StoredReceipt;

static uint64_t hash_options(uint64_t hash, const Request *request)
{
    const SceneOverrides *film = &request->overrides;
    const uint32_t numbers[] = {film->width,          film->height,
                                film->samples,        film->has_seed,
                                film->seed,           request->shard.index,
                                request->shard.count, isfinite(request->time_limit) != 0};
    hash = hash_bytes(hash, numbers, sizeof numbers);
    hash = hash_bytes(hash, &film->crop, sizeof film->crop);
    hash = hash_bytes(hash, request->frames.items, request->frames.count * sizeof(render_frames));
    return hash_string(hash, film->cameras);
}

static uint64_t hash_request(uint64_t hash, const Request *request)
{
    hash = json_params_hash(hash, &request->ticket->params);
    for (size_t i = 0; i < request->outputs.count; i++) {
        char *path = output_name_for_frame(&request->outputs.items[i], INT_MAX);
        hash = hash_string(hash, path);
        release(path);
    }
    hash = hash_string(hash_string(hash, request->piped_scene.text), request->jobs_file);
    return hash_options(hash_string(hash, RENDER_VERSION), request);
}

Receipt receipt_begin(const Request *request, uint64_t scene_hash)
{
    Receipt receipt = {0};
    if (scene_hash != 0 && !request->check_only && !request->keeps_checkpoint) {
        receipt.key = hash_request(scene_hash, request);
    }
    /* The clock by which the kernel dates files. */
    clock_gettime(CLOCK_REALTIME_COARSE, &receipt.started);
    return receipt;
}

static void add_entry(Receipt *receipt, char kind, const char *path)
{
    text_append(&receipt->entries, "%c%s%c", kind, path, '\0');
}

void receipt_add_output(Receipt *receipt, const char *path, const char *const *inputs,
                        size_t input_count)
{
    if (receipt->key == 0) {
        return;
    }
    uint64_t hash = 0;
    for (size_t i = 0; i < input_count; i++) {
        hash = hash_string(hash, inputs[i]);
    }
    if (hash != receipt->inputs_hash) {
        receipt->inputs_hash = hash;
        add_entry(receipt, ENTRY_NEW_INPUTS, "");
        for (size_t i = 0; i < input_count; i++) {
            add_entry(receipt, ENTRY_INPUT, inputs[i]);
        }
    }
    add_entry(receipt, ENTRY_OUTPUT, path);
}

static const char *next_entry(const char *entry)
{
    return entry + strlen(entry) + 1;
}

static uint64_t nanoseconds(struct timespec time)
{
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

/* False for an input that has changed since the job began, which may have read its old contents.
 * An output's time of change is left out, since storing the receipt moves it. */
static bool add_stamp(uint64_t *hash, const Receipt *receipt, const char *path, bool is_input)
{
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode)) {
        return false;
    }
    uint64_t changed = is_input ? nanoseconds(file.st_ctim) : 0;
    const uint64_t stamp[] = {file.st_ino, (uint64_t)file.st_size, nanoseconds(file.st_mtim),
                              changed};
    *hash = hash_bytes(hash_string(*hash, path), stamp, sizeof stamp);
    return changed < nanoseconds(receipt->started);
}

/* The list is left out, so that it can grow: the key covers the job's own line. */
static bool hash_stamps(uint64_t *hash, const Receipt *receipt, const Text *entries,
                        const Request *request)
{
    *hash = 0;
    bool are_good = !request->scene_file || add_stamp(hash, receipt, request->scene_file, true);
    for (const char *entry = entries->items; are_good && entry < entries->items + entries->count;
         entry = next_entry(entry)) {
        bool is_list = request->jobs_file && strcmp(entry + 1, request->jobs_file) == 0;
        are_good = *entry == ENTRY_NEW_INPUTS || is_list ||
                   add_stamp(hash, receipt, entry + 1, *entry == ENTRY_INPUT);
    }
    return are_good;
}

/* Whether the scene has views is not known before it is loaded, so that file has two possible
 * names. The caller releases it. */
static char *name_holder(const Request *request)
{
    const OutputName *name = &request->outputs.items[0];
    int frame = frame_list_at(&request->frames, 0);
    char *path = output_name_for_view(name, frame, 0);
    if (access(path, F_OK) == 0) {
        return path;
    }
    release(path);
    return output_name_for_frame(name, frame);
}

/* Gives 0 if they do not fit. */
static size_t pack(StoredReceipt *stored, const Text *entries)
{
    enum { LEVEL = 6 };
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(LEVEL);
    if (!compressor) {
        return 0;
    }
    size_t size = libdeflate_zlib_compress(compressor, entries->items, entries->count,
                                           stored->packed, sizeof stored->packed);
    libdeflate_free_compressor(compressor);
    return size;
}

void receipt_issue(const Receipt *receipt, const Request *request)
{
    ReceiptHeader header = {.key = receipt->key, .entry_bytes = receipt->entries.count};
    if (header.entry_bytes == 0 ||
        !hash_stamps(&header.stamps, receipt, &receipt->entries, request)) {
        return;
    }
    StoredReceipt *stored = allocate(1, sizeof *stored);
    stored->header = header;
    size_t size = pack(stored, &receipt->entries);
    char *holder = name_holder(request);
    if (size > 0) {
        setxattr(holder, ATTRIBUTE, stored, sizeof header + size, 0);
    }
    release(holder);
    release(stored);
}

static bool unpack(Text *entries, const StoredReceipt *stored, size_t packed_bytes)
{
    uint64_t size = stored->header.entry_bytes;
    if (size == 0 || size > packed_bytes * DEFLATE_BEST_RATIO) {
        return false;
    }
    array_reserve(entries, size);
    return inflate_zlib(entries->items, size, &entries->count, stored->packed, packed_bytes) ==
               INFLATE_DONE &&
           entries->count == size && entries->items[size - 1] == '\0';
}

static bool read_valid_entries(Text *entries, const Receipt *receipt, const Request *request,
                               const char *holder)
{
    StoredReceipt *stored = allocate(1, sizeof *stored);
    ssize_t size = getxattr(holder, ATTRIBUTE, stored, sizeof *stored);
    uint64_t stamps = 0;
    bool is_valid = size > (ssize_t)sizeof(ReceiptHeader) && stored->header.key == receipt->key &&
                    unpack(entries, stored, (size_t)size - sizeof(ReceiptHeader)) &&
                    hash_stamps(&stamps, receipt, entries, request) &&
                    stamps == stored->header.stamps;
    release(stored);
    return is_valid;
}

static bool is_a_report(const Request *request, const char *path)
{
    return (request->stats && paths_name_one_file(request->stats, path)) ||
           (request->depfile && paths_name_one_file(request->depfile, path));
}

/* On a fault the job is run after all, which finds it again and says what it is. */
static bool note_rules(const Text *entries, const Request *request)
{
    Depfile depfile = {0};
    ARRAY(const char *) inputs = {0};
    Error unused;
    bool is_good = true;
    for (const char *entry = entries->items; is_good && entry < entries->items + entries->count;
         entry = next_entry(entry)) {
        if (*entry == ENTRY_NEW_INPUTS) {
            inputs.count = 0;
        } else if (*entry == ENTRY_INPUT) {
            array_push(&inputs, entry + 1);
            is_good = !is_a_report(request, entry + 1);
        } else if (request->depfile) {
            is_good = depfile_add_rule(&depfile, entry + 1, request->scene_file, inputs.items,
                                       inputs.count, &unused);
        }
    }
    if (is_good && depfile.text.count > 0) {
        ticket_note(request->ticket, NOTE_RULES, "", depfile.text.items);
    }
    array_free(&inputs);
    depfile_free(&depfile);
    return is_good;
}

bool receipt_redeem(const Receipt *receipt, const Request *request)
{
    if (request->check_only) {
        return false;
    }
    char *holder = name_holder(request);
    Text entries = {0};
    bool is_finished = request->resumes && receipt->key != 0 &&
                       read_valid_entries(&entries, receipt, request, holder) &&
                       note_rules(&entries, request);
    if (!is_finished) {
        /* If this run is killed, the next must look for its checkpoints and temporary files. */
        removexattr(holder, ATTRIBUTE);
    }
    array_free(&entries);
    release(holder);
    return is_finished;
}

void receipt_free(Receipt *receipt)
{
    array_free(&receipt->entries);
}

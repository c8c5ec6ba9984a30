/* The files that an asset was made from, their hashes, and whether they still hold. */
#include <fcntl.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>
#include <zlib.h>

#include "src/base/map.h"
#include "src/import/file_hash.h"
#include "tests/import/models.h"

#define TRIANGLE TRIANGLE_VERTICES "f 1 2 3\n"

static uint64_t hash_of(const char *name)
{
    size_t size = 0;
    const char *bytes = scratch_read(name, &size);
    uint64_t sum = 0;
    for (size_t at = 0; at < size; at += 65536) {
        sum += hash_bytes(at / 65536, bytes + at, size - at < 65536 ? size - at : 65536);
    }
    return sum;
}

Test(file_record, the_hash_is_the_sum_over_pieces_of_64_kb)
{
    static char bytes[5000000];
    for (size_t i = 0; i < sizeof bytes; i++) {
        bytes[i] = (char)(i * i >> 9);
    }
    FileRecord record = file_record_make(scratch_write_bytes("a", bytes, sizeof bytes));
    cr_expect_eq(record.hash, hash_of("a"));
    cr_expect_eq(file_hash(bytes, sizeof bytes), record.hash);
    release(record.path);
}

Test(file_record, a_hash_is_the_sum_of_its_pieces_hashes)
{
    enum { PIECE = 1 << 16, SIZE = 10 * PIECE + 5 };
    static char bytes[SIZE];
    for (size_t i = 0; i < SIZE; i++) {
        bytes[i] = (char)(i % 127);
    }
    uint64_t sum = 0;
    for (size_t i = 0; i <= 10; i++) {
        sum += hash_bytes(i, bytes + i * PIECE, i < 10 ? PIECE : 5);
    }
    cr_expect_eq(file_hash(bytes, SIZE), sum);
}

Test(file_record, a_model_lists_itself_then_what_it_read_then_what_it_missed)
{
    const char *library = scratch_write("a.mtl", "newmtl red\nKd 1 0 0\n");
    const char *path = scratch_write("a.obj", "mtllib b.mtl\nmtllib a.mtl\n" TRIANGLE);
    Model model = read_model(path);
    cr_assert_eq(model.sources.count, 3);
    cr_expect_str_eq(model.sources.items[0].path, path);
    cr_expect_eq(model.sources.items[0].hash, hash_of("a.obj"));
    cr_expect_eq(file_records_find(&model.sources, library)->hash, hash_of("a.mtl"));
    cr_expect_str_eq(model.sources.items[2].path, scratch_path("b.mtl"));
    cr_expect_eq(model.sources.items[2].hash, 0);
    cr_expect(file_records_are_current(&model.sources));
    scratch_write("B.MTL", "");
    cr_expect_not(file_records_are_current(&model.sources));
    model_free(&model);
}

Test(file_record, an_image_that_was_found_may_go_or_be_outranked)
{
    scratch_write("a.mtl", "newmtl red\nmap_Kd maps/a.png\n");
    const char *image = scratch_write("a.png", "");
    Model model = read_model(scratch_write("a.obj", "mtllib a.mtl\n" TRIANGLE));
    scratch_write("a.png", "its contents are no part of the model");
    cr_expect(file_records_are_current(&model.sources));
    const char *better = scratch_write("maps/a.png", "");
    cr_expect_not(file_records_are_current(&model.sources));
    remove(better);
    cr_expect(file_records_are_current(&model.sources));
    remove(image);
    cr_expect_not(file_records_are_current(&model.sources));
    model_free(&model);
}

Test(file_record, a_gzip_is_hashed_as_it_is_stored)
{
    const char *members[] = {TRIANGLE_VERTICES, "f 1 2 3\n"};
    for (size_t i = 0; i < COUNT_OF(members); i++) {
        gzFile file = gzopen(scratch_path("a.obj.gz"), "ab");
        gzputs(file, members[i]);
        gzclose(file);
    }
    Model model = read_model(scratch_path("a.obj.gz"));
    cr_expect_eq(model.meshes.items[0].triangle_count, 1);
    cr_expect_eq(model.sources.items[0].hash, hash_of("a.obj.gz"));
    model_free(&model);
}

/* As if the file had been written twice within one tick of the clock. */
Test(file_record, a_racy_stamp_is_verified_by_content)
{
    FileRecord record = file_record_make(scratch_write("a", "old"));
    struct stat status;
    cr_assert_eq(stat(scratch_write("a", "new"), &status), 0);
    record.stamp = file_stamp(&status);
    record.stamp.is_racy = true;
    cr_expect_not(file_record_is_current(&record));
    record.stamp.is_racy = false;
    cr_expect(file_record_is_current(&record));
    release(record.path);
}

Test(file_record, only_a_recent_change_is_racy)
{
    cr_expect(file_stamp(&(struct stat){.st_ctim = {time(NULL) + 60, 1}}).is_racy);
    cr_expect_not(file_stamp(&(struct stat){.st_ctim = {time(NULL) - 60, 1}}).is_racy);
}

Test(file_record, the_same_bytes_saved_again_refresh_the_stamp)
{
    FileRecord record = file_record_make(scratch_write("a", "same"));
    uint64_t inode = record.stamp.inode;
    cr_assert_eq(rename(scratch_write("b", "same"), record.path), 0);
    cr_expect(file_record_is_current(&record));
    cr_expect_neq(record.stamp.inode, inode);
    scratch_write("a", "diff");
    cr_expect_not(file_record_is_current(&record));
    release(record.path);
}

Test(file_record, a_missing_file_is_current_until_it_appears)
{
    FileRecord record = file_record_make(scratch_path("a"));
    cr_expect_eq(record.hash, 0);
    cr_expect(file_record_is_current(&record));
    scratch_write("a", "");
    cr_expect_not(file_record_is_current(&record));
    release(record.path);
}

Test(file_record, a_pipe_is_read_but_never_current)
{
    int ends[2];
    cr_assert_eq(pipe(ends), 0);
    cr_assert_eq(write(ends[1], TRIANGLE, strlen(TRIANGLE)), (ssize_t)strlen(TRIANGLE));
    close(ends[1]);
    char name[32];
    snprintf(name, sizeof name, "/dev/fd/%d", ends[0]);
    cr_assert_eq(symlink(name, scratch_path("a.obj")), 0);
    Model model = read_model(scratch_path("a.obj"));
    cr_expect_eq(model.sources.items[0].hash, 0);
    cr_expect_not(file_records_are_current(&model.sources));
    model_free(&model);
}

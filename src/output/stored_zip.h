/* A zip archive whose members are not compressed, and have sizes that are known beforehand. So each
 * has its place in the file from the start, and they can all grow side by side, which libzip does
 * not allow. It is always Zip64, and has no dates. */
#pragma once

#include <stdint.h>
#include <stdio.h>

#include "src/base/array.h"
#include "src/output/staged_file.h"

typedef struct {
    char name[64];
    uint64_t offset; /* of its header */
    uint64_t size;
    uint64_t written;
    uint32_t crc;
} ZipMember;

/* Set `file`, and zero the rest. */
typedef struct {
    StagedFile *file;
    ARRAY(ZipMember) members;
    uint64_t end; /* of the last member */
} StoredZip;

/* Gives the new member's index. Its name is `stem` and `suffix`. */
size_t stored_zip_declare(StoredZip *zip, const char *stem, const char *suffix, uint64_t size);

void stored_zip_append(StoredZip *zip, size_t index, const void *bytes, size_t size);

/* Writes the headers, once every member is full. */
void stored_zip_finish(const StoredZip *zip, const char *comment);

/* Moves to the comment of a whole archive, and gives its size. That is 0 if it has none, or one too
 * long for a stamp. */
size_t stored_zip_find_comment(FILE *file);

/* The records are those of PKWARE's APPNOTE.TXT, section 4.3. They are little-endian, as all our
 * machines are. */
#include "src/output/stored_zip.h"

#include <assert.h>
#include <libdeflate.h>
#include <string.h>

#include "src/output/stamp.h"

#define PACKED __attribute__((packed))

enum {
    LOCAL_SIGNATURE = 0x04034B50,
    CENTRAL_SIGNATURE = 0x02014B50,
    ZIP64_END_SIGNATURE = 0x06064B50,
    ZIP64_LOCATOR_SIGNATURE = 0x07064B50,
    END_SIGNATURE = 0x06054B50,
    ZIP64_VERSION = 45,
    ZIP64_EXTRA_TAG = 1,
    FIRST_DOS_DATE = 1 << 5 | 1, /* 1 January 1980 */
};

/* In a field of 32 bits, this says that a Zip64 record has the value. */
#define SEE_ZIP64 UINT32_MAX

/* What a member's local and central headers share. */
typedef struct PACKED {
    uint16_t version_needed, flags, method, time, date;
    uint32_t crc, packed_size, size;
    uint16_t name_length, extra_length;
} MemberFields;

typedef struct PACKED {
    uint32_t signature;
    MemberFields fields;
} LocalHeader;

typedef struct PACKED {
    uint16_t tag, length;
    uint64_t size, packed_size;
} LocalExtra;

typedef struct PACKED {
    uint32_t signature;
    uint16_t version_made;
    MemberFields fields;
    uint16_t comment_length, disk, internal_attributes;
    uint32_t external_attributes, offset;
} CentralHeader;

typedef struct PACKED {
    uint16_t tag, length;
    uint64_t size, packed_size, offset;
} CentralExtra;

typedef struct PACKED {
    uint32_t signature;
    uint64_t length; /* of the fields that follow */
    uint16_t version_made, version_needed;
    uint32_t disk, directory_disk;
    uint64_t members_on_disk, members, directory_size, directory_offset;
} Zip64End;

typedef struct PACKED {
    uint32_t signature, disk;
    uint64_t offset;
    uint32_t disks;
} Zip64Locator;

typedef struct PACKED {
    uint32_t signature;
    uint16_t disk, directory_disk, members_on_disk, members;
    uint32_t directory_size, directory_offset;
    uint16_t comment_length;
} End;

static uint64_t data_offset(const ZipMember *member)
{
    return member->offset + sizeof(LocalHeader) + strlen(member->name) + sizeof(LocalExtra);
}

size_t stored_zip_declare(StoredZip *zip, const char *stem, const char *suffix, uint64_t size)
{
    ZipMember member = {.offset = zip->end, .size = size};
    snprintf(member.name, sizeof member.name, "%s%s", stem, suffix);
    array_push(&zip->members, member);
    zip->end = data_offset(&member) + size;
    return zip->members.count - 1;
}

void stored_zip_append(StoredZip *zip, size_t index, const void *bytes, size_t size)
{
    ZipMember *member = &zip->members.items[index];
    assert(size <= member->size - member->written);
    staged_file_seek(zip->file, data_offset(member) + member->written);
    staged_file_write(zip->file, bytes, size);
    member->written += size;
    member->crc = libdeflate_crc32(member->crc, bytes, size);
}

static MemberFields member_fields(const ZipMember *member, uint16_t extra_length)
{
    return (MemberFields){.version_needed = ZIP64_VERSION,
                          .date = FIRST_DOS_DATE,
                          .crc = member->crc,
                          .packed_size = SEE_ZIP64,
                          .size = SEE_ZIP64,
                          .name_length = (uint16_t)strlen(member->name),
                          .extra_length = extra_length};
}

static void write_local_header(StagedFile *file, const ZipMember *member)
{
    LocalExtra extra = {ZIP64_EXTRA_TAG, 2 * sizeof(uint64_t), member->size, member->size};
    LocalHeader header = {LOCAL_SIGNATURE, member_fields(member, sizeof extra)};
    staged_file_seek(file, member->offset);
    staged_file_write(file, &header, sizeof header);
    staged_file_write(file, member->name, strlen(member->name));
    staged_file_write(file, &extra, sizeof extra);
}

/* Gives the header's size. */
static size_t write_central_header(StagedFile *file, const ZipMember *member)
{
    CentralExtra extra = {ZIP64_EXTRA_TAG, 3 * sizeof(uint64_t), member->size, member->size,
                          member->offset};
    CentralHeader header = {.signature = CENTRAL_SIGNATURE,
                            .version_made = ZIP64_VERSION,
                            .fields = member_fields(member, sizeof extra),
                            .offset = SEE_ZIP64};
    staged_file_write(file, &header, sizeof header);
    staged_file_write(file, member->name, strlen(member->name));
    staged_file_write(file, &extra, sizeof extra);
    return sizeof header + strlen(member->name) + sizeof extra;
}

static void write_end(const StoredZip *zip, uint32_t directory_size, const char *comment)
{
    uint16_t count = (uint16_t)zip->members.count;
    Zip64End zip64 = {.signature = ZIP64_END_SIGNATURE,
                      .length = sizeof zip64 - offsetof(Zip64End, version_made),
                      .version_made = ZIP64_VERSION,
                      .version_needed = ZIP64_VERSION,
                      .members_on_disk = count,
                      .members = count,
                      .directory_size = directory_size,
                      .directory_offset = zip->end};
    Zip64Locator locator = {ZIP64_LOCATOR_SIGNATURE, 0, zip->end + directory_size, 1};
    End end = {.signature = END_SIGNATURE,
               .members_on_disk = count,
               .members = count,
               .directory_size = directory_size,
               .directory_offset = SEE_ZIP64,
               .comment_length = (uint16_t)strlen(comment)};
    staged_file_write(zip->file, &zip64, sizeof zip64);
    staged_file_write(zip->file, &locator, sizeof locator);
    staged_file_write(zip->file, &end, sizeof end);
    staged_file_write(zip->file, comment, strlen(comment));
}

void stored_zip_finish(const StoredZip *zip, const char *comment)
{
    for (size_t i = 0; i < zip->members.count; i++) {
        assert(zip->members.items[i].written == zip->members.items[i].size);
        write_local_header(zip->file, &zip->members.items[i]);
    }
    staged_file_seek(zip->file, zip->end);
    size_t directory_size = 0;
    for (size_t i = 0; i < zip->members.count; i++) {
        directory_size += write_central_header(zip->file, &zip->members.items[i]);
    }
    write_end(zip, (uint32_t)directory_size, comment);
}

/* The end record has no fixed place: it is as far from the file's end as its comment is long. */
size_t stored_zip_find_comment(FILE *file)
{
    char tail[sizeof(End) + sizeof(StampText)];
    if (!read_bytes_at(file, -(long)sizeof tail, SEEK_END, tail, sizeof tail)) {
        return 0;
    }
    for (size_t length = 1; length <= sizeof(StampText); length++) {
        End end;
        memcpy(&end, tail + sizeof(StampText) - length, sizeof end);
        if (end.signature == END_SIGNATURE && end.comment_length == length) {
            return fseek(file, -(long)length, SEEK_END) == 0 ? length : 0;
        }
    }
    return 0;
}

#include "src/job/archives.h"

static bool begin_archives(Archives *archives, const Frame *frame, const Image *first, Error *error)
{
    archives_abandon(archives);
    for (size_t i = 0; i < frame->archives.count; i++) {
        array_push(&archives->files, NULL);
        archives->files.items[i] =
            npz_begin(frame->archives.items[i], first, frame->views.total, error);
        if (!archives->files.items[i]) {
            archives_abandon(archives);
            return false;
        }
    }
    return true;
}

static bool finish_archives(Archives *archives, Error *error)
{
    bool succeeded = true;
    while (succeeded && archives->files.count > 0) {
        succeeded = npz_finish(archives->files.items[--archives->files.count], error);
    }
    archives_abandon(archives);
    return succeeded;
}

bool archives_add(Archives *archives, const Frame *frame, const Film *film, Error *error)
{
    if (!view_cursor_advance(&archives->cursor, frame->number, frame->views)) {
        archives_abandon(archives);
        return true;
    }
    for (uint32_t i = 0; i < frame->views.count; i++) {
        Film view = film_of_view(film, i);
        Image image = frame_image(frame, frame->views.first + i, &view);
        if (frame->views.first + i == 0 && !begin_archives(archives, frame, &image, error)) {
            return false;
        }
        for (size_t j = 0; j < archives->files.count; j++) {
            npz_add(archives->files.items[j], &image);
        }
    }
    return !ends_frame(frame->views) || finish_archives(archives, error);
}

void archives_abandon(Archives *archives)
{
    while (archives->files.count > 0) {
        npz_abandon(archives->files.items[--archives->files.count]);
    }
}

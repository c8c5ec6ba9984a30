#include "src/job/archives.h"

static bool begin_archives(Archives *archives, const Frame *frame, const Image *first, Error *error)
{
    archives_abandon(archives);
    for (size_t i = 0; i < frame->archives.count; i++) {
        array_push(archives, NULL);
        archives->items[i] = npz_begin(frame->archives.items[i], first, frame->views.total, error);
        if (!archives->items[i]) {
            archives_abandon(archives);
            return false;
        }
    }
    return true;
}

static bool finish_archives(Archives *archives, Error *error)
{
    bool succeeded = true;
    while (succeeded && archives->count > 0) {
        succeeded = npz_finish(archives->items[--archives->count], error);
    }
    archives_abandon(archives);
    return succeeded;
}

bool archives_add(Archives *archives, const Frame *frame, const Film *film, Error *error)
{
    for (uint32_t i = 0; i < frame->views.count; i++) {
        Film view = film_of_view(film, i);
        Image image = frame_image(frame, frame->views.first + i, &view);
        if (frame->views.first + i == 0 && !begin_archives(archives, frame, &image, error)) {
            return false;
        }
        for (size_t j = 0; j < archives->count; j++) {
            npz_add(archives->items[j], &image);
        }
    }
    return !ends_frame(frame->views) || finish_archives(archives, error);
}

void archives_abandon(Archives *archives)
{
    while (archives->count > 0) {
        npz_abandon(archives->items[--archives->count]);
    }
}

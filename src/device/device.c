/* Chooses a back end and opens it. */
#include "src/device/device.h"

#include <stdlib.h>

#include "src/base/log.h"
#include "src/base/memory.h"
#include "src/device/backend.h"

#ifndef HAVE_CUDA
CudaPresence cuda_find_cards(int *count, Error *error)
{
    *count = 0;
    error_set(error, STATUS_MACHINE, "this program was built without CUDA");
    return CUDA_ABSENT;
}

bool cuda_open(Device *device, int index, Error *error)
{
    (void)device;
    return cuda_find_cards(&index, error) == CUDA_READY;
}

void cuda_list_card(int index, FILE *stream)
{
    (void)index;
    (void)stream;
}
#endif

static bool open_card(Device *device, DeviceChoice choice, Error *error)
{
    int count = 0;
    Error reason = {0};
    CudaPresence presence = cuda_find_cards(&count, &reason);
    if (presence == CUDA_READY && choice.index >= count) {
        return fail(error, STATUS_MACHINE, "there is no device cuda:%d; the last card is cuda:%d",
                    choice.index, count - 1);
    }
    if (presence == CUDA_READY) {
        return cuda_open(device, choice.index, error);
    }
    if (choice.kind == DEVICE_CUDA || presence == CUDA_BROKEN) {
        return fail(error, STATUS_MACHINE, "cannot use cuda:%d: %s", choice.index, reason.message);
    }
    if (presence == CUDA_OLD_DRIVER) {
        log_warning("taking the CPU: %s", reason.message);
    } else {
        log_info("taking the CPU: %s", reason.message);
    }
    cpu_open(device, choice.threads);
    return true;
}

Device *device_open(DeviceChoice choice, Error *error)
{
    Device *device = allocate(1, sizeof *device);
    if (choice.kind == DEVICE_CPU) {
        cpu_open(device, choice.threads);
    } else if (!open_card(device, choice, error)) {
        device_close(device);
        return NULL;
    }
    return device;
}

void device_close(Device *device)
{
    if (!device) {
        return;
    }
    if (device->backend) {
        device->backend->close(device);
    }
    array_free(&device->allocations);
    release(device);
}

const char *device_name(const Device *device)
{
    return device->name;
}

const char *device_description(const Device *device)
{
    return device->description;
}

size_t device_peak_bytes(const Device *device)
{
    return device->peak_bytes;
}

void device_list(FILE *stream)
{
    Device cpu = {0};
    cpu_open(&cpu, 0);
    fprintf(stream, "%-7s %s\n", cpu.name, cpu.description);
    int count = 0;
    Error reason = {0};
    if (cuda_find_cards(&count, &reason) != CUDA_READY) {
        log_info("no GPU: %s", reason.message);
    }
    for (int i = 0; i < count; i++) {
        cuda_list_card(i, stream);
    }
}

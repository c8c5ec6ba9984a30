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

void cuda_describe(int index, DeviceInfo *info)
{
    (void)index;
    (void)info;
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
    device->memory_limit = choice.memory_limit > 0 ? choice.memory_limit : SIZE_MAX;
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
        while (device->allocations.count > 0) {
            device_release(device, device->allocations.items[device->allocations.count - 1].memory);
        }
        device->backend->close(device);
    }
    array_free(&device->allocations);
    release(device);
}

bool device_recover(Device *device)
{
    device->failure.status = STATUS_OK;
    return device->backend->recover(device);
}

const char *device_name(const Device *device)
{
    return device->name;
}

int device_card(const Device *device)
{
    return device->card;
}

const char *device_description(const Device *device)
{
    return device->description;
}

size_t device_bytes_in_use(const Device *device)
{
    return device->bytes_in_use;
}

size_t device_peak_bytes(const Device *device)
{
    return device->peak_bytes;
}

bool device_copy_to_caller(Device *device, void *target, const void *source, size_t bytes,
                           Error *error)
{
    return device_finish(device, error) &&
           device->backend->copy_to_caller(device, target, source, bytes, error);
}

bool device_describe(int index, DeviceInfo *info, Error *why_none)
{
    if (index == 0) {
        Device cpu = {0};
        cpu_open(&cpu, 0);
        snprintf(info->name, sizeof info->name, "%s", cpu.name);
        snprintf(info->description, sizeof info->description, "%s", cpu.description);
        return true;
    }
    int count = 0;
    if (cuda_find_cards(&count, why_none) != CUDA_READY) {
        return false;
    }
    if (index < 0 || index > count) {
        return fail(why_none, STATUS_MACHINE, "the last card is cuda:%d", count - 1);
    }
    cuda_describe(index - 1, info);
    return true;
}

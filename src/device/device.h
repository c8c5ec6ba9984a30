/* The machine that runs kernels: a CUDA card or the CPU's threads, behind one interface. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#include "src/base/error.h"

typedef struct Device Device;

typedef enum { DEVICE_AUTO, DEVICE_CPU, DEVICE_CUDA } DeviceKind;

typedef struct {
    DeviceKind kind;
    int index;   /* which card */
    int threads; /* for the CPU; 0 is all that this process may use */
} DeviceChoice;

/* Takes a few tenths of a second for a card, so call it on a thread while assets load. With
 * DEVICE_AUTO it says why if it takes the CPU. NULL on failure. */
Device *device_open(DeviceChoice choice, Error *error);
void device_close(Device *device);

/* "cpu" or "cuda:0", as --device takes it. */
const char *device_name(const Device *device);

/* "2 threads" or "NVIDIA H200". */
const char *device_description(const Device *device);

size_t device_peak_bytes(const Device *device);

/* One line for each device that could be opened. */
void device_list(FILE *stream);

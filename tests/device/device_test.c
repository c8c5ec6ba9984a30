/* A device's memory accounting, its memory limit, and recovery from a failure. */
#include <criterion/criterion.h>
#include <stdlib.h>

#include "src/device/compute.h"

enum { LIMIT = 1 << 20 };

static Device *open_limited(void)
{
    const char *name = getenv("RENDER_TEST_DEVICE");
    DeviceKind kind = name && strcmp(name, "cuda") == 0 ? DEVICE_CUDA : DEVICE_CPU;
    Error error = {0};
    Device *device =
        device_open((DeviceChoice){.kind = kind, .threads = 1, .memory_limit = LIMIT}, &error);
    cr_assert(device, "%s", error.message);
    return device;
}

Test(device, the_memory_limit_bounds_what_is_free)
{
    Device *device = open_limited();
    cr_expect_eq(device_free_bytes(device), LIMIT);
    void *buffer = device_allocate(device, 1000);
    cr_expect_eq(device_bytes_in_use(device), 1000);
    cr_expect_eq(device_free_bytes(device), LIMIT - 1000);
    cr_expect(device_allocate(device, LIMIT - 1000));
    device_release(device, buffer);
    cr_expect_eq(device_free_bytes(device), 1000);
    cr_expect_eq(device_peak_bytes(device), LIMIT);
    device_close(device);
}

Test(device, a_full_device_recovers_and_spares_its_neighbour)
{
    Device *device = open_limited();
    Device *neighbour = open_limited();
    uint32_t word = 42;
    void *kept = device_upload(device, &word, sizeof word);
    void *dropped = device_allocate(device, 100);
    cr_expect_null(device_allocate(device, LIMIT));
    cr_expect_null(device_allocate(device, 1));
    Error error = {0};
    cr_expect_not(device_finish(device, &error));
    cr_expect_eq(error.status, STATUS_MACHINE);
    cr_expect(strstr(error.message, "out of memory"), "%s", error.message);
    cr_expect(device_allocate(neighbour, LIMIT));

    device_release(device, dropped);
    cr_expect_eq(device_bytes_in_use(device), sizeof word);
    cr_assert(device_recover(device));
    word = 0;
    device_copy(device, &word, kept, sizeof word);
    cr_expect_eq(word, 42);
    cr_expect(device_finish(device, &error));
    device_close(neighbour);
    device_close(device);
}

Test(device, only_a_buffer_on_a_card_is_filled_for_the_caller)
{
    Device *device = open_limited();
    uint32_t word = 42;
    uint32_t copy = 0;
    Error error = {0};
    cr_expect_not(device_copy_to_caller(device, &copy, &word, sizeof word, &error));
    cr_expect_eq(error.status, STATUS_BAD_COMMAND);
    cr_expect_eq(copy, 0);

    bool is_card = strcmp(device_name(device), "cpu") != 0;
    void *buffer = device_upload(device, &copy, sizeof copy);
    cr_expect_eq(device_copy_to_caller(device, buffer, &word, sizeof word, &error), is_card);
    device_copy(device, &copy, buffer, sizeof copy);
    cr_expect_eq(copy, is_card ? word : 0);
    cr_expect(device_finish(device, &error));
    device_close(device);
}

Test(device, the_list_starts_with_the_cpu_and_says_why_it_ends)
{
    DeviceInfo info;
    Error reason = {0};
    cr_assert(device_describe(0, &info, &reason));
    cr_expect_str_eq(info.name, "cpu");
    cr_expect(strstr(info.description, "thread"));
    cr_expect_not(device_describe(1000, &info, &reason));
    cr_expect_neq(reason.message[0], 0);
}

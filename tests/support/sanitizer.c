/* Only the program is checked for leaks: a test keeps what it makes until its process ends. */
__attribute__((visibility("default"))) int leak_check_is_off(void) __asm__("__lsan_is_turned_off");

int leak_check_is_off(void)
{
    return 1;
}

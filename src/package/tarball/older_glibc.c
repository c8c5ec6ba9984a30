/* These two are all that would tie a build on Debian 12 to a glibc past 2.34, which is RHEL 9's.
 * The tarball's program is linked with --wrap for each, which fixes their names. */
#include <stdint.h>
#include <sys/random.h>

/* NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming) */
double __wrap_hypot(double x, double y);
uint32_t __wrap_arc4random(void);

/* The same function, under the version that it had before 2.35. */
double first_hypot(double x, double y);
__asm__(".symver first_hypot, hypot@GLIBC_2.2.5");

double __wrap_hypot(double x, double y)
{
    return first_hypot(x, y);
}

uint32_t __wrap_arc4random(void)
{
    uint32_t bits = 0;
    return getrandom(&bits, sizeof bits, 0) == sizeof bits ? bits : 0;
}
/* NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming) */

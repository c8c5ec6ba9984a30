#include "src/diagnostics/plain_locale.h"

#include <locale.h>
#include <pthread.h>

/* Made once for the process, and constant from then on. */
static locale_t plain_locale;

static void create_locale(void)
{
    plain_locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    if (!plain_locale) {
        plain_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    }
}

static void restore_locale(void *locale)
{
    uselocale(locale);
}

void plain_locale_push(Cleanup *restore)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_locale);
    cleanup_push(restore, restore_locale, uselocale(plain_locale));
}

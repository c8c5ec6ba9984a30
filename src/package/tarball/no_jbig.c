/* Takes the place of libjbig in the tarball. Debian's libtiff cannot be loaded without these names,
 * but libjbig's licence would ask for sources to go with it. The TIFF reader refuses JBIG, which is
 * for fax machines, so none of them is ever called. */
#include <stdlib.h>

#define ABSENT(name) \
    void name(void); \
    void name(void)  \
    {                \
        abort();     \
    }

ABSENT(jbg_dec_free)
ABSENT(jbg_dec_getimage)
ABSENT(jbg_dec_getsize)
ABSENT(jbg_dec_in)
ABSENT(jbg_dec_init)
ABSENT(jbg_enc_free)
ABSENT(jbg_enc_init)
ABSENT(jbg_enc_out)
ABSENT(jbg_newlen)
ABSENT(jbg_strerror)

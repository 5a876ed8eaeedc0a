/* Files compiled into the binary by lifed_embed() in cmake/targets.cmake. */
#ifndef LIFED_BASE_EMBEDDED_H
#define LIFED_BASE_EMBEDDED_H

#include <stddef.h>

/* Tables of these end with a row whose name is NULL. */
struct embedded_file {
    const char *name;
    const char *start;
    const char *end; /* Points at a NUL that is not part of the file. */
};

#endif

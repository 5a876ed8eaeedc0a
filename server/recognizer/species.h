/* An object with what only the recognizer needs to know of it. */
#ifndef LIFED_RECOGNIZER_SPECIES_H
#define LIFED_RECOGNIZER_SPECIES_H

#include <stdatomic.h>

#include "lifed/structure.h"

/* One block of memory, with its phases and strings after it. */
struct species {
    struct object object;
    atomic_size_t references;
};

#endif

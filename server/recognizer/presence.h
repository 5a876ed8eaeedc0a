/* Whether some cells are on a sheet as an object must be: all alive, untouched and independent. */
#ifndef LIFED_RECOGNIZER_PRESENCE_H
#define LIFED_RECOGNIZER_PRESENCE_H

#include "recognizer/figure.h"
#include "recognizer/law.h"
#include "recognizer/sheet.h"

enum presence {
    PRESENCE_NONE,
    /* It hinders a birth that none of its neighbours would give alone, as each block of four in a
     * square does. Those neighbours are still lifes or have period 2, and are undisturbed. */
    PRESENCE_CROWDED,
    PRESENCE_FREE,
};

/* The figure has room all round. */
enum presence presence_of(const struct sheet *sheet, const struct law *law,
                          const struct figure *figure);

#endif

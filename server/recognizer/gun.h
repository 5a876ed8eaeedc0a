/* Makes the species of a gun: its phases, less the ships that have left it. */
#ifndef LIFED_RECOGNIZER_GUN_H
#define LIFED_RECOGNIZER_GUN_H

#include "recognizer/figure.h"
#include "recognizer/law.h"
#include "recognizer/lexicon.h"
#include "recognizer/species.h"

/* `start` is the gun, in the middle of its frame, and `ships` knows what it fires.
 * Errors: ERR_BAD_PATTERN (it is not a gun, or its period is over 128). */
struct species *gun_species(const struct law *law, const struct figure *start,
                            const struct lexicon *ships, struct error *err);

#endif

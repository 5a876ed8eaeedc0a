/* Finds the shapes of lexicons that are present on a sheet. */
#ifndef LIFED_RECOGNIZER_MATCHER_H
#define LIFED_RECOGNIZER_MATCHER_H

#include <stdbool.h>
#include <stdint.h>

#include "recognizer/law.h"
#include "recognizer/lexicon.h"
#include "recognizer/sheet.h"

/* What to look for. Each lexicon may be NULL. */
struct vocabulary {
    const struct law *law;
    const struct lexicon *named, *learnt, *constellations;
};

/* Add a match for each present shape whose anchor is in these spots of the tile. `far_sighted` gets
 * the spots whose outcome depended on cells more than a spot away, or across a seam. */
bool matcher_scan(struct sheet *sheet, const struct tile *tile, uint64_t spots,
                  const struct vocabulary *vocabulary, uint64_t *far_sighted, struct error *err);

#endif

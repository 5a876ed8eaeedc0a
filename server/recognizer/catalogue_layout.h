/* What a catalogue holds, for the parts of the recognizer that look things up in it. */
#ifndef LIFED_RECOGNIZER_CATALOGUE_LAYOUT_H
#define LIFED_RECOGNIZER_CATALOGUE_LAYOUT_H

#include "base/map.h"
#include "lifed/catalogue.h"
#include "recognizer/law.h"
#include "recognizer/lexicon.h"

struct catalogue {
    struct law law;
    struct lexicon objects, constellations;
    struct map by_apgcode;
    struct catalogue_row *rows;
    size_t row_count, row_capacity;
};

#endif

/* Names beside structures, wherever one fits without hiding a cell or another name. */
#ifndef LIFED_RENDER_NAMES_H
#define LIFED_RENDER_NAMES_H

#include <stddef.h>
#include <stdint.h>

#include "lifed/structure.h"
#include "render/canvas.h"
#include "render/legend.h"
#include "render/plate.h"

enum { NAMES_MAX = 96 };

struct names {
    size_t count;
    struct name {
        char text[CAPTION_SIZE];
        struct box area; /* In pixels from the plate's top-left. */
    } items[NAMES_MAX];
};

/* The legend has had the structures added: rarer objects are named first. */
void names_place(struct names *names, const struct plate *plate, int64_t cell_px,
                 const struct structures *structures, const struct legend *legend);

void names_draw(const struct names *names, struct canvas *canvas, struct point corner);

#endif

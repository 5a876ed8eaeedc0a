/* The frames of a chronogram, and the ways of laying them out. */
#ifndef LIFED_RENDER_FILM_H
#define LIFED_RENDER_FILM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lifed/cells.h"
#include "lifed/chronogram.h"
#include "render/canvas.h"
#include "render/framing.h"
#include "render/legend.h"
#include "render/plate.h"

struct film_frame {
    int64_t generation;
    struct cells *cells;
    struct structures structures;
};

struct film {
    struct budget *budget;
    struct chronogram_request request;
    struct film_frame *frames;
    size_t count;
    struct box bounds; /* Of the live cells of all frames. */
    struct grid grid;  /* The last frame's. */
    struct legend legend;
};

/* Where the frames go. Each style uses the fields that it needs. */
struct film_layout {
    int64_t width_px, height_px; /* Of the picture, without the legend's height. */
    struct picture_plan plan;
    struct box first;   /* The area of the first frame. */
    struct point pitch; /* From one frame to the next in its row, and from row to row. */
    int64_t columns;    /* Frames in a row. */
    enum chronogram_axis axis;
};

struct film_style {
    const char *name;
    int64_t frames_legible, frames_max;
    bool animated; /* Each frame is a picture of its own. */
    /* The picture is at least `least_width_px` wide, and leaves room for the tallest legend.
     * Errors: ERR_TOO_LARGE. */
    bool (*lay_out)(const struct film *film, int64_t least_width_px, struct film_layout *layout,
                    struct error *err);
    bool (*draw)(const struct film *film, const struct film_layout *layout, size_t index,
                 struct canvas *canvas, struct error *err);
};

extern const struct film_style strip_style, spacetime_style, animation_style;

/* The box that was asked for, or else one that holds every frame. */
struct box film_box(const struct film *film, int64_t least_margin);

/* The room inside the margins and above the legend, in a picture of the size that was asked for or
 * else of the one given. Either side may be negative. */
struct point film_room_px(const struct film *film, int64_t width_px, int64_t height_px);

/* Fail with ERR_TOO_LARGE, saying that the frames do not fit. */
bool film_refuse(const struct film *film, struct error *err);

bool film_read(const struct film *film, size_t index, const struct picture_plan *plan,
               struct bitmap *bitmap, struct error *err);

/* Draw a frame with its lines. */
bool film_draw_plate(const struct film *film, size_t index, const struct picture_plan *plan,
                     struct canvas *canvas, struct point corner, struct error *err);

#endif

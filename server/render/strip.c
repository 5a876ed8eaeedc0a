/* Generations side by side, in rows, each under its number. */
#include "base/macros.h"
#include "render/axis.h"
#include "render/film.h"
#include "render/framing.h"
#include "render/palette.h"

enum { WIDTH_DEFAULT_PX = 1280, HEIGHT_DEFAULT_PX = 1600, CELL_MAX_PX = 14, PANEL_MIN_PX = 4 };

/* The largest panels that let the frames stand in this many columns; false if none do. */
static bool try_columns(const struct film *film, struct point room, int64_t number_px,
                        int64_t columns, struct film_layout *layout)
{
    int64_t rows = ((int64_t)film->count + columns - 1) / columns;
    int64_t width_px = (room.x + MARGIN_PX) / columns - MARGIN_PX;
    int64_t height_px = (room.y + MARGIN_PX) / rows - MARGIN_PX - LINE_PX;
    if (width_px < MAX(number_px, PANEL_MIN_PX) || height_px < PANEL_MIN_PX) {
        return false;
    }
    struct picture_plan plan = framing_fit(film_box(film, 1), width_px, height_px, CELL_MAX_PX);
    width_px = bits_across(plan.box.x, plan.box.width, plan.zoom) * plan.cell_px;
    height_px = bits_across(plan.box.y, plan.box.height, plan.zoom) * plan.cell_px;
    struct point pitch = {MAX(width_px, number_px) + MARGIN_PX, height_px + LINE_PX + MARGIN_PX};
    *layout = (struct film_layout){
        .width_px = columns * pitch.x + MARGIN_PX,
        .height_px = rows * pitch.y + MARGIN_PX,
        .plan = plan,
        .first = {MARGIN_PX, MARGIN_PX + LINE_PX, width_px, height_px},
        .pitch = pitch,
        .columns = columns,
    };
    return true;
}

/* How well the layout reads: large cells matter most, up to a point, and then few rows. */
static double merit(const struct film_layout *layout)
{
    enum { CELL_AMPLE_PX = 8 };
    int32_t cell_px = MIN(layout->plan.cell_px, CELL_AMPLE_PX);
    int64_t rows = layout->height_px / layout->pitch.y;
    return cell_px / (double)(INT64_C(1) << layout->plan.zoom) * (1 + 1e-3 / (double)rows);
}

static bool lay_out(const struct film *film, int64_t least_width_px, struct film_layout *layout,
                    struct error *err)
{
    struct point room = film_room_px(film, WIDTH_DEFAULT_PX, HEIGHT_DEFAULT_PX);
    int64_t number_px = number_width_px(film->request.span.from, film->request.span.to);
    double best = 0;
    for (int64_t columns = 1; columns <= (int64_t)film->count; columns++) {
        struct film_layout trial;
        if (try_columns(film, room, number_px, columns, &trial) && merit(&trial) > best) {
            best = merit(&trial);
            *layout = trial;
        }
    }
    layout->width_px = MAX(layout->width_px, least_width_px);
    return best > 0 || film_refuse(film, err);
}

static bool draw(const struct film *film, const struct film_layout *layout, size_t index,
                 struct canvas *canvas, struct error *err)
{
    struct point corner = {layout->first.x + (int64_t)index % layout->columns * layout->pitch.x,
                           layout->first.y + (int64_t)index / layout->columns * layout->pitch.y};
    char text[NUMBER_TEXT_SIZE];
    canvas_text(canvas, (struct point){corner.x, corner.y - MARGIN_PX / 2}, ALIGN_LEFT, INK_TEXT,
                number_text(film->frames[index].generation, text));
    return film_draw_plate(film, index, &layout->plan, canvas, corner, err);
}

const struct film_style strip_style = {
    .name = "strip",
    .frames_legible = 64,
    .frames_max = 512,
    .lay_out = lay_out,
    .draw = draw,
};

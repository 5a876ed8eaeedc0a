#include "render/film.h"

#include "render/framing.h"

struct box film_box(const struct film *film, int64_t least_margin)
{
    return film->request.has_box ? film->request.box
                                 : framing_box(film->bounds, &film->grid, least_margin);
}

struct point film_room_px(const struct film *film, int64_t width_px, int64_t height_px)
{
    const struct picture_style *style = &film->request.picture;
    if (style->size_px > 0) {
        width_px = height_px = style->size_px;
    }
    height_px -= framing_is_lettered(style) ? LEGEND_HEIGHT_MAX_PX : 0;
    return (struct point){width_px - 2 * (int64_t)MARGIN_PX, height_px - 2 * (int64_t)MARGIN_PX};
}

bool film_refuse(const struct film *film, struct error *err)
{
    return FAIL(err, ERR_TOO_LARGE,
                "%zu frames do not fit a picture of this size: raise every or size, or shorten the "
                "span",
                film->count);
}

bool film_read(const struct film *film, size_t index, const struct picture_plan *plan,
               struct bitmap *bitmap, struct error *err)
{
    if (!bitmap_init(bitmap, plan->box, plan->zoom, film->budget, err)) {
        return false;
    }
    cells_read(film->frames[index].cells, bitmap);
    return true;
}

bool film_draw_plate(const struct film *film, size_t index, const struct picture_plan *plan,
                     struct canvas *canvas, struct point corner, struct error *err)
{
    const struct structures *structures = &film->frames[index].structures;
    struct bitmap bitmap = {0};
    struct plate plate = {0};
    bool ok = film_read(film, index, plan, &bitmap, err) &&
              plate_init(&plate, &bitmap, structures, &film->grid, film->budget, err);
    if (ok) {
        plate_draw_rows(&plate, canvas, corner, plan->cell_px, 0, plate.rows);
        plate_draw_lines(&plate, canvas, corner, plan->cell_px);
    }
    plate_free(&plate);
    bitmap_free(&bitmap);
    return ok;
}

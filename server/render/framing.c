#include "render/framing.h"

#include "base/macros.h"
#include "render/legend.h"
#include "render/plate.h"

enum {
    SMALL_GRID_SIDE = 128,
    EMPTY_SIDE = 16,
    /* It bounds the size of an SVG, which spends a dozen bytes on each run of cells. */
    BITS_ACROSS_MAX = 2048,
    ROOM_DEFAULT_PX = 1024,
    CELL_DEFAULT_MAX_PX = 20,
    CELL_MAX_PX = 128,
};

bool framing_check_box(struct box box, struct error *err)
{
    return !box_is_empty(box) ||
           FAIL(err, ERR_INVALID, "a picture's box must be at least 1 cell wide and high");
}

struct box framing_box(struct box bounds, const struct grid *grid, int64_t least_margin)
{
    struct box whole = grid_box(grid);
    int64_t grid_side = MAX(whole.width, whole.height);
    int64_t side = MAX(bounds.width, bounds.height);
    if (grid->topology != TOPOLOGY_UNBOUNDED && grid_side <= MAX(SMALL_GRID_SIDE, 2 * side)) {
        return whole;
    }
    if (box_is_empty(bounds)) {
        bounds = (struct box){-EMPTY_SIDE / 2, -EMPTY_SIDE / 2, EMPTY_SIDE, EMPTY_SIDE};
    }
    return box_intersection(box_grown(bounds, least_margin + side / 32), whole);
}

struct picture_plan framing_fit(struct box box, int64_t width_px, int64_t height_px,
                                int64_t cell_max_px)
{
    unsigned zoom =
        zoom_to_fit(box, MIN(width_px, BITS_ACROSS_MAX), MIN(height_px, BITS_ACROSS_MAX));
    int64_t across = width_px / bits_across(box.x, box.width, zoom);
    int64_t down = height_px / bits_across(box.y, box.height, zoom);
    int64_t cell_px = MIN(across, down);
    return (struct picture_plan){box, zoom, (int32_t)MIN(cell_px, cell_max_px)};
}

bool framing_is_lettered(const struct picture_style *style)
{
    return !style->hide_names && (style->size_px == 0 || style->size_px >= LETTERED_SIZE_MIN_PX);
}

bool framing_plan(const struct box *box, struct box bounds, const struct grid *grid,
                  const struct picture_style *style, struct picture_plan *plan, struct error *err)
{
    if (!canvas_check_style(style, err) || (box != NULL && !framing_check_box(*box, err))) {
        return false;
    }
    bool lettered = framing_is_lettered(style);
    struct box shown = box != NULL ? *box : framing_box(bounds, grid, lettered ? 3 : 1);
    if (style->size_px == 0) {
        *plan = framing_fit(shown, ROOM_DEFAULT_PX, ROOM_DEFAULT_PX, CELL_DEFAULT_MAX_PX);
    } else if (lettered) {
        int64_t room_px = style->size_px - 2 * (int64_t)MARGIN_PX;
        *plan = framing_fit(shown, room_px, room_px - LEGEND_HEIGHT_MAX_PX, CELL_MAX_PX);
    } else {
        *plan = framing_fit(shown, style->size_px, style->size_px, CELL_MAX_PX);
    }
    return true;
}

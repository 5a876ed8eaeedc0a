#include "lifed/picture.h"

#include "base/macros.h"
#include "lifed/tracker.h"
#include "render/framing.h"
#include "render/names.h"

enum {
    BAND_ROWS = 64,
    /* Beyond these a structure is far smaller than a pixel, and not worth the wait. */
    LABELLED_POPULATION_MAX = 2000000,
    LABELLED_STRUCTURES_MAX = 500000,
    /* On an active board exact labels take a hundred times as long, and seldom differ. */
    EXACT_POPULATION_MAX = 20000,
    THUMBNAIL_EXACT_POPULATION_MAX = 500,
};

struct picture {
    struct budget *budget;
    struct picture_plan plan;
    struct picture_style style;
    struct grid grid;

    /* Until the board is labelled. */
    struct tracker *tracker;
    enum effort effort;
    struct bitmap bitmap;

    struct plate plate;
    struct legend legend;
    struct structures structures; /* Keeps the objects that the legend borrows. */
    struct names names;

    struct canvas canvas;
    struct point corner; /* Of the plate. */
    int64_t rows_drawn;
};

void picture_free(struct picture *picture)
{
    if (picture == NULL) {
        return;
    }
    canvas_free(&picture->canvas);
    legend_free(&picture->legend);
    structures_free(&picture->structures);
    plate_free(&picture->plate);
    bitmap_free(&picture->bitmap);
    tracker_free(picture->tracker);
    budget_release(picture);
}

/* Colour the bitmap by the picture's structures, and work out their names. */
static bool compose(struct picture *picture, struct error *err)
{
    const struct bitmap *bitmap = &picture->bitmap;
    if (!plate_init(&picture->plate, bitmap, &picture->structures, &picture->grid, picture->budget,
                    err)) {
        return false;
    }
    if (framing_is_lettered(&picture->style)) {
        if (!legend_add(&picture->legend, &picture->structures, err)) {
            return false;
        }
        picture->legend.zoom = bitmap->zoom;
        legend_sort(&picture->legend);
        names_place(&picture->names, &picture->plate, picture->plan.cell_px, &picture->structures,
                    &picture->legend);
    }
    return true;
}

/* Leaves the tracker NULL if there is too much to label. */
static bool look(struct picture *picture, struct board *board, const struct catalogue *catalogue,
                 struct error *err)
{
    struct box box = picture->plan.box;
    if (board_population(board) > LABELLED_POPULATION_MAX &&
        box_area(box) > 8 * (cell_count)LABELLED_POPULATION_MAX) {
        return true;
    }
    int64_t size_px = picture->style.size_px;
    bool thumbnail = size_px > 0 && size_px < LETTERED_SIZE_MIN_PX;
    cell_count most = MIN(board_population(board), box_area(box));
    bool few = most <= (thumbnail ? THUMBNAIL_EXACT_POPULATION_MAX : EXACT_POPULATION_MAX);
    picture->effort = few ? EFFORT_EXACT : EFFORT_QUICK;
    picture->tracker = tracker_new(catalogue, picture->budget, err);
    if (picture->tracker == NULL) {
        return false;
    }
    struct error refusal = {0};
    if (tracker_look(picture->tracker, board, 0, &box, 1, &refusal)) {
        return true;
    }
    tracker_free(picture->tracker);
    picture->tracker = NULL;
    if (refusal.code != ERR_TOO_LARGE) {
        *err = refusal;
    }
    return refusal.code == ERR_TOO_LARGE;
}

struct picture *picture_of_board(struct board *board, const struct box *box,
                                 const struct picture_style *style,
                                 const struct catalogue *catalogue, struct budget *budget,
                                 struct error *err)
{
    const struct grid *grid = &board_rule(board)->grid;
    struct picture_plan plan;
    if (!framing_plan(box, board_bounds(board), grid, style, &plan, err)) {
        return NULL;
    }
    struct picture *picture = budget_alloc(budget, 1, sizeof *picture, err);
    if (picture == NULL) {
        return NULL;
    }
    picture->budget = budget;
    picture->plan = plan;
    picture->style = *style;
    picture->grid = *grid;
    picture->legend = (struct legend){.budget = budget, .shows_counts = true};
    if (!bitmap_init(&picture->bitmap, plan.box, plan.zoom, budget, err) ||
        !look(picture, board, catalogue, err)) {
        picture_free(picture);
        return NULL;
    }
    board_read(board, &picture->bitmap);
    return picture;
}

static enum progress label(struct picture *picture, const struct slice *slice, struct error *err)
{
    if (picture->tracker != NULL) {
        enum progress progress = tracker_work(picture->tracker, picture->effort, slice, err);
        if (progress != PROGRESS_DONE) {
            return progress;
        }
        struct structure_filter all = {.box = picture->plan.box, .limit = LABELLED_STRUCTURES_MAX};
        if (!tracker_list(picture->tracker, &all, picture->budget, &picture->structures, err)) {
            return PROGRESS_FAILED;
        }
        tracker_free(picture->tracker);
        picture->tracker = NULL;
    }
    return progress_of(compose(picture, err));
}

/* Without lettering the picture is the plate and nothing else. */
static bool open_canvas(struct picture *picture, struct buffer *out, struct error *err)
{
    struct box area = plate_area(&picture->plate, picture->corner, picture->plan.cell_px);
    int64_t margin_px = framing_is_lettered(&picture->style) ? MARGIN_PX : 0;
    int64_t size_px = picture->style.size_px > 0 ? picture->style.size_px : PICTURE_SIZE_MAX;
    int64_t width_px = legend_width_px(&picture->legend);
    width_px = MAX(area.width, MIN(width_px, size_px - 2 * margin_px));
    struct encoding encoding = {
        .width = width_px + 2 * margin_px,
        .height = area.height + legend_height_px(&picture->legend, width_px) + 2 * margin_px,
        .theme = picture->style.theme,
        .out = out,
        .budget = picture->budget,
    };
    picture->corner = (struct point){margin_px + (width_px - area.width) / 2, margin_px};
    if (!canvas_open(&picture->canvas, picture->style.format, &encoding, "Board", err)) {
        return false;
    }
    legend_draw(&picture->legend, &picture->canvas,
                (struct point){margin_px, margin_px + area.height}, width_px);
    return true;
}

enum progress picture_write(struct picture *picture, struct buffer *out, const struct slice *slice,
                            struct error *err)
{
    const struct plate *plate = &picture->plate;
    struct canvas *canvas = &picture->canvas;
    enum progress progress = plate->inks == NULL ? label(picture, slice, err) : PROGRESS_DONE;
    if (progress != PROGRESS_DONE) {
        return progress;
    }
    if (picture->rows_drawn == 0 && !open_canvas(picture, out, err)) {
        return PROGRESS_FAILED;
    }
    while (picture->rows_drawn < plate->rows) {
        plate_draw_rows(plate, canvas, picture->corner, picture->plan.cell_px, picture->rows_drawn,
                        BAND_ROWS);
        picture->rows_drawn += BAND_ROWS;
        if (picture->rows_drawn >= plate->rows) {
            plate_draw_lines(plate, canvas, picture->corner, picture->plan.cell_px);
            names_draw(&picture->names, canvas, picture->corner);
        }
        if (slice_over(slice)) {
            return PROGRESS_MORE;
        }
    }
    progress = canvas_flush(canvas, slice, err);
    return progress != PROGRESS_DONE || canvas_close(canvas, err) ? progress : PROGRESS_FAILED;
}

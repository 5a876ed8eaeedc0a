/* The box and the scale depend on every frame, so frames are kept, as shared cells and lists of
 * structures, and nothing is drawn until the last has come. */
#include "lifed/chronogram.h"

#include <assert.h>
#include <inttypes.h>

#include "base/macros.h"
#include "lifed/tracker.h"
#include "render/axis.h"
#include "render/film.h"
#include "render/framing.h"

enum {
    FRAME_STRUCTURES_MAX = 500000,
    WIDTH_MIN_PX = 104,
    /* On an active board exact labels take a hundred times as long, and seldom differ. So only
     * the first frames get them, which teaches the tracker the objects of the later ones. */
    EXACT_CELLS_MAX = 5000,
};

static const struct film_style *const styles[] = {
    [CHRONOGRAM_STRIP] = &strip_style,
    [CHRONOGRAM_SPACETIME] = &spacetime_style,
    [CHRONOGRAM_ANIMATION] = &animation_style,
};

struct chronogram {
    const struct film_style *style;
    struct film film;
    size_t frames_wanted;
    struct tracker *tracker;
    struct box looked_at;
    cell_count cells_seen;

    struct film_layout layout;
    struct canvas canvas;
    size_t frames_drawn;
    bool flushing;
};

static bool check_request(const struct chronogram_request *request, struct error *err)
{
    struct chronogram_span span = request->span;
    if (span.from > span.to) {
        return FAIL(err, ERR_INVALID, "from (%" PRId64 ") must not come after to (%" PRId64 ")",
                    span.from, span.to);
    }
    if (span.every < 0) {
        return FAIL(err, ERR_INVALID, "every must be at least 1, got %" PRId64, span.every);
    }
    if (request->style == CHRONOGRAM_ANIMATION && request->picture.format != PICTURE_GIF) {
        return FAIL(err, ERR_INVALID, "an animation is a GIF: ask for format=gif");
    }
    return canvas_check_style(&request->picture, err) &&
           (!request->has_box || framing_check_box(request->box, err));
}

static bool settle_span(const struct film_style *style, struct chronogram_span *span,
                        struct error *err)
{
    int64_t length = span->to - span->from;
    if (span->every == 0) {
        span->every = round_step(length / style->frames_legible + 1);
    }
    if (length / span->every >= style->frames_max) {
        return FAIL(err, ERR_TOO_LARGE,
                    "this %s would have %" PRId64 " frames, and the limit is %" PRId64
                    ": shorten the span, or ask for every=%" PRId64 " or more",
                    style->name, length / span->every + 1, style->frames_max,
                    length / style->frames_max + 1);
    }
    span->to -= length % span->every;
    return true;
}

struct chronogram *chronogram_new(const struct chronogram_request *request,
                                  const struct catalogue *catalogue, struct budget *budget,
                                  struct error *err)
{
    struct chronogram_span span = request->span;
    if (!check_request(request, err) || !settle_span(styles[request->style], &span, err)) {
        return NULL;
    }
    struct chronogram *chronogram = budget_alloc(budget, 1, sizeof *chronogram, err);
    if (chronogram == NULL) {
        return NULL;
    }
    struct film *film = &chronogram->film;
    *film = (struct film){.budget = budget, .request = *request, .legend.budget = budget};
    film->request.span = span;
    chronogram->style = styles[request->style];
    chronogram->frames_wanted = (size_t)((span.to - span.from) / span.every + 1);
    film->frames = budget_alloc(budget, chronogram->frames_wanted, sizeof *film->frames, err);
    chronogram->tracker = film->frames == NULL ? NULL : tracker_new(catalogue, budget, err);
    if (chronogram->tracker == NULL) {
        chronogram_free(chronogram);
        return NULL;
    }
    return chronogram;
}

void chronogram_free(struct chronogram *chronogram)
{
    if (chronogram == NULL) {
        return;
    }
    struct film *film = &chronogram->film;
    canvas_free(&chronogram->canvas);
    legend_free(&film->legend);
    for (size_t i = 0; film->frames != NULL && i < chronogram->frames_wanted; i++) {
        cells_unref(film->frames[i].cells);
        structures_free(&film->frames[i].structures);
    }
    budget_release(film->frames);
    tracker_free(chronogram->tracker);
    budget_release(chronogram);
}

struct chronogram_span chronogram_span(const struct chronogram *chronogram)
{
    return chronogram->film.request.span;
}

static bool look(struct chronogram *chronogram, struct board *board, struct film_frame *frame,
                 struct error *err)
{
    struct film *film = &chronogram->film;
    film->grid = board_rule(board)->grid;
    struct box box = film->request.has_box ? film->request.box : grid_box(&film->grid);
    chronogram->looked_at = box;
    if (!tracker_look(chronogram->tracker, board, frame->generation, &box, 1, err)) {
        return false;
    }
    frame->cells = board_save(board, box, film->budget, err);
    return frame->cells != NULL;
}

enum progress chronogram_visit(void *context, struct board *board, int64_t generation,
                               const struct slice *slice, struct error *err)
{
    struct chronogram *chronogram = context;
    struct film *film = &chronogram->film;
    assert(film->count < chronogram->frames_wanted);
    struct film_frame *frame = &film->frames[film->count];
    frame->generation = generation;
    if (frame->cells == NULL && !look(chronogram, board, frame, err)) {
        return PROGRESS_FAILED;
    }
    cell_count seen = chronogram->cells_seen + cells_population(frame->cells);
    enum effort effort = seen <= EXACT_CELLS_MAX ? EFFORT_EXACT : EFFORT_QUICK;
    enum progress progress = tracker_work(chronogram->tracker, effort, slice, err);
    if (progress != PROGRESS_DONE) {
        return progress;
    }
    struct structure_filter all = {.box = chronogram->looked_at, .limit = FRAME_STRUCTURES_MAX};
    if (!tracker_list(chronogram->tracker, &all, film->budget, &frame->structures, err) ||
        (framing_is_lettered(&film->request.picture) &&
         !legend_add(&film->legend, &frame->structures, err))) {
        return PROGRESS_FAILED;
    }
    film->bounds = box_union(film->bounds, cells_bounds(frame->cells));
    chronogram->cells_seen = seen;
    film->count++;
    return PROGRESS_DONE;
}

static bool open_canvas(struct chronogram *chronogram, struct buffer *out, struct error *err)
{
    struct film *film = &chronogram->film;
    struct film_layout *layout = &chronogram->layout;
    const struct picture_style *picture = &film->request.picture;
    int64_t margins_px = 2 * (int64_t)MARGIN_PX;
    legend_sort(&film->legend);
    int64_t least_px = legend_width_px(&film->legend) + margins_px;
    least_px = MAX(least_px, WIDTH_MIN_PX);
    least_px = picture->size_px > 0 ? MIN(least_px, picture->size_px) : least_px;
    if (!chronogram->style->lay_out(film, least_px, layout, err)) {
        return false;
    }
    /* A spacetime diagram's axes give its scale. */
    if (framing_is_lettered(picture) && chronogram->style != &spacetime_style) {
        film->legend.zoom = layout->plan.zoom;
    }
    int64_t legend_px = layout->width_px - margins_px;
    struct encoding encoding = {
        .width = layout->width_px,
        .height = layout->height_px + legend_height_px(&film->legend, legend_px),
        .theme = picture->theme,
        .animated = chronogram->style->animated,
        .out = out,
        .budget = film->budget,
    };
    if (!canvas_open(&chronogram->canvas, picture->format, &encoding, "Chronogram", err)) {
        return false;
    }
    legend_draw(&film->legend, &chronogram->canvas,
                (struct point){MARGIN_PX, layout->height_px - MARGIN_PX}, legend_px);
    return true;
}

enum progress chronogram_write(struct chronogram *chronogram, struct buffer *out,
                               const struct slice *slice, struct error *err)
{
    const struct film *film = &chronogram->film;
    struct canvas *canvas = &chronogram->canvas;
    assert(film->count == chronogram->frames_wanted);
    if (chronogram->frames_drawn == 0 && !open_canvas(chronogram, out, err)) {
        return PROGRESS_FAILED;
    }
    do {
        if (chronogram->flushing) {
            enum progress progress = canvas_flush(canvas, slice, err);
            if (progress != PROGRESS_DONE) {
                return progress;
            }
            chronogram->flushing = false;
        }
        if (chronogram->frames_drawn == film->count) {
            return canvas_close(canvas, err) ? PROGRESS_DONE : PROGRESS_FAILED;
        }
        if (!chronogram->style->draw(film, &chronogram->layout, chronogram->frames_drawn++, canvas,
                                     err)) {
            return PROGRESS_FAILED;
        }
        chronogram->flushing =
            chronogram->style->animated || chronogram->frames_drawn == film->count;
    } while (!slice_over(slice));
    return PROGRESS_MORE;
}

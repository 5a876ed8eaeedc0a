#include "recognizer/cycle.h"

#include <assert.h>
#include <string.h>

void cycle_watch_start(struct cycle_watch *watch)
{
    watch->count = 0;
    memset(watch->slots, 0, sizeof watch->slots);
}

/* Take the cycle's figure from `generation` back to 0, by way of the next whole period. */
static bool wind_back(const struct law *law, struct cycle *cycle, int generation)
{
    struct figure *figure = &cycle->figure;
    while (figure_make_room(figure, figure_bounds(figure))) {
        if (generation % cycle->period == 0) {
            figure->x -= generation / cycle->period * cycle->travel.x;
            figure->y -= generation / cycle->period * cycle->travel.y;
            return !figure_is_empty(figure);
        }
        (void)law_step(law, figure, figure);
        generation++;
    }
    return false;
}

bool cycle_watch_add(struct cycle_watch *watch, const struct law *law, const struct figure *figure,
                     struct box bounds, struct cycle *cycle)
{
    assert(watch->count <= CYCLE_HORIZON);
    int now = watch->count++;
    uint64_t hash = figure_hash(figure, bounds);
    size_t slot = hash % CYCLE_SLOTS;
    for (; watch->slots[slot] != 0; slot = (slot + 1) % CYCLE_SLOTS) {
        int then = watch->slots[slot] - 1;
        if (watch->hashes[then] == hash) {
            cycle->period = now - then;
            cycle->travel = (struct point){bounds.x - watch->corners[then].x,
                                           bounds.y - watch->corners[then].y};
            figure_copy(&cycle->figure, figure);
            return wind_back(law, cycle, now);
        }
    }
    watch->slots[slot] = (uint16_t)(now + 1);
    watch->hashes[now] = hash;
    watch->corners[now] = (struct point){bounds.x, bounds.y};
    return false;
}

bool cycle_find(const struct law *law, const struct figure *start, int horizon, struct cycle *cycle,
                int64_t *work)
{
    struct cycle_watch watch;
    struct figure figure;
    cycle_watch_start(&watch);
    figure_copy(&figure, start);
    for (int generation = 0; generation <= horizon && !figure_is_empty(&figure); generation++) {
        struct box bounds = figure_bounds(&figure);
        if (!figure_make_room(&figure, bounds)) {
            return false;
        }
        if (cycle_watch_add(&watch, law, &figure, bounds, cycle)) {
            return true;
        }
        *work += law_step(law, &figure, &figure) + bounds.height;
    }
    return false;
}

/* The gun is run inside a fence, and every generation is kept. A ship that reaches the fence is
 * rubbed out, there and backwards through time for as long as it was present on its own. So a ship
 * has left at the first generation from which it never again has a bond with the gun, and what
 * remains is present whether or not earlier ships are still about. */
#include "recognizer/gun.h"

enum {
    FENCE_MARGIN = 10,
    SETTLING = 32, /* Generations in which the gun grows the sparks that its file leaves out. */
    PERIOD_MAX = 128,
    FLIGHT = 160, /* Generations in which any ship that has left reaches the fence. */
    GENERATIONS = SETTLING + PERIOD_MAX + FLIGHT,
};

/* Rub out the ship that has this cell at `generation`, if it is one. */
static void rub_out(const struct law *law, const struct lexicon *ships, struct figure *history,
                    int generation, struct point cell)
{
    struct figure cells;
    struct figure others;
    struct structure ship;
    figure_island(&cells, &history[generation], cell);
    if (!lexicon_find(ships, &cells, &ship) || ship.object->kind != KIND_SPACESHIP) {
        return;
    }
    for (; generation >= 0; generation--) {
        struct figure *whole = &history[generation];
        figure_start(&cells, whole->x, whole->y);
        figure_draw(&cells, &ship);
        if (!figure_contains(whole, &cells) ||
            law_bonds(law, &cells, whole, &others) != BOND_NONE) {
            return;
        }
        figure_remove(whole, &cells);
        ship = structure_after(&ship, -1);
    }
}

static void run(const struct law *law, const struct lexicon *ships, struct figure *history)
{
    struct box fence = box_grown(figure_bounds(&history[0]), FENCE_MARGIN);
    row_bits within = (((row_bits)1 << fence.width) - 1) << (fence.x - history[0].x);
    for (int generation = 1; generation < GENERATIONS; generation++) {
        struct figure *now = &history[generation];
        (void)law_step(law, now - 1, now);
        for (int row = now->top; row < now->bottom; row++) {
            int64_t y = now->y + row;
            row_bits beyond = now->rows[row] & ~(box_has(fence, fence.x, y) ? within : 0);
            if (beyond != 0) {
                rub_out(law, ships, history, generation,
                        (struct point){now->x + row_first(beyond), y});
            }
        }
    }
}

static struct species *film_one_period(const struct law *law, const struct figure *phases,
                                       struct error *err)
{
    struct film film = {0};
    struct species *species = NULL;
    for (int i = 0; film_add(&film, &phases[i], err); i++) {
        if (figure_contains(&phases[0], &phases[i + 1]) &&
            figure_contains(&phases[i + 1], &phases[0])) {
            species = species_from_film(&film, law, true, (struct point){0}, span_of(""), err);
            break;
        }
        if (i + 1 == PERIOD_MAX) {
            error_set(err, ERR_BAD_PATTERN, "a gun must repeat within %d generations", PERIOD_MAX);
            break;
        }
    }
    film_free(&film);
    return species;
}

struct species *gun_species(const struct law *law, const struct figure *start,
                            const struct lexicon *ships, struct error *err)
{
    struct figure *history = budget_resize(NULL, NULL, GENERATIONS, sizeof *history, err);
    if (history == NULL) {
        return NULL;
    }
    figure_copy(&history[0], start);
    run(law, ships, history);
    struct species *species = film_one_period(law, history + SETTLING, err);
    budget_release(history);
    return species;
}

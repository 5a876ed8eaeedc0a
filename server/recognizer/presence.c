#include "recognizer/presence.h"

/* Room for a neighbour of ordinary size, and for whatever could disturb it. */
enum { CROWD_REACH = 14 };

/* Whether an island, which was read with the cells of `seen`, is a quiet neighbour. One that alone
 * would give a birth that others stop has a firm bond with them, and is not. */
static bool is_quiet(const struct law *law, const struct figure *island, const struct figure *whole,
                     struct box seen)
{
    struct figure later;
    if (!box_contains(seen, box_grown(figure_bounds(island), BOND_REACH)) ||
        law_bonds(law, island, whole, &later) == BOND_FIRM) {
        return false;
    }
    (void)law_step(law, island, &later);
    (void)law_step(law, &later, &later);
    return figure_contains(&later, island) && figure_contains(island, &later);
}

static bool has_quiet_crowd(const struct sheet *sheet, const struct law *law,
                            const struct figure *figure, struct figure *crowd)
{
    struct box seen =
        box_intersection(box_grown(figure_bounds(figure), CROWD_REACH), figure_frame(figure));
    struct figure whole;
    struct figure island;
    figure_start(&whole, figure->x, figure->y);
    sheet_read(sheet, seen, &whole);
    while (!figure_is_empty(crowd)) {
        figure_island(&island, &whole, figure_first(crowd));
        if (!is_quiet(law, &island, &whole, seen)) {
            return false;
        }
        figure_remove(crowd, &island);
    }
    return true;
}

enum presence presence_of(const struct sheet *sheet, const struct law *law,
                          const struct figure *figure)
{
    struct figure whole;
    struct figure others;
    figure_start(&whole, figure->x, figure->y);
    sheet_read(sheet, box_grown(figure_bounds(figure), BOND_REACH), &whole);
    if (!figure_contains(&whole, figure)) {
        return PRESENCE_NONE;
    }
    enum bond bond = law_bonds(law, figure, &whole, &others);
    if (bond == BOND_HINDERS && has_quiet_crowd(sheet, law, figure, &others)) {
        return PRESENCE_CROWDED;
    }
    return bond == BOND_NONE ? PRESENCE_FREE : PRESENCE_NONE;
}

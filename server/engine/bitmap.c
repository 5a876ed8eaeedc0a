#include "lifed/bitmap.h"

bool bitmap_init(struct bitmap *bitmap, struct box box, unsigned zoom, struct budget *budget,
                 struct error *err)
{
    int64_t scale = INT64_C(1) << zoom;
    int64_t left = floor_div(box.x, scale);
    int64_t top = floor_div(box.y, scale);
    struct bitmap made = {.x = left * scale, .y = top * scale, .zoom = zoom};
    if (!box_is_empty(box)) {
        made.width = floor_div(box.x + box.width - 1, scale) - left + 1;
        made.height = floor_div(box.y + box.height - 1, scale) - top + 1;
    }
    made.stride = (size_t)(made.width + 63) / 64;
    made.words = budget_alloc(budget, (size_t)made.height, made.stride * sizeof *made.words, err);
    if (made.words == NULL) {
        return false;
    }
    *bitmap = made;
    return true;
}

void bitmap_free(struct bitmap *bitmap)
{
    budget_release(bitmap->words);
    *bitmap = (struct bitmap){0};
}

struct box bitmap_box(const struct bitmap *bitmap)
{
    return (struct box){bitmap->x, bitmap->y, bitmap->width << bitmap->zoom,
                        bitmap->height << bitmap->zoom};
}

int64_t bitmap_population(const struct bitmap *bitmap)
{
    int64_t population = 0;
    for (size_t i = 0; i < bitmap->stride * (size_t)bitmap->height; i++) {
        population += __builtin_popcountll(bitmap->words[i]);
    }
    return population;
}

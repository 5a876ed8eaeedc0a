#include "recognizer/figure.h"

#include <string.h>

#include "base/macros.h"
#include "lifed/identify.h"

/* The room that figure_make_room() leaves on each side. */
enum { ROOM = (FIGURE_SIDE - OBJECT_SIDE_MAX) / 2 };

/* Move the cells right, or left if `columns` is negative. */
static row_bits row_shifted(row_bits bits, int64_t columns)
{
    if (columns <= -FIGURE_SIDE || columns >= FIGURE_SIDE) {
        return 0;
    }
    return columns >= 0 ? bits << columns : bits >> -columns;
}

static struct point frame_around(struct box box)
{
    return (struct point){box.x - (FIGURE_SIDE - box.width) / 2,
                          box.y - (FIGURE_SIDE - box.height) / 2};
}

void figure_start_around(struct figure *figure, struct box box)
{
    struct point corner = frame_around(box);
    figure_start(figure, corner.x, corner.y);
}

struct box figure_frame(const struct figure *figure)
{
    return (struct box){figure->x, figure->y, FIGURE_SIDE, FIGURE_SIDE};
}

void figure_open(struct figure *figure, int top, int bottom)
{
    if (figure_is_empty(figure)) {
        figure->top = top;
        figure->bottom = top;
    }
    while (figure->top > top) {
        figure->rows[--figure->top] = 0;
    }
    while (figure->bottom < bottom) {
        figure->rows[figure->bottom++] = 0;
    }
}

void figure_trim(struct figure *figure)
{
    while (figure->top < figure->bottom && figure->rows[figure->top] == 0) {
        figure->top++;
    }
    while (figure->top < figure->bottom && figure->rows[figure->bottom - 1] == 0) {
        figure->bottom--;
    }
}

void figure_copy(struct figure *to, const struct figure *from)
{
    figure_start(to, from->x, from->y);
    to->top = from->top;
    to->bottom = from->bottom;
    memcpy(to->rows + to->top, from->rows + to->top,
           (size_t)(to->bottom - to->top) * sizeof *to->rows);
}

bool figure_has(const struct figure *figure, int64_t x, int64_t y)
{
    return box_has(figure_frame(figure), x, y) &&
           (figure_row(figure, (int)(y - figure->y)) >> (x - figure->x) & 1);
}

/* Draw a bitmap as it stands, with its top-left at this column and row of the frame. */
static void draw_upright(struct figure *figure, const struct bitmap *bitmap, int64_t column,
                         int64_t top)
{
    for (int64_t row = MAX(top, figure->top); row < MIN(top + bitmap->height, figure->bottom);
         row++) {
        const uint64_t *words = bitmap_row(bitmap, row - top);
        for (size_t word = 0; word < bitmap->stride; word++) {
            figure->rows[row] |= row_shifted(words[word], column + (int64_t)word * 64);
        }
    }
}

/* Draw a bitmap, turned, with its first bit at `origin` in the frame. */
static void draw_turned(struct figure *figure, const struct bitmap *bitmap, unsigned orientation,
                        struct point origin)
{
    struct point across = point_oriented((struct point){1, 0}, orientation);
    struct point down = point_oriented((struct point){0, 1}, orientation);
    for (int64_t y = 0; y < bitmap->height; y++) {
        for (size_t word = 0; word < bitmap->stride; word++) {
            for (uint64_t bits = bitmap_row(bitmap, y)[word]; bits != 0; bits &= bits - 1) {
                int64_t x = (int64_t)word * 64 + __builtin_ctzll(bits);
                uint64_t column = (uint64_t)(origin.x + x * across.x + y * down.x);
                uint64_t row = (uint64_t)(origin.y + x * across.y + y * down.y);
                if ((column | row) < FIGURE_SIDE) {
                    figure->rows[row] |= (row_bits)1 << column;
                }
            }
        }
    }
}

/* Draw a bitmap, turned, with the top-left of the result at (x, y). */
static void draw_bitmap(struct figure *figure, const struct bitmap *bitmap, unsigned orientation,
                        int64_t x, int64_t y)
{
    struct box turned =
        box_oriented((struct box){0, 0, bitmap->width, bitmap->height}, orientation);
    struct point corner = {x - figure->x, y - figure->y};
    if (corner.y >= FIGURE_SIDE || corner.y + turned.height <= 0) {
        return;
    }
    figure_open(figure, (int)MAX(corner.y, 0), (int)MIN(corner.y + turned.height, FIGURE_SIDE));
    if (orientation == 0) {
        draw_upright(figure, bitmap, corner.x, corner.y);
    } else {
        draw_turned(figure, bitmap, orientation,
                    (struct point){corner.x - turned.x, corner.y - turned.y});
    }
    figure_trim(figure);
}

void figure_draw(struct figure *figure, const struct structure *structure)
{
    draw_bitmap(figure, &structure->object->phases[structure->phase].bitmap, structure->orientation,
                structure->x, structure->y);
}

void figure_of_structure(struct figure *figure, const struct structure *structure)
{
    figure_start_around(figure, structure_box(structure));
    figure_draw(figure, structure);
}

bool figure_of_bitmap(struct figure *figure, const struct bitmap *bitmap)
{
    struct box bounds = {0};
    for (int64_t row = 0; row < bitmap->height; row++) {
        for (size_t word = 0; word < bitmap->stride; word++) {
            uint64_t bits = bitmap_row(bitmap, row)[word];
            if (bits != 0) {
                int first = row_first(bits);
                struct box run = {bitmap->x + (int64_t)word * 64 + first, bitmap->y + row,
                                  row_last(bits) - first + 1, 1};
                bounds = box_union(bounds, run);
            }
        }
    }
    if (MAX(bounds.width, bounds.height) > OBJECT_SIDE_MAX) {
        return false;
    }
    figure_start_around(figure, bounds);
    draw_bitmap(figure, bitmap, 0, bitmap->x, bitmap->y);
    return true;
}

void figure_add(struct figure *figure, const struct figure *other)
{
    if (!figure_is_empty(other)) {
        figure_open(figure, other->top, other->bottom);
    }
    for (int row = other->top; row < other->bottom; row++) {
        figure->rows[row] |= other->rows[row];
    }
}

void figure_remove(struct figure *figure, const struct figure *other)
{
    for (int row = MAX(figure->top, other->top); row < MIN(figure->bottom, other->bottom); row++) {
        figure->rows[row] &= ~other->rows[row];
    }
    figure_trim(figure);
}

bool figure_contains(const struct figure *whole, const struct figure *part)
{
    for (int row = part->top; row < part->bottom; row++) {
        if ((part->rows[row] & ~figure_row(whole, row)) != 0) {
            return false;
        }
    }
    return true;
}

struct box figure_bounds(const struct figure *figure)
{
    row_bits columns = 0;
    for (int row = figure->top; row < figure->bottom; row++) {
        columns |= figure->rows[row];
    }
    if (columns == 0) {
        return (struct box){0};
    }
    int left = row_first(columns);
    return (struct box){figure->x + left, figure->y + figure->top, row_last(columns) - left + 1,
                        figure->bottom - figure->top};
}

int64_t figure_population(const struct figure *figure)
{
    int64_t population = 0;
    for (int row = figure->top; row < figure->bottom; row++) {
        uint64_t left = (uint64_t)figure->rows[row];
        uint64_t right = (uint64_t)(figure->rows[row] >> 64);
        population += __builtin_popcountll(left | right);
        population += (left & right) == 0 ? 0 : __builtin_popcountll(left & right);
    }
    return population;
}

struct point figure_first(const struct figure *figure)
{
    return (struct point){figure->x + row_first(figure->rows[figure->top]),
                          figure->y + figure->top};
}

void figure_reframe(struct figure *figure, int64_t x, int64_t y)
{
    struct figure old;
    figure_copy(&old, figure);
    figure_start(figure, x, y);
    for (int row = old.top; row < old.bottom; row++) {
        int64_t moved = old.y + row - y;
        if (moved >= 0 && moved < FIGURE_SIDE) {
            figure_open(figure, (int)moved, (int)moved + 1);
            figure->rows[moved] = row_shifted(old.rows[row], old.x - x);
        }
    }
    figure_trim(figure);
}

void figure_transpose(struct figure *to, const struct figure *from)
{
    struct box bounds = figure_bounds(from);
    figure_start(to, from->y, from->x);
    if (!box_is_empty(bounds)) {
        figure_open(to, (int)(bounds.x - from->x), (int)(bounds.x + bounds.width - from->x));
    }
    for (int row = from->top; row < from->bottom; row++) {
        row_bits column = (row_bits)1 << row;
        for (row_bits bits = from->rows[row]; bits != 0; bits &= bits - 1) {
            to->rows[row_first(bits)] |= column;
        }
    }
}

bool figure_make_room(struct figure *figure, struct box bounds)
{
    if (MAX(bounds.width, bounds.height) > OBJECT_SIDE_MAX) {
        return false;
    }
    if (!box_contains(box_grown(figure_frame(figure), -ROOM), bounds)) {
        struct point corner = frame_around(bounds);
        figure_reframe(figure, corner.x, corner.y);
    }
    return true;
}

uint64_t figure_hash(const struct figure *figure, struct box bounds)
{
    uint64_t hash = 0;
    for (int row = figure->top; row < figure->bottom; row++) {
        row_bits bits = figure->rows[row] >> (bounds.x - figure->x);
        row_bits product = (row_bits)((uint64_t)bits ^ hash ^ UINT64_C(0x9E3779B97F4A7C15)) *
                           ((uint64_t)(bits >> 64) ^ UINT64_C(0xBF58476D1CE4E5B9));
        hash = (uint64_t)product ^ (uint64_t)(product >> 64);
    }
    return hash;
}

bool figure_same_shape(const struct figure *a, const struct figure *b)
{
    if (a->bottom - a->top != b->bottom - b->top) {
        return false;
    }
    if (figure_is_empty(a)) {
        return true;
    }
    int shift = row_first(b->rows[b->top]) - row_first(a->rows[a->top]);
    for (int i = 0; i < a->bottom - a->top; i++) {
        row_bits ours = a->rows[a->top + i];
        row_bits theirs = b->rows[b->top + i];
        if (row_shifted(ours, shift) != theirs || row_shifted(theirs, -shift) != ours) {
            return false;
        }
    }
    return true;
}

void figure_flood(struct figure *part, const struct figure *whole)
{
    /* Go down the rows, and one back up whenever a row gains a cell. */
    int row = MAX(part->top - 1, whole->top);
    while (row <= part->bottom && row < whole->bottom) {
        row_bits held = figure_row(part, row);
        row_bits reached = figure_halo(part, row) & whole->rows[row];
        if ((reached & ~held) == 0) {
            row++;
            continue;
        }
        while ((reached & ~held) != 0) {
            held |= reached;
            reached = row_spread(held) & whole->rows[row];
        }
        figure_open(part, row, row + 1);
        part->rows[row] = held;
        row = MAX(row - 1, whole->top);
    }
}

void figure_island(struct figure *island, const struct figure *whole, struct point cell)
{
    int row = (int)(cell.y - whole->y);
    figure_start(island, whole->x, whole->y);
    figure_open(island, row, row + 1);
    island->rows[row] = (row_bits)1 << (cell.x - whole->x);
    figure_flood(island, whole);
}

void figure_near(struct figure *near, const struct figure *part, const struct figure *whole)
{
    figure_start(near, whole->x, whole->y);
    near->top = MAX(part->top - 1, whole->top);
    near->bottom = MAX(near->top, MIN(part->bottom + 1, whole->bottom));
    for (int row = near->top; row < near->bottom; row++) {
        near->rows[row] = figure_halo(part, row) & whole->rows[row];
    }
    figure_trim(near);
}

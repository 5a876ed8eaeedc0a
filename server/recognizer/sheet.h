/* A tracker's copy of the watched part of a board, with the shapes that were matched on it.
 *
 * It is a sparse set of tiles. Each has one layer for even generations and one for odd, and a look
 * overwrites the layer of its generation. So a tile of still lifes and blinkers never changes, and
 * its matches stand. Change is noted by spots of 8 by 8 cells, a patch of them to a tile: a spot
 * is stale if a cell in it or in a spot next to it has changed.
 *
 * Tiles lie as the board's blocks do, except that a grid which fits one tile gets just that.
 * They hold the cells of the grid only. On a plain torus, reads and walks wrap. */
#ifndef LIFED_RECOGNIZER_SHEET_H
#define LIFED_RECOGNIZER_SHEET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/macros.h"
#include "lifed/board.h"
#include "recognizer/figure.h"
#include "recognizer/species.h"

enum {
    TILE_SIDE = BLOCK_SIDE,
    SPOT_SIDE = 8,
    TILE_INSET = (FIGURE_SIDE - TILE_SIDE) / 2, /* Of a tile in the middle of a figure's frame. */
};

/* How a match was come by. Of two that are alike, the earlier origin is kept. */
enum origin {
    ORIGIN_LEXICON,       /* Looked up, and a tracker that had learnt nothing would find it too. */
    ORIGIN_ALONE,         /* By running a cluster alone. */
    ORIGIN_TOGETHER,      /* By running a cluster among its neighbours. */
    ORIGIN_MEMORY,        /* Looked up, but only because it was learnt earlier. */
    ORIGIN_CONSTELLATION, /* For the length of a census. */
};

#define ORIGIN_BIT(origin) (1U << (origin))

/* A shape that is present. It belongs to the tile of one of its cells, its anchor. */
struct match {
    const struct object *object;
    uint32_t label; /* For labels.c. 0 in a new match. */
    uint16_t phase;
    uint8_t orientation, origin;
    uint8_t column, row; /* Of the anchor, in the tile. */
    int8_t x, y;         /* Its bounds, from the tile's top-left. */
    uint8_t width, height;
    bool compound; /* It may share cells with other matches. */
    bool hidden;   /* By a larger one. */
};

struct layer {
    uint64_t stale;
    uint64_t far_sighted; /* Spots whose matches depend on cells beyond the next spot. */
    uint32_t lesson;      /* The identifier's, when the layer was last matched. */
    uint8_t surveyed;     /* A bit for each pass that has found nothing since it changed. */
    bool has_compound;
    bool had_seeds; /* Cells that no match explained, in the last visit. */
    struct match *matches;
    size_t count, capacity;
    uint64_t rows[TILE_SIDE];
};

struct tile {
    struct point at;
    struct tile *next; /* In its bucket. */
    struct layer *layers[2];
    uint64_t look; /* The last that copied it. */
    bool wanted;   /* Near a box that was asked for, and not just in the margin round that. */
};

/* Start from `{.budget = budget}`. */
struct sheet {
    struct budget *budget;
    struct grid grid;
    struct box bounds;   /* Of the grid. */
    struct point origin; /* The top-left of some tile. */
    bool is_one_tile;
    bool wraps;            /* It is a plain torus. */
    bool twists;           /* It has seams that are turned or shifted. */
    struct tile **tiles;   /* Each has a layer of the present parity. */
    struct tile **buckets; /* By place. As many as `capacity`, a power of two that is at least twice
                              `count`. */
    size_t count, capacity;
    uint64_t look;
    unsigned parity;
    bool changed[2]; /* By parity. Set by looks, for the tracker to clear. */
    int widest;      /* No match is wider or taller. */
};

static inline struct layer *sheet_layer(const struct sheet *sheet, const struct tile *tile)
{
    return tile->layers[sheet->parity];
}

/* Drop all tiles, and lie on this grid from now on. */
void sheet_reset(struct sheet *sheet, const struct grid *grid);

/* Drop all matches, and keep the cells. */
void sheet_forget_matches(struct sheet *sheet);

/* Copy what lies in and about the boxes, and drop the other tiles. A failure drops all.
 * Errors: ERR_TOO_LARGE. */
bool sheet_copy(struct sheet *sheet, struct board *board, int64_t generation,
                const struct box *boxes, size_t box_count, struct error *err);

/* On a plain torus, the cell of the grid that this one stands for. */
static inline struct point sheet_wrap(const struct sheet *sheet, struct point cell)
{
    struct box grid = sheet->bounds;
    if (sheet->wraps && (uint64_t)(cell.x - grid.x) >= (uint64_t)grid.width) {
        cell.x = grid.x + floor_mod(cell.x - grid.x, grid.width);
    }
    if (sheet->wraps && (uint64_t)(cell.y - grid.y) >= (uint64_t)grid.height) {
        cell.y = grid.y + floor_mod(cell.y - grid.y, grid.height);
    }
    return cell;
}

static inline uint64_t point_hash(struct point point)
{
    uint64_t sum = (uint64_t)point.x * UINT64_C(0x9E3779B97F4A7C15) +
                   (uint64_t)point.y * UINT64_C(0xC2B2AE3D27D4EB4F);
    return (sum ^ sum >> 32) * UINT64_C(0xBF58476D1CE4E5B9) >> 32;
}

/* The link to the tile with this top-left, or the NULL link where it belongs. There are buckets. */
static inline struct tile **sheet_link(const struct sheet *sheet, struct point at)
{
    /* The sixteen tiles of a square share a stretch of buckets. */
    struct point square = {at.x & INT64_C(-4) * TILE_SIDE, at.y & INT64_C(-4) * TILE_SIDE};
    uint64_t within =
        (uint64_t)(at.y - square.y) / (TILE_SIDE / 4) + (uint64_t)(at.x - square.x) / TILE_SIDE;
    struct tile **link = &sheet->buckets[(point_hash(square) + within) & (sheet->capacity - 1)];
    while (*link != NULL && ((*link)->at.x != at.x || (*link)->at.y != at.y)) {
        link = &(*link)->next;
    }
    return link;
}

/* The top-left of the tile that would have this cell of the grid. */
static inline struct point sheet_corner(const struct sheet *sheet, struct point cell)
{
    return (struct point){cell.x - ((cell.x - sheet->origin.x) & (TILE_SIDE - 1)),
                          cell.y - ((cell.y - sheet->origin.y) & (TILE_SIDE - 1))};
}

/* The tile that has this cell of the grid, or NULL. */
static inline struct tile *sheet_tile(const struct sheet *sheet, struct point cell)
{
    return sheet->capacity == 0 ? NULL : *sheet_link(sheet, sheet_corner(sheet, cell));
}

/* Whether this cell of the grid is alive. */
static inline bool sheet_has(const struct sheet *sheet, struct point cell)
{
    const struct tile *tile = sheet_tile(sheet, cell);
    return tile != NULL &&
           (sheet_layer(sheet, tile)->rows[cell.y - tile->at.y] >> (cell.x - tile->at.x) & 1);
}

/* Replace the figure's cells with those of `box` that lie in its frame. */
void sheet_read(const struct sheet *sheet, struct box box, struct figure *figure);

/* The most that cells may span, if that is `side_max` on the plane. More would go round a torus. */
static inline struct box sheet_room(const struct sheet *sheet, int64_t side_max)
{
    return (struct box){0, 0, MIN(side_max, sheet->bounds.width),
                        MIN(side_max, sheet->bounds.height)};
}

/* Whether the structure has room on the grid to be what it is on the plane. */
bool sheet_admits(const struct sheet *sheet, const struct structure *structure);

/* `anchor` is a cell of the structure, and of the tile. */
bool sheet_add_match(struct sheet *sheet, const struct tile *tile,
                     const struct structure *structure, struct point anchor, enum origin origin,
                     bool compound, struct error *err);

/* Drop from a layer the matches of these origins whose anchors are in these spots. */
void layer_drop_matches(struct layer *layer, unsigned origins, uint64_t spots);

/* The match as a structure, not wrapped, if its tile's top-left is at `corner`. */
static inline struct structure match_structure(const struct match *match, struct point corner)
{
    return (struct structure){.object = match->object,
                              .x = corner.x + match->x,
                              .y = corner.y + match->y,
                              .phase = match->phase,
                              .orientation = match->orientation};
}

/* The structure with its top-left in the grid. */
static inline struct structure sheet_wrapped(const struct sheet *sheet, struct structure structure)
{
    struct point corner = sheet_wrap(sheet, (struct point){structure.x, structure.y});
    structure.x = corner.x;
    structure.y = corner.y;
    return structure;
}

/* The match as it is listed. */
static inline struct structure sheet_place(const struct sheet *sheet, const struct tile *tile,
                                           const struct match *match)
{
    return sheet_wrapped(sheet, match_structure(match, tile->at));
}

/* Walks the tiles under a box. On a small torus it may meet a tile at several places. */
struct tile_walk {
    const struct sheet *sheet;
    struct box box;
    struct box piece;    /* The part of the box that lies on the tile. */
    struct point corner; /* Where the tile's top-left is, as seen from the box. */
};

struct tile_walk tile_walk_start(const struct sheet *sheet, struct box box);
/* NULL at the end. */
const struct tile *tile_walk_next(struct tile_walk *walk);

/* Walks the matches of some origins whose bounds overlap a box. */
struct match_walk {
    struct tile_walk tiles;
    struct box box;
    unsigned origins;
    struct match *next, *end;
};

struct match_walk match_walk_start(const struct sheet *sheet, struct box box, unsigned origins);
/* NULL at the end. `placed` gets the match as seen from the box. */
struct match *match_walk_next(struct match_walk *walk, struct structure *placed);

#endif

#include "support/samples.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/random.h"
#include "lifed/soup.h"
#include "support/testing.h"

struct rule sample_rule(const char *text)
{
    struct error err;
    struct rule rule;
    REQUIRE(rule_parse(text, strlen(text), &rule, &err), &err);
    return rule;
}

struct rule sample_random_rule(uint64_t *random, bool any_table)
{
    uint64_t counts = random_next(random);
    struct rule rule = rule_from_counts(counts & 0x1FE, counts >> 9 & 0x1FF);
    for (size_t i = 0; i < 2 * ARRAY_LEN(rule.table[0]) && any_table; i++) {
        rule.table[i % 2][i / 2] = random_next(random);
    }
    rule.table[0][0] &= ~UINT64_C(1);
    return rule;
}

void sample_random_grid(uint64_t *random, enum topology topology, int64_t width, int64_t height,
                        char text[SAMPLE_GRID_SIZE])
{
    char marks[2][16] = {"", ""};
    int64_t side = random_between(random, 0, 1);
    bool shifted = random_between(random, 0, 1) == 1;
    int shift = (int)random_between(random, -40, 40);
    if (topology == TOPOLOGY_TORUS && shifted) {
        (void)snprintf(marks[side], sizeof marks[side], "%+d", shift);
    } else if (topology == TOPOLOGY_KLEIN) {
        bool even = (side == 0 ? width : height) % 2 == 0;
        (void)snprintf(marks[side], sizeof marks[side], "*%s", shifted && even ? "+1" : "");
    } else if (topology == TOPOLOGY_SPHERE) {
        (void)snprintf(text, SAMPLE_GRID_SIZE, ":S%" PRId64, MIN(width, height));
        return;
    }
    (void)snprintf(text, SAMPLE_GRID_SIZE, ":%c%" PRId64 "%s,%" PRId64 "%s", "?PTKC"[topology],
                   width, marks[0], height, marks[1]);
}

struct cells *sample_soup(struct box box, double density, uint64_t seed)
{
    struct error err;
    struct cells *cells = soup_cells(box, density, seed, NULL, &err);
    REQUIRE(cells != NULL, &err);
    return cells;
}

struct cells *sample_picture(const char *picture, int64_t x, int64_t y)
{
    struct error err;
    struct cells_builder *builder = cells_builder_new(NULL, &err);
    REQUIRE(builder != NULL, &err);
    for (int64_t column = 0; *picture != '\0'; picture++) {
        REQUIRE(*picture != 'o' || cells_builder_add_run(builder, x + column, y, 1, &err), &err);
        column = *picture == '/' ? 0 : column + 1;
        y += *picture == '/';
    }
    struct cells *cells = cells_builder_finish(builder, &err);
    REQUIRE(cells != NULL, &err);
    cells_builder_free(builder);
    return cells;
}

struct board *sample_board(const char *rule, struct cells *cells, struct budget *budget)
{
    struct error err;
    struct rule parsed = sample_rule(rule);
    struct board *board = board_new(&parsed, budget, &err);
    REQUIRE(board != NULL && board_load(board, cells, &err), &err);
    cells_unref(cells);
    return board;
}

void sample_paint(struct board *board, struct cells *cells, enum paint paint)
{
    struct error err;
    REQUIRE(board_paint(board, cells, paint, &err), &err);
    cells_unref(cells);
}

void sample_step(struct board *board, int64_t generations)
{
    struct error err;
    REQUIRE(board_step(board, &generations, NULL, &err) == PROGRESS_DONE, &err);
    assert_int_equal(generations, 0);
}

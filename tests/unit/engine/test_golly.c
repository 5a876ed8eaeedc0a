/* Long runs against bgolly. The boards are sparse enough to sleep in most places, so a missed
 * wake-up shows. */
#include <string.h>

#include "base/random.h"
#include "support/bgolly.h"
#include "support/same_cells.h"
#include "support/samples.h"
#include "support/testing.h"

/* It takes the board through uneven steps, and frees it. */
static void check_against_bgolly(struct board *board, const char *rule, int64_t generations)
{
    struct error err;
    struct cells *start = board_save(board, BOX_EVERYWHERE, NULL, &err);
    REQUIRE(start != NULL, &err);
    struct cells *right = bgolly_run(start, rule, generations, &err);
    REQUIRE(right != NULL, &err);
    for (int64_t stride = 1; generations > 0; stride++) {
        sample_step(board, MIN(stride, generations));
        generations -= stride;
    }
    struct cells *ours = board_save(board, BOX_EVERYWHERE, NULL, &err);
    REQUIRE(ours != NULL, &err);
    if (!same_cells(ours, right)) {
        fail_msg("%s differs from bgolly", rule);
    }
    assert_true(board_population(board) == cells_population(right));
    assert_true(box_equal(board_bounds(board), cells_bounds(right)));
    cells_unref(start);
    cells_unref(right);
    cells_unref(ours);
    board_free(board);
}

static void test_the_plane_matches_bgolly(void **state)
{
    (void)state;
    const struct {
        const char *rule;
        int64_t generations;
    } runs[] = {
        {"B3/S23", 2500},  {"B36/S23", 1500},     {"B3678/S34678", 500},
        {"B2/S", 150},     {"B1/S012345678", 70}, {"B3/S2-i34q", 900},
        {"B2-a/S12", 900}, {"B2/S34H", 400},      {"B2/S013V", 300},
    };
    for (size_t i = 0; i < ARRAY_LEN(runs); i++) {
        struct cells *soup = sample_soup((struct box){-170, 70, 130, 110}, 0.4, i);
        check_against_bgolly(sample_board(runs[i].rule, soup, NULL), runs[i].rule,
                             runs[i].generations);
    }
}

static void test_random_rules_match_bgolly(void **state)
{
    (void)state;
    uint64_t random = 1;
    for (int round = 0; round < 8; round++) {
        struct rule rule = sample_random_rule(&random, round % 2 == 0);
        char text[RULE_TEXT_SIZE];
        rule_format(&rule, text);
        struct cells *soup = sample_soup((struct box){110, -140, 21, 19}, 0.5, random);
        check_against_bgolly(sample_board(text, soup, NULL), text, 45);
    }
}

/* Small soups at the corners, along the edges and where patches meet. */
static void check_grid(uint64_t *random, enum topology topology, int64_t width, int64_t height,
                       int64_t generations)
{
    char rule[SAMPLE_GRID_SIZE + 8] = "B3/S23";
    sample_random_grid(random, topology, width, height, rule + strlen(rule));
    struct board *board = sample_board(rule, sample_picture("", 0, 0), NULL);
    struct box grid = grid_box(&board_rule(board)->grid);
    for (int i = 0; i < 12; i++) {
        const int64_t columns[] = {0, grid.width, 512, random_between(random, 0, grid.width)};
        const int64_t rows[] = {0, grid.height, random_between(random, 0, grid.height)};
        struct point spot = {grid.x + columns[i % 4], grid.y + rows[i / 4]};
        struct box box = {spot.x - random_between(random, 4, 16),
                          spot.y - random_between(random, 4, 16), 20, 20};
        sample_paint(board, sample_soup(box, 0.4, random_next(random)), PAINT_SET);
    }
    check_against_bgolly(board, rule, generations);
}

static void test_every_topology_matches_bgolly(void **state)
{
    (void)state;
    uint64_t random = 2;
    for (enum topology topology = TOPOLOGY_PLANE; topology <= TOPOLOGY_SPHERE; topology++) {
        for (int round = 0; round < 8; round++) {
            int64_t width = random_between(&random, 3, 70);
            check_grid(&random, topology, width, random_between(&random, 3, 70), 30);
        }
        check_grid(&random, topology, 1600, 130, 250);
        check_grid(&random, topology, 1024, 64, 250);
        check_grid(&random, topology, 530, 530, 120);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_plane_matches_bgolly),
        cmocka_unit_test(test_random_rules_match_bgolly),
        cmocka_unit_test(test_every_topology_matches_bgolly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

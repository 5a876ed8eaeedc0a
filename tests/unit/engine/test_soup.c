#include <math.h>

#include "base/random.h"
#include "lifed/soup.h"
#include "support/same_cells.h"
#include "support/samples.h"
#include "support/testing.h"

static void test_a_half_soup_is_splitmix64_row_by_row(void **state)
{
    (void)state;
    struct error err;
    struct box box = {-37, 1001, 100, 5};
    struct cells *soup = sample_soup(box, 0.5, 1);
    struct bitmap bitmap;
    REQUIRE(bitmap_init(&bitmap, box, 0, NULL, &err), &err);
    cells_read(soup, &bitmap);
    assert_int_equal(bitmap.words[0], 0x910A2DEC89025CC1);
    uint64_t random = 1;
    for (int64_t row = 0; row < box.height; row++) {
        assert_int_equal(bitmap_row(&bitmap, row)[0], random_next(&random));
        assert_int_equal(bitmap_row(&bitmap, row)[1], random_next(&random) & 0xFFFFFFFFF);
    }
    assert_int_equal(cells_population(soup), bitmap_population(&bitmap));
    bitmap_free(&bitmap);
    cells_unref(soup);
}

/* Journals store seeds, so these cells must never change. They were worked out from the method's
 * description by a separate program. */
static void test_other_densities_never_change(void **state)
{
    (void)state;
    struct cells *soup = sample_soup((struct box){3, 4, 24, 3}, 0.3, 42);
    struct cells *right = sample_picture(
        ".o..oooo.o........oo.oo./.oo.o.o....o....o..oo.../.o.....o.....oo...o..o..", 3, 4);
    assert_true(same_cells(soup, right));
    cells_unref(soup);
    cells_unref(right);
}

static void test_the_population_follows_the_density(void **state)
{
    (void)state;
    const double densities[] = {0, 0.001, 0.1, 0.375, 0.9, 1};
    for (size_t i = 0; i < ARRAY_LEN(densities); i++) {
        struct cells *soup = sample_soup((struct box){0, 0, 500, 400}, densities[i], i);
        double miss = (double)cells_population(soup) - 200000 * densities[i];
        double variance = 200000 * densities[i] * (1 - densities[i]);
        assert_true(miss * miss <= 16 * variance);
        cells_unref(soup);
    }
}

static void test_bad_soups_are_refused(void **state)
{
    (void)state;
    const struct {
        struct box box;
        double density;
        enum error_code code;
    } cases[] = {
        {{0, 0, 8, 8}, -0.01, ERR_INVALID},
        {{0, 0, 8, 8}, 1.01, ERR_INVALID},
        {{0, 0, 8, 8}, NAN, ERR_INVALID},
        {{COORDINATE_MAX, 0, 2, 1}, 0.5, ERR_COORDINATE_LIMIT},
        {{0, 0, 100000, 100000}, 0.5, ERR_MEMORY_LIMIT},
        {BOX_EVERYWHERE, 0.5, ERR_MEMORY_LIMIT},
    };
    struct error err;
    struct budget *budget = budget_new(NULL, "session-memory", 512 * MIB, &err);
    for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
        assert_null(soup_cells(cases[i].box, cases[i].density, 1, budget, &err));
        assert_int_equal(err.code, cases[i].code);
    }
    assert_int_equal(budget_used(budget), 0);
    budget_free(budget);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_half_soup_is_splitmix64_row_by_row),
        cmocka_unit_test(test_other_densities_never_change),
        cmocka_unit_test(test_the_population_follows_the_density),
        cmocka_unit_test(test_bad_soups_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

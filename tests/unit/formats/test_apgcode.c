#include <string.h>

#include "base/random.h"
#include "lifed/apgcode.h"
#include "support/faults.h"
#include "support/patterns.h"
#include "support/rows.h"
#include "support/samples.h"

static struct bitmap bitmap_of(const struct cells *cells)
{
    struct bitmap bitmap;
    struct error err;
    REQUIRE(bitmap_init(&bitmap, cells_bounds(cells), 0, NULL, &err), &err);
    cells_read(cells, &bitmap);
    return bitmap;
}

static struct body {
    const char *name, *runs, *body;
} bodies[] = {
    {"no cells", "$!", "0"},
    {"the top cell is the lowest bit", "3o$2bo$bo!", "153"},
    {"gaps of 1 to 4", "obo2bo3bo4bo!", "101w1x1y01"},
    {"a gap of 39", "o39bo!", "1yz1"},
    {"a gap of 40", "o40bo!", "1yz01"},
    {"a gap of 82", "o82bo!", "1yzyzy01"},
    {"empty strips and dropped ends", "o9bo15$bo!", "1y51zzz01"},
};

static void test_body(void **state)
{
    const struct body *row = *state;
    struct pattern pattern = pattern_of(row->runs);
    struct bitmap bitmap = bitmap_of(pattern.cells);
    struct buffer body = {0};
    apgcode_encode(&bitmap, 0, &body);
    assert_string_equal(body.data, row->body);
    buffer_free(&body);
    bitmap_free(&bitmap);
    pattern_free(&pattern);
}

static void test_decoding_gives_the_turned_cells(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (unsigned trial = 0; trial < 80; trial++) {
        struct box box = {0, 0, random_between(&seed, 2, 90), random_between(&seed, 3, 12)};
        struct error err;
        struct cells *cells = sample_soup(box, 0.5, random_next(&seed));
        struct cells *turned = cells_oriented(cells, trial % ORIENTATIONS, NULL, &err);
        REQUIRE(turned != NULL, &err);
        struct bitmap bitmap = bitmap_of(cells);
        struct bitmap expected = bitmap_of(turned);
        struct bitmap decoded;
        struct buffer code = {0};
        buffer_add_text(&code, "xp2_");
        apgcode_encode(&bitmap, trial % ORIENTATIONS, &code);
        REQUIRE(apgcode_decode(code.data, code.length, &decoded, NULL, &err), &err);
        assert_true(decoded.width == expected.width && decoded.height == expected.height);
        assert_memory_equal(decoded.words, expected.words,
                            (size_t)decoded.height * decoded.stride * sizeof *decoded.words);
        buffer_free(&code);
        bitmap_free(&decoded);
        bitmap_free(&expected);
        bitmap_free(&bitmap);
        cells_unref(turned);
        cells_unref(cells);
    }
}

static void test_malformed_codes_are_refused(void **state)
{
    (void)state;
    static const char *const codes[] = {"",       "xs_33",  "xs4",       "xs4_",
                                        "xp2_7y", "xs5_33", "yl144_1_16"};
    for (size_t i = 0; i < ARRAY_LEN(codes); i++) {
        struct bitmap bitmap;
        struct error err;
        assert_false(apgcode_decode(codes[i], strlen(codes[i]), &bitmap, NULL, &err));
        assert_int_equal(err.code, ERR_BAD_PATTERN);
    }
}

static void test_every_allocation_of_a_choice_may_fail(void **state)
{
    (void)state;
    struct pattern boat = pattern_of("2o$obo$bo!");
    struct bitmap bitmap = bitmap_of(boat.cells);
    bool failed = true;
    for (long successes = 0; failed; successes++) {
        struct apgcode_choice choice = {0};
        struct error err;
        faults_start(successes);
        bool ok = apgcode_choice_add(&choice, &bitmap, &err);
        failed = faults_stop();
        assert_true(ok ? strcmp(choice.body.data, "253") == 0 : err.code == ERR_NO_MEMORY);
        apgcode_choice_free(&choice);
    }
    bitmap_free(&bitmap);
    pattern_free(&boat);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_decoding_gives_the_turned_cells),
        cmocka_unit_test(test_malformed_codes_are_refused),
        cmocka_unit_test(test_every_allocation_of_a_choice_may_fail),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    RUN_ROWS(failures, bodies, test_body);
    return failures;
}

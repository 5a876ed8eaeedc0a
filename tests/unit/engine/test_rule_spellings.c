#include <string.h>

#include "base/random.h"
#include "support/bgolly.h"
#include "support/naive.h"
#include "support/patterns.h"
#include "support/rows.h"
#include "support/samples.h"

#define LIFE_MAP \
    "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA"

static struct spelling {
    const char *name, *canonical;
} spellings[] = {
    {"B3/S23", "B3/S23"},
    {"b3s23", "B3/S23"},
    {"S23/B3", "B3/S23"},
    {"s23b3", "B3/S23"},
    {"23/3", "B3/S23"},
    {"B3/23", "B3/S23"},
    {"23/B3", "B3/S23"},
    {"B3_S32", "B3/S23"},
    {" B3 / S23 ", "B3/S23"},
    {"23/3/2", "B3/S23"},
    {"Life", "B3/S23"},
    {"Conway's Life", "B3/S23"},
    {LIFE_MAP, "B3/S23"},
    {LIFE_MAP "==:T8,8", "B3/S23:T8,8"},
    {"highlife", "B36/S23"},
    {"Day & Night", "B3678/S34678"},
    {"2x2", "B36/S125"},
    {"Seeds", "B2/S"},
    {"/2", "B2/S"},
    {"B2", "B2/S"},
    {"B/S", "B/S"},
    {"B/S012345678", "B/S012345678"},
    {"B2cekin/S12", "B2-a/S12"},
    {"B2nic/S", "B2cin/S"},
    {"B4-qjrtwz/S", "B4aceikny/S"},
    {"B2aceikn3/S", "B23/S"},
    {"B2-aceikn3/S", "B3/S"},
    {"B3/2a34", "B3/S2a34"},
    {"B2-A/S12", "B2-a/S12"},
    {"b13s012v", "B13/S012V"},
    {"B245/S3H", "B245/S3H"},
    {"34/2h", "B2/S34H"},
    {"w110", "W110"},
    {"MAPARYXfg", "MAPARYXfg"},
    {"B0/S8:T10,10", "B0/S8:T10,10"},
    {"Life:t50", "B3/S23:T50,50"},
    {"B3/S23:p30, 20", "B3/S23:P30,20"},
    {"B3/S23:T30+5,20", "B3/S23:T30+5,20"},
    {"B3/S23:T30,20-22", "B3/S23:T30,20-2"},
    {"B3/S23:T30+30,20", "B3/S23:T30,20"},
    {"B3/S23:K10,20", "B3/S23:K10,20*"},
    {"B3/S23:K30*+3,20", "B3/S23:K30*+1,20"},
    {"B3/S23:K30,21*+1", "B3/S23:K30,21*"},
    {"B3/S23:C30,20", "B3/S23:C30,20"},
    {"B3/S23:S30", "B3/S23:S30"},
    {"B3/S23:T2000000000,1", "B3/S23:T2000000000,1"},
};

static void test_spelling(void **state)
{
    const struct spelling *row = *state;
    struct rule rule = sample_rule(row->name);
    char text[RULE_TEXT_SIZE];
    assert_string_equal(rule_format(&rule, text), row->canonical);
}

static struct refusal {
    const char *name;
    enum error_code code;
    const char *cause;
} refusals[] = {
    {" ", ERR_BAD_RULE, "empty"},
    {"B9/S23", ERR_BAD_RULE, "invalid rule B9/S23: it has a neighbour count above 8"},
    {"B5/S2V", ERR_BAD_RULE, "above 4"},
    {"B7/S2H", ERR_BAD_RULE, "above 6"},
    {"B1a/S", ERR_BAD_RULE, "no letter 'a' for 1"},
    {"B3/B3", ERR_BAD_RULE, "as in B3/S23"},
    {"233", ERR_BAD_RULE, "as in B3/S23"},
    {"B3/S23/", ERR_BAD_RULE, "as in B3/S23"},
    {"Banks-I", ERR_BAD_RULE, "unknown rule Banks-I"},
    {"MAPAAAA", ERR_BAD_RULE, "86, 22 or 6"},
    {"W31", ERR_BAD_RULE, "even"},
    {"345/2/4", ERR_UNSUPPORTED_RULE, "Generations"},
    {"B2/S/C3", ERR_UNSUPPORTED_RULE, "3 states"},
    {"g4b2s345", ERR_UNSUPPORTED_RULE, "4 states"},
    {"Brian's Brain", ERR_UNSUPPORTED_RULE, "Generations"},
    {"WireWorld", ERR_UNSUPPORTED_RULE, "multi-state"},
    {"R5,C0,M1,S34..58,B34..45,NM", ERR_UNSUPPORTED_RULE, "range 5"},
    {"B2o/S2m34H", ERR_UNSUPPORTED_RULE, "V or H"},
    {"B03/S23", ERR_UNSUPPORTED_RULE, "B0"},
    {"B3/S23:T0,20", ERR_UNSUPPORTED_RULE, "endless"},
    {"B3/S23:", ERR_BAD_RULE, "P, T, K, C or S"},
    {"B3/S23:T", ERR_BAD_RULE, "width and height"},
    {"B3/S23:T-5,5", ERR_BAD_RULE, "width and height"},
    {"B3/S23:T30 5,20", ERR_BAD_RULE, "a width and a height"},
    {"B3/S23:T2000000001,1", ERR_BAD_RULE, "at most 2000000000"},
    {"B3/S23:S8,6", ERR_BAD_RULE, "one size"},
    {"B3/S23:T8*,6", ERR_BAD_RULE, "Klein"},
    {"B3/S23:K8*,6*", ERR_BAD_RULE, "only one side"},
    {"B3/S23:T8+1,6+1", ERR_BAD_RULE, "shift"},
    {"B3/S23:P8+1,6", ERR_BAD_RULE, "shift"},
    {"B3/S23:K8+1,6*", ERR_BAD_RULE, "shift"},
};

static void test_refusal(void **state)
{
    const struct refusal *row = *state;
    struct rule life = rule_life();
    struct rule rule = life;
    struct error err;
    assert_false(rule_parse(row->name, strlen(row->name), &rule, &err));
    assert_int_equal(err.code, row->code);
    REQUIRE(strstr(err.message, row->cause) != NULL, &err);
    assert_true(rule_equal(&rule, &life));
}

static void test_counts_make_the_table_and_come_back(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int trial = 0; trial < 200; trial++) {
        unsigned masks[2] = {random_next(&seed) % 512, random_next(&seed) % 512};
        struct rule rule = rule_from_counts(masks[0], masks[1]);
        for (unsigned n = 0; n < 2 * NEIGHBOURHOODS; n++) {
            assert_int_equal(rule_next(&rule, n % 2, n / 2),
                             masks[n % 2] >> __builtin_popcount(n / 2) & 1);
        }
        unsigned found[2];
        assert_true(rule_to_counts(&rule, &found[0], &found[1]));
        assert_memory_equal(found, masks, sizeof masks);
        rule.table[1][2] ^= 1 << 5;
        assert_false(rule_to_counts(&rule, &found[0], &found[1]));
    }
}

/* Each class's size is 8 divided by its number of symmetries; these are the published counts. */
static void test_classes_part_the_neighbourhoods(void **state)
{
    (void)state;
    unsigned members[SYMMETRY_CLASSES] = {0};
    for (unsigned n = 0; n < NEIGHBOURHOODS; n++) {
        members[symmetry_class_of(n)]++;
        assert_int_equal(symmetry_class_name(symmetry_class_of(n))[0] - '0', __builtin_popcount(n));
    }
    unsigned classes[9] = {0};
    for (unsigned i = 0; i < SYMMETRY_CLASSES; i++) {
        assert_true(members[i] > 0 && 8 % members[i] == 0);
        classes[symmetry_class_name(i)[0] - '0']++;
    }
    static const unsigned published[9] = {1, 2, 6, 10, 13, 10, 6, 2, 1};
    assert_memory_equal(classes, published, sizeof classes);
}

static void test_canonical_spelling_reads_back(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (int trial = 0; trial < 500; trial++) {
        struct buffer spelling = {0};
        char text[RULE_TEXT_SIZE];
        random_rule_spelling(&seed, &spelling);
        struct rule rule = sample_rule(spelling.data);
        struct rule again = sample_rule(rule_format(&rule, text));
        assert_true(rule_equal(&rule, &again));
        buffer_free(&spelling);
    }
}

static void check_against_golly(uint64_t *seed, const char *spelling)
{
    enum { GENERATIONS = 6 };
    struct rule rule = sample_rule(spelling);
    struct cells *soup =
        sample_soup(box_intersection(grid_box(&rule.grid), (struct box){-8, -8, 16, 16}), 0.5,
                    random_next(seed));
    struct naive *naive = naive_new(&rule);
    naive_paint(naive, soup, PAINT_SET);
    naive_step(naive, GENERATIONS);
    char canonical[RULE_TEXT_SIZE];
    const char *const both[] = {spelling, rule_format(&rule, canonical)};
    for (size_t i = 0; i < (strcmp(spelling, canonical) == 0 ? 1 : 2); i++) {
        struct error err;
        struct cells *golly = bgolly_run(soup, both[i], GENERATIONS, &err);
        REQUIRE(golly != NULL, &err);
        if (!naive_matches_cells(naive, golly)) {
            fail_msg("%s runs differently in Golly", both[i]);
        }
        cells_unref(golly);
    }
    naive_free(naive);
    cells_unref(soup);
}

static void test_random_rules_and_grids_run_as_in_golly(void **state)
{
    (void)state;
    uint64_t seed = 3;
    check_against_golly(&seed, "W110");
    for (int trial = 0; trial < 120; trial++) {
        struct buffer spelling = {0};
        random_rule_spelling(&seed, &spelling);
        check_against_golly(&seed, spelling.data);
        buffer_free(&spelling);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_counts_make_the_table_and_come_back),
        cmocka_unit_test(test_classes_part_the_neighbourhoods),
        cmocka_unit_test(test_canonical_spelling_reads_back),
        cmocka_unit_test(test_random_rules_and_grids_run_as_in_golly),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    RUN_ROWS(failures, spellings, test_spelling);
    RUN_ROWS(failures, refusals, test_refusal);
    return failures;
}

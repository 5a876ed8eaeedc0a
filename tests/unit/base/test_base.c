#include <string.h>

#include "base/heap.h"
#include "base/map.h"
#include "base/random.h"
#include "base/text.h"
#include "lifed/buffer.h"
#include "lifed/geometry.h"
#include "support/testing.h"

static void test_budget_gives_its_limit_and_no_more(void **state)
{
    (void)state;
    struct error err = {0};
    struct budget *all = budget_new(NULL, "max-memory", 4 * MIB, &err);
    struct budget *one = budget_new(all, "max-session-memory", MIB, &err);
    void *empty = budget_alloc(one, 0, 1, &err);
    size_t overhead = budget_used(one);
    budget_release(empty);

    assert_null(budget_alloc(one, MIB - overhead + 1, 1, &err));
    assert_int_equal(err.code, ERR_MEMORY_LIMIT);
    assert_non_null(strstr(err.message, "1 MiB allows (--max-session-memory)"));
    assert_null(budget_alloc(one, SIZE_MAX, SIZE_MAX, &err));
    void *block = budget_alloc(one, MIB - overhead, 1, &err);
    REQUIRE(block != NULL, &err);
    assert_int_equal(budget_room(one), 0);
    assert_null(budget_resize(one, block, MIB, 1, &err));

    budget_free(one); /* The block keeps it alive, and its parent charged. */
    assert_in_range(budget_used(all), MIB, MIB + 1);
    budget_release(block);
    assert_int_equal(budget_used(all), 0);
    budget_free(all);
}

static void test_refusal_by_the_parent_charges_nobody(void **state)
{
    (void)state;
    struct error err = {0};
    struct budget *all = budget_new(NULL, "max-memory", 1000, &err);
    struct budget *one = budget_new(all, "max-session-memory", MIB, &err);
    assert_null(budget_alloc_aligned(one, 1, 2000, &err));
    assert_non_null(strstr(err.message, "1000 bytes allows (--max-memory)"));
    assert_int_equal(budget_used(one), 0);
    void *block = budget_alloc_aligned(one, 1, 100, &err);
    assert_int_equal((uintptr_t)block % 64, 0);
    budget_release(block);
    budget_free(one);
    budget_free(all);
}

static void test_numbers_read_back(void **state)
{
    (void)state;
    static const int64_t numbers[] = {0, 1, -1, 63, 64, -65, 300, INT64_MAX, INT64_MIN};
    struct buffer out = {0};
    for (size_t i = 0; i < ARRAY_LEN(numbers); i++) {
        buffer_add_signed(&out, numbers[i]);
    }
    struct reader reader = {.at = (const uint8_t *)out.data, .left = out.length};
    for (size_t i = 0; i < ARRAY_LEN(numbers); i++) {
        assert_true(reader_signed(&reader) == numbers[i]);
    }
    assert_false(reader.failed);
    assert_int_equal(reader_varint(&reader), 0);
    assert_true(reader.failed);

    buffer_truncate(&out, 0);
    buffer_add_varint(&out, 300);
    buffer_add_decimal(&out, INT64_MIN);
    assert_string_equal(out.data, "\xAC\x02-9223372036854775808");
    buffer_free(&out);
}

static void test_map_agrees_with_an_array(void **state)
{
    (void)state;
    enum { KEYS = 500 };
    static size_t keys[KEYS];
    bool held[KEYS] = {false};
    struct map map = {0};
    struct error err = {0};
    uint64_t random = 1;
    size_t count = 0;
    for (int round = 0; round < 50000; round++) {
        size_t key = random_next(&random) % KEYS;
        keys[key] = key;
        assert_ptr_equal(map_get(&map, &key, sizeof key), held[key] ? &keys[key] : NULL);
        if (held[key]) {
            assert_ptr_equal(map_remove(&map, &key, sizeof key), &keys[key]);
        } else {
            REQUIRE(map_put(&map, &keys[key], sizeof key, &keys[key], &err), &err);
        }
        held[key] = !held[key];
        count = held[key] ? count + 1 : count - 1;
        assert_int_equal(map.count, count);
    }
    for (size_t position = 0; map_next(&map, &position) != NULL;) {
        count--;
    }
    assert_int_equal(count, 0);
    map_free(&map);
}

static void test_heap_always_offers_the_lowest(void **state)
{
    (void)state;
    enum { NODES = 100 };
    struct heap_node nodes[NODES];
    bool held[NODES] = {false};
    struct heap_node *heap = NULL;
    uint64_t random = 2;
    for (int round = 0; round < 20000; round++) {
        size_t i =
            heap != NULL && round % 3 == 0 ? (size_t)(heap - nodes) : random_next(&random) % NODES;
        if (held[i]) {
            heap_remove(&heap, &nodes[i]);
        } else {
            heap_insert(&heap, &nodes[i], random_next(&random) % 50);
        }
        held[i] = !held[i];
        uint64_t lowest = UINT64_MAX;
        for (size_t j = 0; j < NODES; j++) {
            lowest = held[j] ? MIN(lowest, nodes[j].key) : lowest;
        }
        assert_int_equal(heap == NULL ? UINT64_MAX : heap->key, lowest);
    }
}

static void test_text_is_cut_and_cleaned_by_whole_characters(void **state)
{
    (void)state;
    char text[] = "Zo\xC3\xAB\n\xC0\x80\xED\xA0\x80\xC2\x85\xF0\x9F\x99\x82\xE2\x82";
    assert_false(text_is_clean(text, strlen(text)));
    text_clean(text);
    assert_string_equal(text, "Zo\xC3\xAB????????\xF0\x9F\x99\x82??");
    char cut[4];
    text_copy(cut, sizeof cut, text);
    assert_string_equal(cut, "Zo");
    char time[TEXT_TIME_SIZE];
    assert_string_equal(text_time(1000000000007, time), "2001-09-09T01:46:40.007Z");
}

static void test_orientations_compose(void **state)
{
    (void)state;
    struct point point = {2, 5};
    assert_int_equal(point_oriented(point, ORIENT_SWAP | ORIENT_FLIP_X).x, -5);
    for (unsigned first = 0; first < ORIENTATIONS; first++) {
        struct point once = point_oriented(point, first);
        struct box cell = box_oriented((struct box){point.x, point.y, 1, 1}, first);
        assert_true(box_equal(cell, (struct box){once.x, once.y, 1, 1}));
        for (unsigned second = 0; second < ORIENTATIONS; second++) {
            struct point twice = point_oriented(once, second);
            struct point composed = point_oriented(point, orientation_then(first, second));
            assert_memory_equal(&twice, &composed, sizeof twice);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_budget_gives_its_limit_and_no_more),
        cmocka_unit_test(test_refusal_by_the_parent_charges_nobody),
        cmocka_unit_test(test_numbers_read_back),
        cmocka_unit_test(test_map_agrees_with_an_array),
        cmocka_unit_test(test_heap_always_offers_the_lowest),
        cmocka_unit_test(test_text_is_cut_and_cleaned_by_whole_characters),
        cmocka_unit_test(test_orientations_compose),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

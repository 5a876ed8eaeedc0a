/* Sessions against the naive model, through the hub and the real store. */
#include "base/log.h"
#include "base/random.h"
#include "support/faults.h"
#include "support/story.h"
#include "support/testing.h"

static struct story story;
static struct deed deed;

static void test_random_stories_agree_with_the_model(void **state)
{
    (void)state;
    struct rig rig;
    rig_init(&rig);
    rig_start(&rig);
    for (uint64_t seed = 1; seed <= ROUNDS(12); seed++) {
        story_begin(&story, &rig, seed);
        for (int turn = 0; turn < 120; turn++) {
            story_next(&story, &deed);
            assert_int_equal(rig_do(&rig, deed.command) == ERR_NONE, deed.acceptable);
            story = deed.acceptable ? deed.after : story;
            if (random_next(&story.random) % 25 == 0) {
                rig_stop(&rig);
                rig.options.unload_idle_ms = seed % 2 == 0 ? 0 : 60000;
                rig_start(&rig);
            }
            story_expect(&story, &rig);
        }
    }
    rig_free(&rig);
}

/* The command with inputs of its own, since each try uses them up. */
static void replan(const struct story *before)
{
    story = *before;
    story_next(&story, &deed);
}

static void test_a_failed_allocation_changes_nothing(void **state)
{
    (void)state;
    static struct story before;
    struct rig rig;
    rig_init(&rig);
    rig_start(&rig);
    story_begin(&story, &rig, 77);
    int refusals = 0;
    for (int turn = 0; turn < ROUNDS(60); turn++) {
        before = story;
        enum error_code code = ERR_NO_MEMORY;
        for (long successes = 0; code == ERR_NO_MEMORY; successes++) {
            if (turn % 10 == 9) { /* So that waking the session fails too. */
                rig_stop(&rig);
                rig_start(&rig);
            }
            replan(&before);
            faults_start(successes);
            code = rig_do(&rig, deed.command);
            (void)faults_stop();
            refusals += code == ERR_NO_MEMORY;
            story = code == ERR_NONE ? deed.after : story;
            story_expect(&story, &rig);
        }
        assert_int_equal(code == ERR_NONE, deed.acceptable);
    }
    assert_true(refusals > ROUNDS(300));
    rig_stop(&rig);
    rig_start(&rig);
    story_expect(&story, &rig);
    rig_free(&rig);
}

int main(void)
{
    log_configure(LOG_LEVEL_NONE, LOG_FORMAT_TEXT);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_random_stories_agree_with_the_model),
        cmocka_unit_test(test_a_failed_allocation_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

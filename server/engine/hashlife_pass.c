/* The recursion at the heart of HashLife.
 *
 * Nothing travels faster than a cell a generation, so a node of side s decides its central square
 * of side s/2 for the next s/4 generations: its whole span. To find it, see the node as 4x4
 * squares. Each 2x2 of those is a node, nine in all, whose centres are found half a span on. These
 * form 3x3 squares; each 2x2 of those is a node again, and the four centres, another half span on,
 * are the quarters of the answer. A node of four leaves goes to the kernel instead.
 *
 *      # # # #
 *      # # # #   half    # # #   half    # #
 *      # # # #   --->    # # #   --->    # #
 *      # # # #           # # #
 *
 * A shorter span is split as a half and the rest, or if it is no more than a half, as itself and
 * nothing. So in one pass each level sees its whole span and a single other one, the pass's span
 * modulo that; a node remembers an answer for each, and any span takes one pass.
 *
 * To stop, the recursion just unwinds. To resume, it descends again: all that was finished is
 * remembered, so it is soon back where it was. Ids never change while it runs. */
#include "engine/hashlife_pass.h"

#include "base/macros.h"
#include "engine/forest_index.h"
#include "engine/kernel.h"

/* Nodes finished between looks at the clock, and so the least that a run gets done. */
enum { CHECK_INTERVAL = 256 };

#define STOPPED UINT32_MAX

/* A span, and the name under which its answers are remembered: 0 if it is a level's whole span. */
struct span {
    uint64_t generations;
    uint32_t name;
};

struct run {
    struct forest forest; /* A copy, which the compiler can keep closer at hand. */
    struct pass *pass;
    const struct circuit *circuit;
    const struct slice *slice;
    uint64_t work, part_work, next_check, work_limit;
    uint32_t count_limit;
    enum pass_end end;
};

static struct span span_at(unsigned level, uint64_t generations)
{
    if (generations == (uint64_t)level_side(level - 2)) {
        return (struct span){generations, 0};
    }
    int zeros = __builtin_ctzll(generations);
    return (struct span){generations, (uint32_t)(generations >> zeros) << 6 | (uint32_t)zeros};
}

static inline uint32_t intern(struct run *run, unsigned level, struct node_key key,
                              struct probe probe)
{
    return node_key_is_empty(key) ? 0 : intern_node(&run->forest, level, key, probe);
}

static inline uint32_t join(struct run *run, unsigned level, struct node_key key)
{
    return intern(run, level, key, probe_node(&run->forest, key));
}

/* The centre of four squares of `level`, as it is now. */
static uint32_t centre_of(struct run *run, unsigned level, uint32_t nw, uint32_t ne, uint32_t sw,
                          uint32_t se)
{
    const union slot *slots = run->forest.slots;
    if (level > LEAF_LEVEL) {
        return join(run, level,
                    node_key(slots[nw].node.quarters[SE], slots[ne].node.quarters[SW],
                             slots[sw].node.quarters[NE], slots[se].node.quarters[NW]));
    }
    enum { HALF = LEAF_SIDE / 2 };
    union leaf leaf;
    for (unsigned row = 0; row < HALF; row++) {
        leaf.rows[row] = (uint16_t)(slots[nw].leaf.rows[HALF + row] >> HALF |
                                    slots[ne].leaf.rows[HALF + row] << HALF);
        leaf.rows[HALF + row] =
            (uint16_t)(slots[sw].leaf.rows[row] >> HALF | slots[se].leaf.rows[row] << HALF);
    }
    return leaf_is_empty(&leaf) ? 0
                                : intern_leaf(&run->forest, &leaf, probe_leaf(&run->forest, &leaf));
}

static uint32_t leap(struct run *run, uint32_t id, uint64_t generations)
{
    const union slot *slots = run->forest.slots;
    const uint32_t *ids = slots[id].node.quarters;
    const uint16_t *const quarters[] = {slots[ids[NW]].leaf.rows, slots[ids[NE]].leaf.rows,
                                        slots[ids[SW]].leaf.rows, slots[ids[SE]].leaf.rows};
    union leaf leaf;
    run->circuit->kernel->leap(run->circuit, quarters, (unsigned)generations, leaf.rows);
    return leaf_is_empty(&leaf) ? 0
                                : intern_leaf(&run->forest, &leaf, probe_leaf(&run->forest, &leaf));
}

static bool must_stop(struct run *run)
{
    if (run->forest.count > run->count_limit) {
        run->end = PASS_FULL;
    } else if (run->work >= run->next_check) {
        run->next_check = run->work + CHECK_INTERVAL;
        if (run->work >= run->work_limit || slice_over(run->slice)) {
            run->end = PASS_PAUSED;
        }
    }
    return run->end != PASS_DONE;
}

static uint32_t pin(struct run *run, const uint32_t *ids, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        run->pass->pins[run->pass->pin_count++] = ids[i];
    }
    return STOPPED;
}

static uint32_t compute(struct run *run, uint32_t id, unsigned level, uint64_t generations);

/* Find the centres of `count` nodes, `span` later. False if the run has stopped. */
/* NOLINTNEXTLINE(misc-no-recursion): one call deep for each level of the tree. */
static inline bool advance(struct run *run, const uint32_t *ids, size_t count, unsigned level,
                           struct span span, uint32_t *centres)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t id = ids[i];
        struct node *node = &run->forest.slots[id].node;
        uint32_t *memory = span.name == 0 ? &node->whole : &node->part;
        if (id == 0) {
            centres[i] = 0;
        } else if (*memory != 0 && (span.name == 0 || node->part_span == span.name)) {
            run->forest.levels[id] = (uint8_t)(level | LEVEL_REUSED);
            centres[i] = *memory - 1;
        } else {
            centres[i] = level == LEAF_LEVEL + 1 ? leap(run, id, span.generations)
                                                 : compute(run, id, level, span.generations);
            if (centres[i] == STOPPED) {
                return false;
            }
            *memory = centres[i] + 1;
            node->part_span = span.name == 0 ? node->part_span : span.name;
            run->work++;
            run->part_work += span.name != 0;
        }
    }
    return true;
}

/* Make `count` nodes, at most five, with their searches side by side. */
static inline void join_all(struct run *run, unsigned level, const struct node_key *keys,
                            size_t count, uint32_t *ids)
{
    struct probe probes[5];
#pragma GCC unroll 5
    for (size_t i = 0; i < count; i++) {
        probes[i] = probe_node(&run->forest, keys[i]);
    }
#pragma GCC unroll 5
    for (size_t i = 0; i < count; i++) {
        ids[i] = intern(run, level, keys[i], probes[i]);
    }
}

/* The nine overlapping nodes of half the side, row by row. */
static inline void split_in_nine(struct run *run, uint32_t id, unsigned level, uint32_t nine[9])
{
    const union slot *slots = run->forest.slots;
    const uint32_t *own = slots[id].node.quarters;
    const uint32_t *nw = slots[own[NW]].node.quarters;
    const uint32_t *ne = slots[own[NE]].node.quarters;
    const uint32_t *sw = slots[own[SW]].node.quarters;
    const uint32_t *se = slots[own[SE]].node.quarters;
    struct node_key keys[] = {
        node_key(nw[NE], ne[NW], nw[SE], ne[SW]), node_key(nw[SW], nw[SE], sw[NW], sw[NE]),
        node_key(nw[SE], ne[SW], sw[NE], se[NW]), node_key(ne[SW], ne[SE], se[NW], se[NE]),
        node_key(sw[NE], se[NW], sw[SE], se[SW]),
    };
    uint32_t made[ARRAY_LEN(keys)];
    join_all(run, level - 1, keys, ARRAY_LEN(keys), made);
    uint32_t all[] = {own[NW], made[0], own[NE], made[1], made[2],
                      made[3], own[SW], made[4], own[SE]};
    memcpy(nine, all, sizeof all);
}

/* NOLINTNEXTLINE(misc-no-recursion): one call deep for each level of the tree. */
static uint32_t compute(struct run *run, uint32_t id, unsigned level, uint64_t generations)
{
    if (must_stop(run)) {
        return STOPPED;
    }
    uint64_t half = (uint64_t)level_side(level - 3);
    uint64_t first = generations;
    if (generations > half) {
        first = run->pass->short_first ? generations - half : half;
    }
    uint32_t steps[9 + QUARTERS];
    uint32_t mid[9];
    split_in_nine(run, id, level, steps);
    if (!advance(run, steps, 9, level - 1, span_at(level - 1, first), mid)) {
        return pin(run, steps, 9);
    }
    uint32_t quarters[QUARTERS];
    if (first == generations) {
        for (unsigned q = 0; q < QUARTERS; q++) {
            const uint32_t *at = &mid[q + q / 2];
            quarters[q] = centre_of(run, level - 2, at[0], at[1], at[3], at[4]);
        }
    } else {
        struct node_key keys[] = {
            node_key(mid[0], mid[1], mid[3], mid[4]), node_key(mid[1], mid[2], mid[4], mid[5]),
            node_key(mid[3], mid[4], mid[6], mid[7]), node_key(mid[4], mid[5], mid[7], mid[8])};
        join_all(run, level - 1, keys, QUARTERS, steps + 9);
        if (!advance(run, steps + 9, QUARTERS, level - 1, span_at(level - 1, generations - first),
                     quarters)) {
            return pin(run, steps, ARRAY_LEN(steps));
        }
    }
    return join(run, level - 1, node_key_of(quarters));
}

enum pass_end pass_run(struct pass *pass, struct forest *forest, const struct circuit *circuit,
                       uint64_t work, const struct slice *slice)
{
    unsigned level = pass->square.level;
    if (forest->capacity - forest->count < pass_margin(level)) {
        return PASS_FULL;
    }
    struct run run = {.forest = *forest,
                      .pass = pass,
                      .circuit = circuit,
                      .slice = slice,
                      .next_check = CHECK_INTERVAL,
                      .work_limit = work,
                      .count_limit = forest->capacity - pass_margin(level),
                      .end = PASS_DONE};
    pass->pin_count = 0;
    if (!advance(&run, &pass->square.id, 1, level, span_at(level, pass->span), &pass->result)) {
        (void)pin(&run, &pass->square.id, 1);
    }
    forest->count = run.forest.count;
    pass->whole_work += run.work - run.part_work;
    pass->part_work += run.part_work;
    return run.end;
}

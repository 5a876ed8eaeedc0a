#include "engine/ledger.h"

#include "base/macros.h"

/* Typical costs under B3/S23. */
#define TILE_NS 30.0
#define NODE_NS 330.0
#define PASS_NS 1000.0
#define MOVE_LEAF_NS 300.0
#define MOVE_NS 10e3
#define LEAVES_PER_TILE 3
#define LEAP_TILES 2 /* The kernel's part in the average node. */

#define GRANT_SHARE (1.0 / 32)
#define LOAN_SHARE (1.0 / 100)
#define LOAN_MAX_NS 60e6
#define STAKE_MAX_NS 2e9
/* Winnings past this, and half of the stint, are forgotten: a pattern may stop being regular. */
#define RESERVE_NS 100e6
/* A trial must be able to pay for moving the cells this many times. */
#define MOVES_PER_TRIAL 6

struct ledger ledger_open(unsigned circuit_cost)
{
    return (struct ledger){.tile_cost = TILE_NS * circuit_cost,
                           .node_cost = NODE_NS + LEAP_TILES * TILE_NS * (circuit_cost - 1)};
}

/* The clock knows this machine, but a thread may have been preempted, or a test's clock be fake.
 * So it is believed only near what the counted work suggests. */
static double cost_of(struct effort effort, double counted)
{
    if (effort.elapsed_ns == 0) {
        return counted;
    }
    return MIN(MAX((double)effort.elapsed_ns, counted / 2), counted * 2);
}

static double move_cost(uint64_t leaves)
{
    return MOVE_NS + MOVE_LEAF_NS * (double)leaves;
}

static double loan(double generation_cost, int64_t generations_left)
{
    return MIN(generation_cost * (double)generations_left * LOAN_SHARE, LOAN_MAX_NS);
}

/* What a generation would cost on tiles, now that the pattern has this many leaves. New leaves are
 * valued no higher than a dense soup's: too low a guess is mended by measuring again. */
static double tiles_would_cost(const struct ledger *ledger, uint64_t leaves)
{
    double dense = ledger->tile_cost / LEAVES_PER_TILE;
    if (ledger->measured_leaves == 0) {
        return dense * (double)leaves;
    }
    double measured = ledger->generation_cost / (double)ledger->measured_leaves;
    uint64_t old = MIN(leaves, ledger->measured_leaves);
    return measured * (double)old + MIN(measured, dense) * (double)(leaves - old);
}

void ledger_add_tiles(struct ledger *ledger, struct effort effort)
{
    double cost = cost_of(effort, ledger->tile_cost * (double)effort.work);
    ledger->credit = MIN(ledger->credit + cost * GRANT_SHARE, 2 * STAKE_MAX_NS);
    ledger->unfinished += cost;
    if (effort.generations > 0) {
        ledger->generation_cost = ledger->unfinished / (double)effort.generations;
        ledger->unfinished = 0;
    }
}

void ledger_add_hashlife(struct ledger *ledger, struct effort effort, uint64_t leaves)
{
    double cost = cost_of(effort, PASS_NS + ledger->node_cost * (double)effort.work);
    double saved = tiles_would_cost(ledger, leaves) * (double)effort.generations;
    double most = MAX(ledger->credit, RESERVE_NS + ledger->stint / 2);
    ledger->stint += cost;
    ledger->credit = MIN(ledger->credit + saved - cost, most);
}

bool ledger_wants_trial(const struct ledger *ledger, uint64_t tiles, int64_t generations_left)
{
    double funds = ledger->credit + loan(ledger->generation_cost, generations_left);
    return funds >= ledger->stake && funds >= MOVES_PER_TRIAL * move_cost(tiles * LEAVES_PER_TILE);
}

uint64_t ledger_hashlife_work(const struct ledger *ledger, uint64_t leaves,
                              int64_t generations_left)
{
    /* Going back costs too, so it is not done for a smaller debt than that. */
    double funds = ledger->credit + move_cost(leaves) +
                   loan(tiles_would_cost(ledger, leaves), generations_left);
    return (uint64_t)MIN(MAX(funds / ledger->node_cost, 0), (double)UINT32_MAX);
}

bool ledger_is_flush(const struct ledger *ledger)
{
    return ledger->credit >= RESERVE_NS;
}

void ledger_begin_trial(struct ledger *ledger, uint64_t leaves)
{
    ledger->measured_leaves = leaves;
    ledger->credit -= move_cost(leaves);
    ledger->stint = 0;
}

void ledger_trust(struct ledger *ledger)
{
    ledger->credit = MAX(ledger->credit, RESERVE_NS + ledger->stint / 2);
}

void ledger_end_trial(struct ledger *ledger, uint64_t leaves, int64_t generations_left)
{
    /* A pattern may take long to learn, so trials grow. Credit that was not used up is lost. */
    double owed = loan(tiles_would_cost(ledger, leaves), generations_left);
    double spent = MIN(ledger->stint, RESERVE_NS) + move_cost(leaves);
    ledger->credit = MIN(ledger->credit, -owed) - move_cost(leaves);
    ledger->stake = MIN(MAX(2 * ledger->stake, spent), STAKE_MAX_NS);
    ledger->stint = 0;
}

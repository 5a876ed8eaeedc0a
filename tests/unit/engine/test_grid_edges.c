#include "support/rows.h"
#include "support/samples.h"

/* Each grid with its cells lettered in reading order, and the ring about it, as in Golly's help.
 * The shifted Klein bottles are as Golly runs them: its help draws their shift the other way. */
static struct halo {
    const char *name, *topology, *picture;
} halos[] = {
    {"Life:P4,3", "plane", "...... .ABCD. .EFGH. .IJKL. ...... "},
    {"Life:T4,3", "torus", "LIJKLI DABCDA HEFGHE LIJKLI DABCDA "},
    {"Life:T4+1,3", "torus", "KLIJKL DABCDA HEFGHE LIJKLI ABCDAB "},
    {"Life:T4,3+1", "torus", "HIJKLA LABCDE DEFGHI HIJKLA LABCDE "},
    {"Life:K4*,3", "klein", "ILKJIL DABCDA HEFGHE LIJKLI ADCBAD "},
    {"Life:K4,3*", "klein", "DIJKLA LABCDI HEFGHE DIJKLA LABCDI "},
    {"Life:K4*+1,3", "klein", "LKJILK DABCDA HEFGHE LIJKLI DCBADC "},
    {"Life:K3,4*+1", "klein", "LJKLJ IABCG FDEFD CGHIA LJKLJ IABCG "},
    {"Life:C4,3", "cross", "ALKJID LABCDI HEFGHE DIJKLA IDCBAL "},
    {"Life:S3", "sphere", "AADGC AABCG BDEFH CGHII GCFII "},
    {"Life:T1,1", "torus", "AAA AAA AAA "},
};

static void test_halo(void **state)
{
    const struct halo *row = *state;
    struct grid grid = sample_rule(row->name).grid;
    struct box box = grid_box(&grid);
    assert_true(box.x == -(box.width / 2) && box.y == -(box.height / 2));
    assert_string_equal(grid_topology_name(&grid), row->topology);

    char picture[64] = "";
    char *at = picture;
    for (int64_t y = box.y - 1; y <= box.y + box.height; y++) {
        for (int64_t x = box.x - 1; x <= box.x + box.width; x++) {
            struct point cell = {x, y};
            bool joined = grid_resolve(&grid, &cell);
            *at++ = (char)(joined ? 'A' + (cell.y - box.y) * box.width + cell.x - box.x : '.');
        }
        *at++ = ' ';
    }
    assert_string_equal(picture, row->picture);
}

int main(void)
{
    int failures = 0;
    RUN_ROWS(failures, halos, test_halo);
    return failures;
}

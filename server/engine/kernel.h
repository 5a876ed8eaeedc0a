/* The inner loops. They are written once, in kernel/, and built for each instruction set. */
#ifndef LIFED_ENGINE_KERNEL_H
#define LIFED_ENGINE_KERNEL_H

#include <stddef.h>
#include <stdint.h>

#include "engine/circuit.h"

enum { KERNEL_LEAF_SIDE = 16, KERNEL_LEAP_MAX = 8 };

struct kernel {
    const char *name;

    /* HashLife's base case. `quarters` are the NW, NE, SW and SE of a 32x32 square, each as 16
     * rows with the lowest bit leftmost. Write its central 16x16 after 0 to KERNEL_LEAP_MAX
     * generations. Nothing needs to be aligned. */
    void (*leap)(const struct circuit *circuit, const uint16_t *const quarters[4],
                 unsigned generations, uint16_t centre[KERNEL_LEAF_SIDE]);
};

/* The kernels that this CPU runs, from the best at rank 0; NULL past the last. */
const struct kernel *kernel_ranked(size_t rank);

#endif

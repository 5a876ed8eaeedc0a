/* What the machine, or the container, gives this process. */
#ifndef LIFED_DAEMON_MACHINE_H
#define LIFED_DAEMON_MACHINE_H

#include <stdint.h>

/* At least 1. */
int64_t machine_cores(void);

/* The machine's, or the least that one of the process's cgroups allows. */
int64_t machine_memory_bytes(void);

/* Set the limit on descriptors to `wanted`, or as near as is allowed, and return it. */
int64_t machine_claim_descriptors(int64_t wanted);

/* What the process has from malloc() now, its libraries included. */
int64_t machine_heap_bytes(void);

#endif

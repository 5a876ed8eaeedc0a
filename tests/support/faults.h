/* Fails one allocation by countdown. It sees our own calls, not those inside shared libraries. */
#ifndef LIFED_SUPPORT_FAULTS_H
#define LIFED_SUPPORT_FAULTS_H

#include <stdbool.h>

#include "lifed/error.h"

/* Let `successes` allocations pass and fail the next. */
void faults_start(long successes);

/* Stop counting, and say whether the failure was reached. */
bool faults_stop(void);

/* Call `attempt` with each of its allocations failed in turn, and at last with none. It must
 * succeed or give ERR_NO_MEMORY. */
void faults_sweep(bool (*attempt)(void *context, struct error *err), void *context);

#endif

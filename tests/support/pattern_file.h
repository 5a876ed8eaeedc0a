/* Pattern files on disk, such as those under GOLLY_PATTERNS. */
#ifndef LIFED_SUPPORT_PATTERN_FILE_H
#define LIFED_SUPPORT_PATTERN_FILE_H

#include "lifed/pattern.h"

/* As pattern_read(), with no limits. */
bool pattern_file_read(const char *path, struct pattern *pattern, struct error *err);

#endif

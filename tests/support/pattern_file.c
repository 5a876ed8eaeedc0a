#include "support/pattern_file.h"

#include "support/patterns.h"

bool pattern_file_read(const char *path, struct pattern *pattern, struct error *err)
{
    struct buffer bytes = file_contents(path);
    bool ok = buffer_ok(&bytes, err) &&
              pattern_read(bytes.data, bytes.length, &(struct pattern_options){0}, pattern, err);
    buffer_free(&bytes);
    return ok;
}

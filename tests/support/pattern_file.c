#include "support/pattern_file.h"

#include <stdio.h>

bool pattern_file_read(const char *path, struct pattern *pattern, struct error *err)
{
    FILE *file = fopen(path, "rb");
    if (file == NULL) {
        return FAIL(err, ERR_NOT_FOUND, "cannot open %s", path);
    }
    struct buffer bytes = {0};
    char piece[BUFSIZ];
    for (size_t length = 0; (length = fread(piece, 1, sizeof piece, file)) > 0;) {
        buffer_add(&bytes, piece, length);
    }
    (void)fclose(file);
    bool ok = buffer_ok(&bytes, err) &&
              pattern_read(bytes.data, bytes.length, &(struct pattern_options){0}, pattern, err);
    buffer_free(&bytes);
    return ok;
}

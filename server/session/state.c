#include "session/state.h"

#include "base/ascii.h"

bool session_name_parse(const char *text, size_t length, char name[SESSION_NAME_SIZE],
                        struct error *err)
{
    bool ok = length > 0 && length < SESSION_NAME_SIZE;
    for (size_t i = 0; ok && i < length; i++) {
        char c = text[i];
        ok = ascii_is_letter(c) || ascii_is_digit(c) ||
             (i > 0 && (c == '.' || c == '_' || c == '-'));
    }
    if (!ok) {
        return FAIL(err, ERR_INVALID,
                    "a session's name is 1 to %d letters, digits, '.', '_' or '-', and starts with "
                    "a letter or a digit",
                    SESSION_NAME_SIZE - 1);
    }
    for (size_t i = 0; i < length; i++) {
        name[i] = ascii_lower(text[i]);
    }
    name[length] = '\0';
    return true;
}

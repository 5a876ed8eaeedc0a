#include "session/access.h"

#include <sodium.h>

static const char *const role_names[] = {"none", "viewer", "painter", "editor", "owner"};

const char *role_name(enum role role)
{
    return role_names[role];
}

/* Keys are 256 random bits, so a quick hash hides them as well as a slow one would. */
struct key_hash key_hash_of(const char *text, size_t length)
{
    struct key_hash hash;
    (void)crypto_generichash(hash.bytes, sizeof hash.bytes, (const uint8_t *)text, length, NULL, 0);
    return hash;
}

bool key_hash_equal(const struct key_hash *a, const struct key_hash *b)
{
    return sodium_memcmp(a->bytes, b->bytes, sizeof a->bytes) == 0;
}

void key_generate(char text[KEY_TEXT_SIZE])
{
    uint8_t secret[32];
    randombytes_buf(secret, sizeof secret);
    (void)sodium_bin2base64(text, KEY_TEXT_SIZE, secret, sizeof secret,
                            sodium_base64_VARIANT_URLSAFE_NO_PADDING);
    sodium_memzero(secret, sizeof secret);
}

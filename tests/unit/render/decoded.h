/* PNG, GIF and our own SVG, read back into pixels. */
#ifndef LIFED_TESTS_DECODED_H
#define LIFED_TESTS_DECODED_H

#include <gif_lib.h>
#include <png.h>
#include <string.h>

#include "lifed/picture.h"
#include "support/testing.h"

struct decoded {
    int64_t width, height, frames;
    uint32_t *pixels; /* 0xRRGGBB, frame after frame. */
};

static inline uint32_t *pixel_of(const struct decoded *image, int64_t frame, int64_t x, int64_t y)
{
    assert_true(frame < image->frames && x >= 0 && x < image->width && y >= 0 && y < image->height);
    return &image->pixels[(frame * image->height + y) * image->width + x];
}

static inline struct decoded blank(int64_t width, int64_t height, int64_t frames)
{
    uint32_t *pixels = calloc((size_t)(width * height * frames) + 1, sizeof *pixels);
    REQUIRE(pixels != NULL, &(struct error){.message = "out of memory"});
    return (struct decoded){width, height, frames, pixels};
}

static inline struct decoded decode_png(const struct buffer *file)
{
    png_image png = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_memory(&png, file->data, file->length));
    png.format = PNG_FORMAT_RGBA;
    struct decoded image = blank(png.width, png.height, 1);
    assert_true(png_image_finish_read(&png, NULL, image.pixels, 0, NULL));
    for (int64_t i = 0; i < image.width * image.height; i++) {
        const uint8_t *rgba = (const uint8_t *)&image.pixels[i];
        image.pixels[i] = (uint32_t)(rgba[0] << 16 | rgba[1] << 8 | rgba[2]);
    }
    return image;
}

static inline int read_gif(GifFileType *gif, GifByteType *bytes, int length)
{
    const uint8_t *taken = reader_take(gif->UserData, (size_t)length);
    if (taken != NULL) {
        memcpy(bytes, taken, (size_t)length);
    }
    return taken != NULL ? length : 0;
}

static inline struct decoded decode_gif(const struct buffer *file)
{
    struct reader reader = {.at = (const uint8_t *)file->data, .left = file->length};
    GifFileType *gif = DGifOpen(&reader, read_gif, NULL);
    REQUIRE(gif != NULL && DGifSlurp(gif) == GIF_OK, &(struct error){.message = "not a GIF"});
    assert_int_equal(reader.left, 0);
    struct decoded image = blank(gif->SWidth, gif->SHeight, gif->ImageCount);
    int64_t area = image.width * image.height;
    for (int64_t i = 0; i < area * image.frames; i++) {
        GifColorType colour =
            gif->SColorMap->Colors[gif->SavedImages[i / area].RasterBits[i % area]];
        image.pixels[i] = (uint32_t)(colour.Red << 16 | colour.Green << 8 | colour.Blue);
    }
    DGifCloseFile(gif, NULL);
    return image;
}

/* The number that follows the next `prefix`, which `*at` moves past. */
static inline int64_t number_after(const char **at, const char *prefix, int base)
{
    size_t length = strlen(prefix);
    while (strncmp(*at, prefix, length) != 0) {
        assert_true(*(*at)++ != '\0');
    }
    char *end = NULL;
    int64_t number = strtoll(*at + length, &end, base);
    *at = end;
    return number;
}

static inline void fill(struct decoded *image, struct box area, int64_t colour)
{
    for (int64_t y = area.y; y < area.y + area.height; y++) {
        uint32_t *last = pixel_of(image, 0, area.x + area.width - 1, y);
        for (uint32_t *at = pixel_of(image, 0, area.x, y); at <= last; at++) {
            *at = (uint32_t)colour;
        }
    }
}

static inline void fill_runs(struct decoded *image, const char **at, struct box first)
{
    int64_t colour = number_after(at, "#", 16);
    do {
        struct box run = {.height = first.height};
        run.x = first.x + number_after(at, "M", 10) * first.width;
        run.y = first.y + number_after(at, " ", 10) * first.height;
        run.width = number_after(at, "h", 10) * first.width;
        assert_int_equal(number_after(at, "v1h", 10) * first.width, -run.width);
        fill(image, run, colour);
    } while ((*at)[1] == 'M');
}

/* Rectangles and cells only: no text, and no lines between cells. */
static inline struct decoded decode_svg(const struct buffer *file)
{
    const char *at = file->data;
    int64_t width = number_after(&at, "width=\"", 10);
    struct decoded image = blank(width, number_after(&at, "height=\"", 10), 1);
    struct box box = {0};
    for (; *at != '\0'; at++) {
        bool rectangle = *at == '<' && strncmp(at, "<rect", 5) == 0;
        if (rectangle || (*at == '<' && at[1] == 'g')) {
            box.x = number_after(&at, rectangle ? "x=\"" : "translate(", 10);
            box.y = number_after(&at, rectangle ? "y=\"" : " ", 10);
            box.width = number_after(&at, rectangle ? "width=\"" : "scale(", 10);
            box.height = number_after(&at, rectangle ? "height=\"" : " ", 10);
        }
        if (rectangle) {
            fill(&image, box, number_after(&at, "#", 16));
        } else if (*at == '<' && strncmp(at, "<path fill", 10) == 0) {
            fill_runs(&image, &at, box);
        }
    }
    assert_string_equal(at - strlen("</svg>\n"), "</svg>\n");
    return image;
}

static inline struct decoded decode(const struct buffer *file, enum picture_format format)
{
    if (format == PICTURE_SVG) {
        return decode_svg(file);
    }
    return format == PICTURE_PNG ? decode_png(file) : decode_gif(file);
}

/* The inside of the first frame that is outlined in this colour, from column `left` on. */
static inline struct box outlined(const struct decoded *image, uint32_t colour, int64_t left)
{
    for (int64_t y = 0; y + 8 < image->height; y++) {
        for (int64_t x = left; x + 8 < image->width; x++) {
            struct box run = {x + 1, y + 1, -2, -2};
            while (*pixel_of(image, 0, x + run.width + 2, y) == colour) {
                run.width++;
            }
            while (*pixel_of(image, 0, x, y + run.height + 2) == colour) {
                run.height++;
            }
            if (run.width > 8 && run.height > 8) {
                return run;
            }
        }
    }
    fail_msg("no frame");
    return (struct box){0};
}

#endif

#include "render/svg.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "render/font.h"
#include "render/palette.h"

enum { TEXT_SIZE = 1024 };

_Static_assert(INK_COUNT <= 64, "a set of inks is one word");

static void add_escaped(struct buffer *out, const char *text)
{
    char clean[TEXT_SIZE];
    text_copy(clean, sizeof clean, text);
    text_clean(clean);
    for (const char *at = clean; *at != '\0'; at++) {
        if (*at == '<') {
            buffer_add_text(out, "&lt;");
        } else if (*at == '>') {
            buffer_add_text(out, "&gt;");
        } else if (*at == '&') {
            buffer_add_text(out, "&amp;");
        } else if (strncmp(at, "\xEF\xBF\xBE", 3) == 0 || strncmp(at, "\xEF\xBF\xBF", 3) == 0) {
            /* U+FFFE and U+FFFF are valid in UTF-8 but not in XML. */
            buffer_add_byte(out, '?');
            at += 2;
        } else {
            buffer_add_byte(out, (uint8_t)*at);
        }
    }
}

void svg_open(const struct encoding *svg, const char *title)
{
    buffer_format(svg->out,
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%" PRId64
                  "\" height=\"%" PRId64 "\" viewBox=\"0 0 %" PRId64 " %" PRId64
                  "\" role=\"img\" font-family=\"Helvetica, Arial, sans-serif\" "
                  "font-size=\"%d\">\n<title>",
                  svg->width, svg->height, svg->width, svg->height, FONT_SIZE_PX);
    add_escaped(svg->out, title);
    buffer_add_text(svg->out, "</title>\n");
}

void svg_close(const struct encoding *svg)
{
    buffer_add_text(svg->out, "</svg>\n");
}

void svg_rectangle(const struct encoding *svg, struct box area, uint8_t ink)
{
    buffer_format(svg->out,
                  "<rect x=\"%" PRId64 "\" y=\"%" PRId64 "\" width=\"%" PRId64
                  "\" height=\"%" PRId64 "\" fill=\"#%06" PRIx32 "\"/>\n",
                  area.x, area.y, area.width, area.height, palette_colour(svg->theme, ink));
}

void svg_text(const struct encoding *svg, struct point baseline, enum align align, uint8_t ink,
              const char *text)
{
    static const char *const anchors[] = {"start", "middle", "end"};
    buffer_format(svg->out,
                  "<text x=\"%" PRId64 "\" y=\"%" PRId64 "\" text-anchor=\"%s\" fill=\"#%06" PRIx32
                  "\">",
                  baseline.x, baseline.y, anchors[align], palette_colour(svg->theme, ink));
    add_escaped(svg->out, text);
    buffer_add_text(svg->out, "</text>\n");
}

/* One rectangle for each run of the ink in the row. */
static void add_runs(struct buffer *out, const uint8_t *inks, int64_t columns, int64_t row,
                     uint8_t ink)
{
    const uint8_t *end = inks + columns;
    for (const uint8_t *at = inks; (at = memchr(at, ink, (size_t)(end - at))) != NULL;) {
        const uint8_t *start = at;
        while (at < end && *at == ink) {
            at++;
        }
        buffer_add_byte(out, 'M');
        buffer_add_decimal(out, start - inks);
        buffer_add_byte(out, ' ');
        buffer_add_decimal(out, row);
        buffer_add_byte(out, 'h');
        buffer_add_decimal(out, at - start);
        buffer_add_text(out, "v1h");
        buffer_add_decimal(out, start - at);
        buffer_add_byte(out, 'z');
    }
}

void svg_cells(const struct encoding *svg, const uint8_t *inks, int64_t columns, int64_t rows,
               struct box first)
{
    uint64_t used = 0;
    for (int64_t i = 0; i < columns * rows; i++) {
        used |= UINT64_C(1) << inks[i];
    }
    used &= ~(UINT64_C(1) << INK_BACKGROUND);
    if (used == 0) {
        return;
    }
    buffer_format(svg->out,
                  "<g transform=\"translate(%" PRId64 " %" PRId64 ") scale(%" PRId64 " %" PRId64
                  ")\" shape-rendering=\"crispEdges\">\n",
                  first.x, first.y, first.width, first.height);
    for (; used != 0; used &= used - 1) {
        uint8_t ink = (uint8_t)__builtin_ctzll(used);
        buffer_format(svg->out, "<path fill=\"#%06" PRIx32 "\" d=\"",
                      palette_colour(svg->theme, ink));
        for (int64_t row = 0; row < rows; row++) {
            add_runs(svg->out, inks + row * columns, columns, row, ink);
        }
        buffer_add_text(svg->out, "\"/>\n");
    }
    buffer_add_text(svg->out, "</g>\n");
}

void svg_grid(const struct encoding *svg, struct box area, int64_t cell_px)
{
    buffer_format(svg->out, "<path stroke=\"#%06" PRIx32 "\" d=\"",
                  palette_colour(svg->theme, INK_GRID));
    for (int64_t x = cell_px; x < area.width; x += cell_px) {
        buffer_format(svg->out, "M%" PRId64 ".5 %" PRId64 "v%" PRId64, area.x + x - 1, area.y,
                      area.height);
    }
    for (int64_t y = cell_px; y < area.height; y += cell_px) {
        buffer_format(svg->out, "M%" PRId64 " %" PRId64 ".5h%" PRId64, area.x, area.y + y - 1,
                      area.width);
    }
    buffer_add_text(svg->out, "\"/>\n");
}

/* Of matches that share a cell, only the largest is a structure. */
#ifndef LIFED_RECOGNIZER_RIVALS_H
#define LIFED_RECOGNIZER_RIVALS_H

#include "recognizer/sheet.h"

/* Mark as hidden each match of these origins that shares a cell with a larger one. Whoever reads
 * the marks clears them. */
void rivals_hide(struct sheet *sheet, unsigned origins);

#endif

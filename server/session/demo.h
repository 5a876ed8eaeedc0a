/* The session that greets a new daemon's first visitor. Private to session/. */
#ifndef LIFED_SESSION_DEMO_H
#define LIFED_SESSION_DEMO_H

#include "session/hub.h"

/* Create it, and wait until it is there. */
bool demo_create(struct hub *hub, struct error *err);

#endif

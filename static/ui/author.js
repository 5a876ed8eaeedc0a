/* The name under which this person edits and points. */

import { nameOf } from "../i18n/index.js";
import { stored } from "./preferences.js";

const NICKNAMES = ["Glider", "Beehive", "Toad", "Beacon", "Pulsar", "Boat", "Loaf", "Pond"];

/** A class that shares one link must still be told apart, so nobody starts without a name. */
function nickname() {
  const name = NICKNAMES[Math.floor(Math.random() * NICKNAMES.length)];
  return `${nameOf({ name })} ${100 + Math.floor(Math.random() * 900)}`;
}

export const author = stored("author", nickname());

/** @import {Role} from "./types.js" */

/**
 * Each may do all that those before it may.
 * @type {Role[]}
 */
export const ROLES = ["none", "viewer", "painter", "editor", "owner"];

/** @type {(role: Role, needed: Role) => boolean} */
export const allows = (role, needed) => ROLES.indexOf(role) >= ROLES.indexOf(needed);

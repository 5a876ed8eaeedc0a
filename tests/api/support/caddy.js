// Real Caddy on loopback, with no admin endpoint, no certificates and no state outside its folder.
import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { runProxy } from "./proxy.js";

const GLOBAL_OPTIONS = "{\nadmin off\nauto_https off\ndefault_bind 127.0.0.1\n}\n";

/** Run Caddy with `site`, until it accepts on `port`. Returns `{stop}`. */
export function startCaddy(port, site) {
  const folder = mkdtempSync(join(tmpdir(), "lifed-caddy-"));
  writeFileSync(join(folder, "Caddyfile"), GLOBAL_OPTIONS + site);
  return runProxy("caddy", ["run", "--config", "Caddyfile"], port, folder);
}

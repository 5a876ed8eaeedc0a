// What holds everywhere: text stays text, all can use the page, and it is small.
import assert from "node:assert/strict";
import { readdirSync, statSync } from "node:fs";
import { test } from "node:test";
import { PHONE, becomes, siteFor } from "../support.js";

const MARKUP = "<img src=x onerror=alert(1)><b>";
const TABS = ["census", "library", "history", "lab", "rule", "share"];
const STATIC = new URL("../../../static/", import.meta.url);

async function gardenFor(t, title = "Garden") {
  const site = await siteFor(t);
  const edits = ["block", "blinker", "glider"]
    .map((pattern, i) => ({ op: "place", pattern, x: 9 * i, y: 0 }));
  const { owner_key: key } = await site.api.post("/sessions", { name: "garden", title, edits });
  return { site, board: `s/garden#key=${key}` };
}

test("a title, an author and a bookmark that hold markup show as text", async (t) => {
  const { site, board } = await gardenFor(t, MARKUP);
  const author = site.api.with({ "Lifed-Author": encodeURIComponent(MARKUP) });
  await author.post("/sessions/garden/edits", { op: "set", cells: [[0, 9]] });
  await site.api.put(`/sessions/garden/bookmarks/${encodeURIComponent(MARKUP)}`);
  await site.api.post("/sessions/garden/keys", { role: "viewer", name: MARKUP });

  const visitor = await site.watch(board);
  const { page } = visitor;
  assert.equal(await page.locator(".title-text").textContent(), MARKUP);
  await becomes(() => page.title(), `${MARKUP} · lifed`);
  const history = await visitor.open("history");
  await becomes(() => history.getByText(MARKUP).count(), 3);
  await (await visitor.open("share")).getByText(MARKUP).waitFor();
  assert.equal(await page.locator("b, img[src=x]").count(), 0);

  await page.goto(site.url);
  await page.getByRole("heading", { name: MARKUP }).waitFor();
  assert.equal(await page.locator("b, img[src=x]").count(), 0);
});

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds nothing serious in the ${colorScheme} theme`, async (t) => {
    const { site, board } = await gardenFor(t);
    const visitor = await site.watch(board, { colorScheme });
    await visitor.press(/^Glider/);
    await visitor.sees("c/4 diagonal");
    await visitor.assertAccessible();
    for (const [tab, loaded] of Object.entries(
      { library: ".tile", history: ".entry", lab: "form", rule: ".classes", share: ".icon-key" })) {
      await (await visitor.open(tab)).locator(loaded).first().waitFor();
      await visitor.assertAccessible(`#panel-${tab}`);
    }
    await visitor.press("Keys and help");
    await visitor.assertAccessible("dialog");

    await visitor.page.goto(site.url);
    await visitor.page.locator(".board-card").waitFor();
    await visitor.assertAccessible();
  });
}

const LANGUAGES = {
  "fr-CA": ["Bloc", "Clignotant", "Planeur"],
  "uk": ["Блималка", "Блок", "Планер"],
};

for (const [locale, names] of Object.entries(LANGUAGES)) {
  test(`in ${locale}, structures have their names and everything fits 360 pixels`, async (t) => {
    const { site, board } = await gardenFor(t, "A title that is much too long for a telephone");
    const viewport = { width: 360, height: 640 };
    const visitor = await site.watch(board, { ...PHONE, viewport, locale });
    await becomes(async () => (await visitor.names()).sort(), names);
    const controls = visitor.page.locator(".chrome :is(button, input, select, p)");
    const sticksOut = () => controls.evaluateAll((all) => all.flatMap((element) => {
      const { left, right } = element.getBoundingClientRect();
      return left < 0 || right > 360 ? [element.outerHTML] : [];
    }));
    assert.deepEqual(await sticksOut(), []);
    for (const tab of TABS) {
      await visitor.open(tab);
      assert.deepEqual(await sticksOut(), []);
    }
  });
}

test("with reduced motion, the page asks for three frames a second", async (t) => {
  const { site, board } = await gardenFor(t);
  const { page } = await site.visit("", { reducedMotion: "reduce" });
  const [socket] = await Promise.all([page.waitForEvent("websocket"), page.goto(site.url + board)]);
  assert.equal(new URL(socket.url()).searchParams.get("fps"), "3");
});

test("all of the page is under 150 KB as it is served", async (t) => {
  const { daemon } = await siteFor(t);
  const files = readdirSync(STATIC, { recursive: true })
    .filter((path) => statSync(new URL(path, STATIC)).isFile());
  const client = daemon.guest.with({ "Accept-Encoding": "gzip" });
  let bytes = 0;
  for (const path of files) {
    const reply = await client.request("GET", `static/${path}`);
    assert.equal(reply.status, 200, path);
    assert.ok(reply.headers.etag, path);
    bytes += reply.bytes.length;
  }
  t.diagnostic(`${files.length} files, ${bytes} bytes`);
  assert.ok(bytes < 150_000);
});

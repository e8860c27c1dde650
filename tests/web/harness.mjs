// Opens the inspector in Chromium, for the tests. $WITS is the command, and $CHROMIUM the browser
// if it is not on PATH. scripts/test runs all test files in one process, so they share one browser.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const wits = process.env.WITS ?? join(root, "build/default/wits");
export const scratch = mkdtempSync(join(tmpdir(), "wits-web-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

const FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

function findChromium() {
  const places = (process.env.PATH ?? "").split(delimiter);
  const paths = ["chromium", "chromium-browser"].flatMap((name) =>
    places.map((p) => join(p, name)),
  );
  return process.env.CHROMIUM ?? paths.find(existsSync) ?? assert.fail("no chromium on PATH");
}

let browser;
let files = 0;
const views = new Map();

/** Writes a script, and returns its path. */
export function script(source, name = `scene${++files}.lua`) {
  writeFileSync(join(scratch, name), source);
  return join(scratch, name);
}

/** The address of the page that `wits view FILE ...` writes. The same words give the same page. */
export function view(file, ...words) {
  const key = JSON.stringify([file, words]);
  if (!views.has(key)) {
    const out = join(scratch, `page${++files}.html`);
    execFileSync(wits, ["view", file, "--out", out, ...words], { cwd: root, stdio: "pipe" });
    views.set(key, pathToFileURL(out).href);
  }
  return views.get(key);
}

/**
 * A page that is ready. Its `problems` are uncaught errors and errors on its console, and its
 * `requests` the addresses that it has asked for.
 */
export async function open(
  address,
  { theme = "light", width = 1280, height = 720, scale = 1 } = {},
) {
  browser ??= chromium.launch({ executablePath: findChromium(), args: FLAGS });
  const options = { colorScheme: theme, viewport: { width, height }, deviceScaleFactor: scale };
  const page = Object.assign(await (await browser).newPage(options), {
    problems: [],
    requests: [],
  });
  page.on("pageerror", (error) => page.problems.push(error.stack ?? String(error)));
  page.on("console", (line) => line.type() === "error" && page.problems.push(line.text()));
  page.on("request", (request) => page.requests.push(request.url()));
  await page.goto(address);
  await page.waitForFunction(
    () => !/^Opening/.test(document.getElementById("notice")?.textContent),
  );
  assert.deepEqual(page.problems, []);
  await settle(page);
  return page;
}

/** Runs `body` on a page, which must have had no problem by the end. */
export async function withPage(address, body, options) {
  const page = await open(address, options);
  try {
    await body(page);
    assert.deepEqual(page.problems, []);
  } finally {
    await page.close();
  }
}

/** Waits until what has changed is drawn. */
export function settle(page) {
  return page.evaluate(
    () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
  );
}

/** Goes to a tick, to an agent (its id or its name), and to a panel's tab; each is optional. */
export async function go(page, place) {
  await page.evaluate(async ({ tick, agent, panel }) => {
    const { chooseAgent, seek, state } = await import("wits:/app/state.js");
    const { showPanel } = await import("wits:/app/panes.js");
    if (tick !== undefined) seek(tick);
    if (agent !== undefined)
      await chooseAgent(state.film.agents.find((a) => a.id === agent || a.name === agent).id);
    if (panel) showPanel(panel);
  }, place);
  await settle(page);
}

export async function screenshot(page, path) {
  await settle(page);
  await page.screenshot({ path });
}

/** Closes the browser. A test file passes this to `after`, at its top level. */
export async function finish() {
  const running = browser;
  browser = undefined;
  await (await running)?.close();
}

// Opens a page of inspector.lua in Chromium, and scrubs through it: node inspector.mjs PAGE
// Each step is timed by the clock, and by the processor time of the page's own thread.

import { pathToFileURL } from "node:url";
import { finish, go, open } from "../web/harness.mjs";

const SEEKS = 30;

const page = await open(pathToFileURL(process.argv[2]).href);
const session = await page.context().newCDPSession(page);
await session.send("Performance.enable");

let before = { clock: performance.now(), thread: 0 };
async function report(what, count = 1) {
  const { metrics } = await session.send("Performance.getMetrics");
  const metric = (name) => metrics.find((each) => each.name === name).value;
  const now = { clock: performance.now(), thread: metric("ThreadTime") * 1000 };
  const [clock, thread] = ["clock", "thread"].map((by) => (now[by] - before[by]) / count);
  const heap = (metric("JSHeapUsedSize") / 1e6).toFixed(0);
  console.log(`${what}: ${clock.toFixed(0)} ms, ${thread.toFixed(0)} ms of work; heap ${heap} MB`);
  before = now;
}

await page.reload();
await page.waitForFunction(() => !/^Opening/.test(document.getElementById("notice")?.textContent));
await go(page, {});
await report("opening");
const { last, agent } = await page.evaluate(async () => {
  const { film } = (await import("wits:/app/state.js")).state;
  return { last: film.last, agent: film.agents.findLast((each) => each.brain === "dwarf").id };
});
await go(page, { agent });
await report("choosing a dwarf");
for (let i = 1; i <= SEEKS; i++) await go(page, { tick: Math.floor(((i * 0.618) % 1) * last) });
await report("a jump to any tick", SEEKS);
for (let i = 1; i <= SEEKS; i++) await go(page, { tick: Math.floor(last / 2) + i });
await report("a step", SEEKS);
await finish();

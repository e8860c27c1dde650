// Keeps the tick and the agent in the address, as #tick=12&agent=3, so that a place can be shared.

import { chooseAgent, seek, state, subscribe } from "./state.js";

async function read() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const [tick, agent] = ["tick", "agent"].map((name) => Number(fields.get(name) || NaN));
  seek(tick);
  if (state.film.agent(agent)) await chooseAgent(agent);
}

function write() {
  const fields = new URLSearchParams(location.hash.slice(1));
  if (state.film.live) fields.delete("tick");
  else fields.set("tick", String(state.tick));
  if (state.agent) fields.set("agent", String(state.agent.id));
  else fields.delete("agent");
  history.replaceState(null, "", `#${fields}`);
}

export async function followAddress() {
  let timer = 0;
  await read();
  addEventListener("hashchange", () => {
    clearTimeout(timer);
    read();
  });
  // Browsers limit how often the address may change.
  subscribe((_, changed) => {
    if (!changed.has("tick") && !changed.has("agent")) return;
    clearTimeout(timer);
    timer = setTimeout(write, 200);
  });
}

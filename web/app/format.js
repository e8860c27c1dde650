// Numbers, times, agents and values in words.

import { state } from "./state.js";

/** @import { Act, Agent, Flap, Value } from "../film/types.js" */

/** At most four figures, but all of those before the point. @param {number} number */
export function formatNumber(number) {
  if (!Number.isFinite(number)) return Number.isNaN(number) ? "nan" : number > 0 ? "inf" : "-inf";
  return String(Math.abs(number) >= 1000 ? Math.round(number * 10) / 10 : +number.toPrecision(4));
}

/** "1:05.20". @param {number} seconds */
export function formatTime(seconds) {
  const hundredths = Math.round(seconds * 100);
  const rest = ((hundredths % 6000) / 100).toFixed(2).padStart(5, "0");
  return `${Math.floor(hundredths / 6000)}:${rest}`;
}

/** "1 error", "2,000 errors". @param {number} count @param {string} noun */
export function plural(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** Its name, or its brain's and its number. @param {Agent | number} which */
export function agentName(which) {
  const agent = typeof which === "number" ? state.film.agent(which) : which;
  return agent ? agent.name || `${agent.brain} ${agent.id}` : `agent ${which}`;
}

/** As Lua would write it. @param {Value | undefined} value @returns {string} */
export function formatValue(value) {
  if (value === null || value === undefined) return "nil";
  if (typeof value === "number") return formatNumber(value);
  if (typeof value !== "object") return JSON.stringify(value);
  if ("agent" in value) return agentName(value.agent);
  if ("other" in value) return value.other;
  if ("path" in value) return `a path of ${plural(value.path.length, "step")}`;
  if ("vec" in value)
    return `(${(value.vec[2] ? value.vec : value.vec.slice(0, 2)).map(formatNumber).join(", ")})`;
  const entries = value.table.map(([key, entry], index) => {
    if (key === index + 1) return formatValue(entry);
    const plain = typeof key === "string" && /^[a-z_]\w*$/i.test(key);
    return `${plain ? key : `[${formatValue(key)}]`} = ${formatValue(entry)}`;
  });
  return `{${[...entries, ...(value.cut ? ["…"] : [])].join(", ")}}`;
}

/** A nameless act, such as a guard, is known by the one act in it. @param {Act} act @returns {Act} */
export function tellingAct(act) {
  const inner = act.children.filter(({ name, kind }) => name || kind !== "check");
  return act.name === null && inner.length === 1 ? tellingAct(inner[0]) : act;
}

/** @param {Flap} flap */
export function formatFlap({ acts, count, start, end }) {
  const labels = acts.map((act) => tellingAct(act).label);
  const [a, b] = labels[0] === labels[1] ? acts.map(({ path }) => path) : labels;
  return `Flaps between ${a} and ${b}: ${plural(count, "turn")} from tick ${start} to ${end}`;
}

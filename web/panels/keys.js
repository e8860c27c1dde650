// The keys of the chosen agent, of its squad and of the world, each with a thumbnail of its history.

import { empty, h, setText } from "../app/dom.js";
import { formatValue } from "../app/format.js";
import { virtualList } from "../app/list.js";
import { showPanel } from "../app/panes.js";
import { chooseAgent, selectKey, state } from "../app/state.js";
import { ownerOf } from "./keys/owners.js";
import { sparkline } from "./keys/sparkline.js";

/** @import { Value } from "../film/types.js" */
/** @import { Owner } from "./keys/owners.js" */

const STALE_SHARE = 0.01; // of a growing film, after which the thumbnails are drawn again

/** The ages of keys come after the keys. @param {string} a @param {string} b */
function byName(a, b) {
  return Number(a.startsWith("age(")) - Number(b.startsWith("age(")) || (a < b ? -1 : 1);
}

/** @param {Value} value @param {boolean} fresh */
function valueCell(value, fresh) {
  const text = formatValue(value);
  const id = value && typeof value === "object" && "agent" in value ? value.agent : null;
  const link =
    id !== null &&
    state.film.agent(id) &&
    h("button.link", { tabindex: -1, onclick: () => chooseAgent(id) }, text);
  const attributes = {
    title: typeof value === "number" ? value : text,
    class: fresh ? "fresh" : value === null ? "muted" : null,
  };
  return h("span.clip.mono.key-value", attributes, link || text);
}

/** The first and last ticks of the thumbnails: an agent's have its life alone. @param {string} kind */
function spanOf(kind) {
  const { film, agent } = state;
  if (kind !== "agent" || !agent) return [film.first, film.last];
  return [Math.max(film.first, agent.born), agent.gone ?? film.last];
}

/**
 * @param {import("../app/state.js").Key["owner"]} kind
 * @param {string} id
 * @param {string} title
 * @param {number} order
 * @returns {import("../app/panes.js").Panel}
 */
function keysPanel(kind, id, title, order) {
  /** @type {Map<string, SVGElement>} */
  const thumbnails = new Map();
  /** @type {Owner | null} */
  let owner = null;
  /** @type {Record<string, Value>[]} */
  let [now, before] = [{}, {}];
  let drawnTo = 0;
  const none = empty("No keys at this tick.");
  const marker = h("div.keys-marker");
  const subject = h("span.clip.muted");

  /** @param {string} name */
  function row(name) {
    const [first, last] = spanOf(kind);
    if (!thumbnails.has(name))
      thumbnails.set(name, sparkline(owner?.keyHistory(name) ?? [], first, last));
    return [
      h("span.clip.key-name", { title: name }, name),
      valueCell(now[name], JSON.stringify(now[name]) !== JSON.stringify(before[name])),
      thumbnails.get(name)?.cloneNode(true),
    ];
  }

  const list = virtualList({
    label: title,
    row,
    choose(name) {
      selectKey({ owner: kind, name });
      showPanel("history");
    },
  });

  return {
    id,
    title,
    place: "keys",
    order,
    applies: ({ tick }) =>
      kind === "agent" || Object.keys(ownerOf(kind)?.keys(tick) ?? {}).length > 0,

    mount(element, _, tools) {
      tools.append(subject);
      element.append(none, list.element, marker);
    },

    update({ film, tick, key }) {
      const [first, last] = spanOf(kind);
      const span = last - first;
      if (owner !== ownerOf(kind) || Math.abs(last - drawnTo) > span * STALE_SHARE) {
        [owner, drawnTo] = [ownerOf(kind), last];
        thumbnails.clear();
      }
      [now, before] = [tick, Math.max(film.first, tick - 1)].map((t) => owner?.keys(t) ?? {});
      const names = Object.keys(now).sort(byName);
      setText(subject, owner?.name ?? "");
      none.hidden = names.length > 0;
      list.element.hidden = !none.hidden;
      marker.hidden = !none.hidden;
      marker.style.setProperty("--now", String((tick - first) / (span || 1)));
      marker.style.height = `calc(${names.length} * var(--row))`;
      list.set(names, key?.owner === kind ? names.indexOf(key.name) : -1);
    },
  };
}

export default [
  keysPanel("agent", "keys", "Keys", 1),
  keysPanel("squad", "squad-keys", "Squad", 2),
  keysPanel("world", "world-keys", "World", 3),
];

// Reads a profile: a trace in Chrome's format, as src/inspect/profile_trace.c writes it. Times are
// in nanoseconds.

/**
 * @typedef {object} Part
 * @property {string} kind
 * @property {string} name
 * @property {string} [where]
 * @property {string} [brain]
 * @property {string} [path]
 */

/** @typedef {{part: number, parent?: number, calls: number, own: number}} Branch */

/**
 * Ticks in a row. `time` is that of the slowest, and `own` has the sum for each of KINDS.
 * @typedef {{first: number, last: number, slowest: number, time: number, own: number[]}} Bar
 */

/**
 * @typedef {object} Trace
 * @property {{ph: string, ts: number, dur: number, args: Record<string, any>}[]} traceEvents
 * @property {{ticks: number, time: number, detailed: number, unplaced: number, parts: Part[],
 *   branches: Branch[], bars: Bar[]}} wits
 */

/**
 * A line of the table or of the tree.
 * @typedef {object} Row
 * @property {number} id the number of its part, or in the tree of its branch
 * @property {Part} part
 * @property {number} calls
 * @property {number} own
 * @property {number} total
 * @property {number} depth
 * @property {Row[]} children the slowest first
 */

/** @typedef {{calls: number, own: number}} Tally */

export const KINDS = ["engine", "scene", "service", "brain", "act", "function"];

/** @param {number} nanoseconds */
export function formatDuration(nanoseconds) {
  const step = [999.5, 999.5e3, 999.5e6, Infinity].findIndex((limit) => nanoseconds < limit);
  const number = nanoseconds / 1000 ** step;
  const digits = !step || number >= 99.95 ? 0 : number >= 9.995 ? 1 : 2;
  return `${number.toFixed(digits)} ${["ns", "µs", "ms", "s"][step]}`;
}

/**
 * The ticks whose spans were kept, each with a tally for its branches.
 * @param {Trace} trace
 */
export function detailedTicks({ traceEvents, wits }) {
  /** @type {Map<number, {shortest: number, tallies: Tally[]}>} */
  const ticks = new Map();
  /** @type {Tally[]} */
  let tallies = [];
  /** @type {{branch: number, end: number}[]} */
  const open = [];
  for (const { ph, ts, dur, args } of traceEvents) {
    if (ph !== "X" || args.branch === undefined) continue;
    const [start, time] = [Math.round(ts * 1000), Math.round(dur * 1000)];
    if (args.tick !== undefined)
      ticks.set(args.tick, { shortest: args.shortest_ns, tallies: (tallies = []) });
    while (open.length && (args.tick !== undefined || open[open.length - 1].end <= start))
      open.pop();
    if (open.length) tallies[open[open.length - 1].branch].own -= time;
    const tally = (tallies[args.branch] ??= { calls: 0, own: 0 });
    tally.calls += args.calls ?? 1;
    tally.own += time;
    open.push({ branch: args.branch, end: start + time });
    for (let at = wits.branches[args.branch].parent; at !== undefined && !tallies[at];) {
      tallies[at] = { calls: 0, own: 0 };
      at = wits.branches[at].parent;
    }
  }
  return ticks;
}

/**
 * The root of the tree. A branch comes after its parent, and one with no tally is left out.
 * @param {Trace} trace
 * @param {Tally[]} tallies by branch
 */
export function callTree({ wits: { parts, branches } }, tallies) {
  /** @type {Row[]} */
  const rows = [];
  tallies.forEach(({ calls, own }, id) => {
    const { part, parent } = branches[id];
    const depth = parent === undefined ? 0 : rows[parent].depth + 1;
    rows[id] = { id, part: parts[part], calls, own, total: own, depth, children: [] };
    if (parent !== undefined) rows[parent].children.push(rows[id]);
  });
  for (const row of rows.filter(Boolean).reverse()) {
    row.children.sort((a, b) => b.total - a.total);
    for (const child of row.children) row.total += child.total;
  }
  return rows[0];
}

/**
 * A row for each part, with the most own time first. A part inside itself adds to its total once.
 * @param {Trace} trace
 * @param {Row} root
 */
export function partRows({ wits: { branches } }, root) {
  /** @type {Map<Part, Row>} */
  const rows = new Map();
  /** @type {Set<Part>} */
  const around = new Set();
  /** @type {(Row | Part)[]} a part stands for the end of its outermost row */
  const rest = [root];
  for (let next; (next = rest.pop());) {
    if (!("part" in next)) {
      around.delete(next);
      continue;
    }
    const { part } = next;
    const id = branches[next.id].part;
    const row = rows.get(part) ?? { id, part, calls: 0, own: 0, total: 0, depth: 0, children: [] };
    rows.set(part, row);
    row.calls += next.calls;
    row.own += next.own;
    if (!around.has(part)) {
      row.total += next.total;
      around.add(part);
      rest.push(part);
    }
    for (const child of next.children) rest.push(child);
  }
  return [...rows.values()].sort((a, b) => b.own - a.own);
}

// Lists and tables of any length: only the rows in sight are elements. Arrow keys move the choice.

import { fill, h, refill } from "./dom.js";

/** @import { Child } from "./dom.js" */

let lists = 0;

/**
 * @template T
 * @param {object} options
 * @param {string} options.label for screen readers
 * @param {(item: T, index: number) => Child[]} options.row
 * @param {(item: T, index: number) => void} [options.choose] on a click or an arrow key
 * @param {(item: T) => string} [options.stamp] a row is not made again while this is the same
 * @param {number} [options.height] of a row
 */
export function virtualList({ label, row, choose, stamp, height = 22 }) {
  const id = `list-${lists++}`;
  const extent = h("div", { role: "presentation" });
  const element = h("div.list", { role: "listbox", tabindex: 0, "aria-label": label }, extent);
  /** @type {readonly T[]} */
  let items = [];
  let chosen = -1;
  let [top, room] = [0, 0]; // kept here, as asking the element would lay the page out
  /** @type {HTMLElement[]} */
  const rows = [];
  /** @type {(string | undefined)[]} */
  const stamps = [];

  function draw() {
    const first = Math.max(0, Math.min(Math.floor(top / height), items.length - 1));
    const count = Math.min(items.length - first, Math.ceil(room / height) + 1);
    while (rows.length > count) rows.pop()?.remove();
    stamps.length = rows.length;
    while (rows.length < count)
      rows.push(extent.appendChild(h("div.list-row", { role: "option" })));
    rows.forEach((line, offset) => {
      const index = first + offset;
      const attributes = {
        id: `${id}-${index}`,
        style: `top:${index * height}px;height:${height}px`,
        "aria-selected": String(index === chosen),
        "aria-posinset": String(index + 1),
        "aria-setsize": String(items.length),
      };
      for (const [name, value] of Object.entries(attributes))
        if (line.getAttribute(name) !== value) line.setAttribute(name, value);
      const now = stamp?.(items[index]);
      if (now === undefined || now !== stamps[offset]) refill(line, row(items[index], index));
      stamps[offset] = now;
    });
    if (chosen >= first && chosen < first + count)
      element.setAttribute("aria-activedescendant", `${id}-${chosen}`);
    else element.removeAttribute("aria-activedescendant");
  }

  function reveal() {
    if (chosen < 0 || !room) return;
    const wanted = Math.min(Math.max(top, (chosen + 1) * height - room), chosen * height);
    if (wanted !== top) element.scrollTop = top = wanted;
  }

  /** @param {number} index */
  function pick(index) {
    if (!items.length) return;
    chosen = Math.max(0, Math.min(index, items.length - 1));
    reveal();
    choose?.(items[chosen], chosen);
    draw();
  }

  // Not on a click: while the film plays, a row's children do not last from press to release.
  element.addEventListener("pointerdown", ({ target, button }) => {
    const line = /** @type {Element} */ (target).closest(".list-row");
    if (!line || button || /** @type {Element} */ (target).closest("button")) return;
    pick(Number(line.ariaPosInSet) - 1);
  });
  element.addEventListener("keydown", (event) => {
    if (event.target !== element) return;
    const page = Math.floor(room / height);
    /** @type {Record<string, number>} */
    const moves = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, Enter: 0 };
    Object.assign(moves, { Home: -Infinity, End: Infinity });
    if (!(event.key in moves)) return;
    event.preventDefault();
    pick(chosen + moves[event.key]);
  });
  element.addEventListener("scroll", () => {
    top = element.scrollTop;
    draw();
  });
  new ResizeObserver(() => {
    const appeared = !room;
    [top, room] = [element.scrollTop, element.clientHeight];
    if (appeared) reveal();
    draw();
  }).observe(element);

  return {
    element,
    /**
     * Shows these items, drawing the rows afresh. A choice that has moved is scrolled into sight.
     * @param {readonly T[]} next
     * @param {number} [index] of the chosen one, or -1
     */
    set(next, index = chosen) {
      const moved = index !== chosen;
      [items, chosen] = [next, index];
      extent.style.height = `${items.length * height}px`;
      if (moved) reveal();
      draw();
    },
  };
}

/**
 * @template T
 * @typedef {object} Column
 * @property {string} title
 * @property {(item: T) => Child | Child[]} cell
 * @property {string} [width] a grid track, such as "60px" or "2fr"
 * @property {boolean} [number] set right, and sorted from the greatest
 * @property {(item: T) => number | string} [sort] makes the title a button
 */

/**
 * @template T
 * @param {{label: string, columns: Column<T>[], choose?: (item: T) => void}} options
 */
export function virtualTable({ label, columns, choose }) {
  /** @type {readonly T[]} */
  let items = [];
  /** @type {T | undefined} */
  let chosen;
  /** @type {Column<T> | undefined} */
  let sorted;
  let sign = 1;
  const kind = (/** @type {Column<T>} */ column) => (column.number ? ".clip.number" : ".clip");
  const list = virtualList({
    label,
    row: (/** @type {T} */ item) => columns.map((c) => h(`span${kind(c)}`, null, c.cell(item))),
    choose: (item) => {
      chosen = item;
      choose?.(item);
    },
  });

  function show() {
    const key = sorted?.sort;
    const order = (/** @type {T} */ a, /** @type {T} */ b) =>
      key ? sign * (Number(key(a) > key(b)) - Number(key(a) < key(b))) : 0;
    const shown = key ? [...items].sort(order) : items;
    list.set(shown, chosen === undefined ? -1 : shown.indexOf(chosen));
  }

  const titles = columns.map((column) => {
    if (!column.sort) return h(`span${kind(column)}`, null, column.title);
    const onclick = () => {
      sign = sorted === column ? -sign : column.number ? -1 : 1;
      sorted = column;
      const arrow = sign < 0 ? " ↓" : " ↑";
      columns.forEach((c, i) => fill(titles[i], c.title, c === column && arrow));
      show();
    };
    return h(`button${kind(column)}`, { onclick, title: "Sort" }, column.title);
  });
  const widths = columns.map((column) => column.width ?? "1fr");
  // With less room than this it scrolls sideways, so that no column is squeezed to nothing.
  const least = widths.map((width) => `${width.replace("fr", " * 36px")} + var(--gap)`).join(" + ");
  const style = {
    "--columns": widths.map((width) => `minmax(0,${width})`).join(" "),
    "--least": `calc(${least})`,
  };

  return {
    element: h("div.table", { style }, h("div.table-head", null, titles), list.element),
    /** @param {readonly T[]} next @param {T} [choice] by default, the last that was chosen */
    set(next, choice = chosen) {
      [items, chosen] = [next, choice];
      show();
    },
  };
}

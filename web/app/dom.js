// Makes elements. A string always becomes a text node, so nothing from a film is read as markup.

/** @typedef {Node | string | number | null | undefined | false} Child */
/** @typedef {Record<string, any>} Attributes */

/**
 * @template {HTMLElement | SVGElement} T
 * @param {T} element
 * @param {string[]} classes
 * @param {Attributes | null | undefined} attributes
 * @param {(Child | Child[])[]} children
 */
function dress(element, classes, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (value === undefined || value === null) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style")
      for (const property in value) element.style.setProperty(property, value[property]);
    else if (typeof value !== "boolean" || name.startsWith("aria-"))
      element.setAttribute(name, String(value));
    else element.toggleAttribute(name, value);
  }
  if (classes.length) element.classList.add(...classes);
  return fill(element, ...children);
}

/**
 * An element: `h("button.quiet", { title, onclick, style: { width: "2px" } }, "Text", child)`.
 * @param {string} tag a name, then any classes after dots
 * @param {Attributes | null} [attributes]
 * @param {...(Child | Child[])} children
 * @returns {HTMLElement}
 */
export function h(tag, attributes, ...children) {
  const [name, ...classes] = tag.split(".");
  return dress(document.createElement(name), classes, attributes, children);
}

/**
 * The same for SVG.
 * @param {string} tag
 * @param {Attributes | null} [attributes]
 * @param {...(Child | Child[])} children
 * @returns {SVGElement}
 */
export function svg(tag, attributes, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  return dress(element, classes, attributes, children);
}

/**
 * Replaces an element's children.
 * @template {Element} T
 * @param {T} element
 * @param {...(Child | Child[])} children
 */
export function fill(element, ...children) {
  const fragment = document.createDocumentFragment();
  for (const child of children.flat()) {
    if (child === null || child === undefined || child === false) continue;
    fragment.append(typeof child === "number" ? String(child) : child);
  }
  element.replaceChildren(fragment);
  return element;
}

/**
 * As `fill`, but keeps each child that would look the same, which spares laying it out again.
 * A button is never kept, as it may do something else now.
 * @param {Element} element
 * @param {Child[]} children made for this call
 */
export function refill(element, children) {
  const next = children.filter((child) => child !== null && child !== undefined && child !== false);
  const old = [...element.childNodes];
  if (old.length !== next.length) {
    fill(element, next);
    return;
  }
  next.forEach((child, index) => {
    const node = child instanceof Node ? child : new Text(String(child));
    const acts = node instanceof Element && node.matches("button, :has(button)");
    if (acts || !node.isEqualNode(old[index])) old[index].replaceWith(node);
  });
}

/** Sets text only if it differs, which keeps a selection. @param {Node} node @param {string} text */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** Strokes on a 16 by 16 grid. */
const ICONS = {
  play: "M5 3.2v9.6L12.5 8z",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  first: "M4 3.5v9M12 4 7 8l5 4z",
  last: "M12 3.5v9M4 4l5 4-5 4z",
  left: "M10 3.5 5.5 8l4.5 4.5",
  right: "M6 3.5 10.5 8 6 12.5",
  down: "M3.5 6 8 10.5 12.5 6",
  plus: "M8 3.5v9M3.5 8h9",
  minus: "M3.5 8h9",
  fit: "M2.5 4v8M13.5 4v8M5 8h6M6.5 6 4.5 8l2 2M9.5 6l2 2-2 2",
  grow: "M9.5 3H13v3.5M6.5 13H3V9.5M13 3 9.5 6.5M3 13l3.5-3.5",
  close: "m4 4 8 8M12 4l-8 8",
  check: "m3.5 8.5 3 3 6-7",
  target: "M8 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8M8 1.5v4M8 10.5v4M1.5 8h4M10.5 8h4",
  download: "M8 2.5V10M5 7.5l3 3 3-3M3 13.5h10",
  theme: "M8 2.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11v11M8 5h4.5M8 8h5.5M8 11h4.5",
  help: "M5.5 6a2.5 2.5 0 1 1 3.7 2.2C8.4 8.6 8 9 8 10M8 12.6v.1",
  error: "M8 2.5 14 13H2zM8 6.5v3M8 11.3v.1",
  flap: "M3 5.5h10L10.5 3M13 10.5H3L5.5 13",
  stop: "M8 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8",
  logo: "M3 5l2.5 6.5L8 6l2.5 5.5L13 5",
};

/** @typedef {keyof typeof ICONS} IconName */

/** @param {IconName} name */
export function icon(name) {
  const attributes = { viewBox: "0 0 16 16", "aria-hidden": true };
  return svg(`svg.icon.icon-${name}`, attributes, svg("path", { d: ICONS[name] }));
}

/** @param {IconName} name @param {string} label @param {(event: MouseEvent) => void} onclick */
export function iconButton(name, label, onclick) {
  return h("button.quiet.square", { title: label, "aria-label": label, onclick }, icon(name));
}

/** What a panel shows when it has nothing to show. @param {...Child} words */
export function empty(...words) {
  return h("p.empty", null, words);
}

// A canvas that fills its place at the screen's resolution, and the tooltip that canvases share.

import { h } from "./dom.js";
import { FONT } from "./theme.js";

/**
 * `paint` draws in CSS pixels on a cleared canvas. It is called by `draw` and on a change of size.
 * @param {(pen: CanvasRenderingContext2D, width: number, height: number) => void} paint
 * @param {Record<string, any>} [attributes] of the canvas
 */
export function canvasView(paint, attributes) {
  const canvas = /** @type {HTMLCanvasElement} */ (h("canvas", attributes));
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const view = { element: h("div.canvas", null, canvas), canvas, width: 0, height: 0, draw };

  function draw() {
    if (!view.width || !view.height) return;
    const [width, height] = [view.width, view.height].map((n) => Math.round(n * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, view.width, view.height);
    pen.font = FONT;
    pen.textBaseline = "middle";
    paint(pen, view.width, view.height);
  }

  new ResizeObserver(([{ contentRect }]) => {
    [view.width, view.height] = [contentRect.width, contentRect.height];
    draw();
  }).observe(view.element);
  canvas.addEventListener("pointerleave", () => tooltip(null));
  return view;
}

const tip = h("div.tooltip", { role: "tooltip", hidden: true });

/** Shows text beside the pointer, or with no text hides it. @param {string | null | undefined} text @param {MouseEvent} [at] */
export function tooltip(text, at) {
  tip.hidden = !text;
  if (!text || !at) return;
  tip.textContent = text;
  tip.style.left = tip.style.top = "0";
  document.body.append(tip);
  const below = at.clientY + 16 + tip.offsetHeight < innerHeight;
  tip.style.left = `${Math.min(at.clientX + 12, innerWidth - tip.offsetWidth - 4)}px`;
  tip.style.top = `${below ? at.clientY + 16 : at.clientY - tip.offsetHeight - 8}px`;
}

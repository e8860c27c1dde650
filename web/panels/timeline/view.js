// A ruler over rows that scroll, with the tick's marker: scrubbing, zooming and panning.

import { canvasView, tooltip } from "../../app/canvas.js";
import { h, iconButton, setText } from "../../app/dom.js";
import { countWhile } from "../../app/sorted.js";
import { state } from "../../app/state.js";
import { colour } from "../../app/theme.js";
import { stopAt } from "../../app/transport.js";
import { jumpButtons } from "./jumps.js";
import { gridTicks, paintErrors, paintRuler, ROW, RULER } from "./paint.js";
import { fit, pan, range, revealTick, zoom } from "./range.js";

/** @import { Scale } from "./paint.js" */
/** @import { ScriptError } from "../../film/types.js" */

/**
 * @typedef {object} Rows
 * @property {string} label
 * @property {number} gutter the width of the rows' titles
 * @property {() => number} count
 * @property {() => ScriptError[]} errors to mark on the ruler
 * @property {(scale: Scale, row: number, y: number) => void} paint
 * @property {(scale: Scale, row: number, y: number) => void} [paintTitle]
 * @property {(scale: Scale, row: number, x: number) => string | undefined} describe
 * @property {(scale: Scale, row: number, x: number) => void} press
 */

const MARGIN = 12; // on the right, for the scroll bar

/** @param {Rows} rows */
export function timelineView(rows) {
  const extent = h("div");
  const surface = h(
    "div.timeline-surface",
    { tabindex: 0, role: "group", "aria-label": rows.label },
    extent,
  );
  const flag = h("span");
  const marker = h("div.timeline-marker", { "aria-hidden": true }, flag);
  const view = canvasView(paint, { "aria-hidden": true });
  const jumps = jumpButtons();
  let scrolled = 0;
  let painted = "";

  /** @returns {Scale} */
  function scale() {
    const { from, span } = range();
    const [left, right] = [rows.gutter, view.width - MARGIN];
    const step = Math.max(1, right - left) / span;
    const pen = /** @type {CanvasRenderingContext2D} */ (view.canvas.getContext("2d"));
    return {
      pen,
      left,
      right,
      x: (tick) => left + (tick - from) * step,
      tick: (x) => from + (x - left) / step,
    };
  }

  /** @param {CanvasRenderingContext2D} pen @param {number} _ @param {number} height */
  function paint(pen, _, height) {
    const now = scale();
    const last = Math.min(rows.count(), Math.ceil((scrolled + height - RULER) / ROW));
    const eachRow = (/** @type {Rows["paintTitle"]} */ draw) => {
      for (let row = Math.floor(scrolled / ROW); row < last; row++)
        draw?.(now, row, RULER + 2 + row * ROW - scrolled);
    };
    eachRow(rows.paintTitle);
    pen.save();
    pen.beginPath();
    pen.rect(now.left, 0, now.right - now.left, height);
    pen.clip();
    pen.fillStyle = colour("line");
    for (const tick of gridTicks(now)) pen.fillRect(Math.round(now.x(tick)), RULER, 1, height);
    eachRow(rows.paint);
    pen.restore();
    paintRuler(now);
    paintErrors(now, rows.errors(), RULER - 1);
    placeMarker();
  }

  function placeMarker() {
    const { x, left, right } = scale();
    const [from, to] = [Math.max(left, x(state.tick)), Math.min(right, x(state.tick + 1))];
    marker.hidden = to < from;
    marker.style.cssText = `transform:translateX(${Math.round(from)}px);width:${to - from}px`;
    marker.classList.toggle("flipped", from > right - 50);
    setText(flag, String(state.tick));
  }

  /** @param {MouseEvent} event */
  function place(event) {
    const box = surface.getBoundingClientRect();
    const [x, y] = [event.clientX - box.left, event.clientY - box.top];
    return { x, row: y < RULER ? -1 : Math.floor((y - RULER - 2 + scrolled) / ROW) };
  }

  /** @param {PointerEvent} event */
  function hover(event) {
    const [{ x, row }, now, errors] = [place(event), scale(), rows.errors()];
    const error = errors[countWhile(errors, ({ tick }) => now.x(tick) < x - 5)];
    if (row >= 0) tooltip(rows.describe(now, row, x), event);
    else
      tooltip(
        error && now.x(error.tick) <= x + 5 ? `Tick ${error.tick}: ${error.message}` : null,
        event,
      );
  }

  surface.onpointermove = hover;
  surface.addEventListener("pointerleave", () => tooltip(null));
  surface.addEventListener("lostpointercapture", () => (surface.onpointermove = hover));
  surface.addEventListener("pointerdown", (down) => {
    let { x, row } = place(down);
    if (x > surface.clientWidth || down.button > 1) return;
    const panning = down.shiftKey || down.button === 1;
    if (!panning && row >= 0) rows.press(scale(), row, x);
    if (x < rows.gutter) return;
    const drag = (/** @type {PointerEvent} */ event) => {
      const [{ tick, left, right }, to] = [scale(), place(event).x];
      if (panning) pan(tick(x) - tick(to));
      else stopAt(Math.floor(tick(Math.max(left, Math.min(to, right - 0.01)))));
      x = to;
    };
    tooltip(null);
    surface.setPointerCapture(down.pointerId);
    surface.onpointermove = drag;
    drag(down);
  });
  surface.addEventListener(
    "wheel",
    (event) => {
      const [{ x, row }, { tick }] = [place(event), scale()];
      const sideways = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
      const scrolls = surface.scrollHeight > surface.clientHeight && row >= 0;
      if (sideways) pan(tick(event.deltaX || event.deltaY) - tick(0));
      else if (event.ctrlKey || event.metaKey || !scrolls)
        zoom(2 ** (-event.deltaY / 240), tick(x));
      else return;
      event.preventDefault();
    },
    { passive: false },
  );
  surface.addEventListener("scroll", () => {
    scrolled = surface.scrollTop;
    view.draw();
  });
  view.element.classList.add("timeline");
  view.element.append(marker, surface);

  return {
    element: view.element,
    surface,
    draw: view.draw,
    tools: [
      ...jumps.elements,
      iconButton("minus", "Zoom out (-)", () => zoom(0.5)),
      iconButton("plus", "Zoom in (+)", () => zoom(2)),
      iconButton("fit", "Show the whole film (0)", fit),
    ],

    /** @param {number} row */
    reveal(row) {
      const room = surface.clientHeight - RULER - 4;
      if (row >= 0)
        surface.scrollTop = Math.min(Math.max(scrolled, (row + 1) * ROW - room), row * ROW);
    },

    /** A new tick alone only moves the marker. @param {import("../../app/state.js").Changes} changed */
    update(changed) {
      if (changed.has("tick")) revealTick();
      jumps.update();
      extent.style.height = `${RULER + 4 + rows.count() * ROW}px`;
      const shown = JSON.stringify(range());
      if (shown === painted && changed.size === 1 && changed.has("tick")) placeMarker();
      else view.draw();
      painted = shown;
    },
  };
}

// The picture that both coherence steppers draw: caches above, and a line's home below.

import { drawing, svg, text } from "../shared/dom.js";

export const STATES = {
  M: ["Modified", "orange"],
  O: ["Owned", "gold"],
  E: ["Exclusive", "green"],
  S: ["Shared", "blue"],
  F: ["Forward", "purple"],
  I: ["Invalid", "empty"],
};
export const REQUESTS = { Read: "BusRd", ReadExclusive: "BusRdX", Upgrade: "BusUpgr" };

/** A narrower cache has room only for its state's letter. */
export const NARROW = 60;

/**
 * Each of `caches` is a list of copies, `{state, rows}`, of height `rise`. `home` is
 * `{title, row, width}`. The messages of `step`, if there is one, go on the wires. It names a cache
 * by its index and the home as "memory", and has `{actor, request, supplier, invalidated, writeBack}`.
 */
export function machine(width, { label, caches, rise, wire, home, step }) {
  const pitch = width / caches.length;
  const x = (core) => (core + 0.5) * pitch;
  const cacheBottom = caches[0].length * rise;
  const [bus, homeTop] = [cacheBottom + 36, cacheBottom + 72];

  const copy = (core) => ({ state, rows }, line) => {
    const [name, colour] = STATES[state];
    const [boxWidth, y] = [Math.min(pitch - (pitch < 40 ? 2 : 6), 220), line * rise + 2];
    const box = { x: x(core) - boxWidth / 2, y, width: boxWidth, height: rise - 4, rx: 6 };
    const ink = state === "I" ? "w-muted" : "";
    return [
      svg("rect", { ...box, class: `w-cell w-${colour}` }),
      text(x(core), y + 14, pitch < NARROW ? state : name, `w-strong ${ink}`),
      rows.map((row, index) => text(x(core), y + 31 + 15 * index, row, `w-mono ${ink}`)),
    ];
  };
  // Data runs from a cache or the home, along the wire, to another.
  const port = (who) => (who === "memory" ? [width / 2, homeTop, 1] : [x(who), cacheBottom, -1]);
  const flow = (from, to, colour, shift) => {
    const [[x0, y0], [x1, y1, way]] = [port(from), port(to)];
    const head = `m-5 ${-7 * way}l5 ${7 * way}l5 ${-7 * way}`;
    const d = `M${x0 + shift} ${y0}V${bus + shift}H${x1 + shift}V${y1}${head}`;
    return svg("path", { d, class: `w-line w-flow w-${colour}` });
  };
  const tag = (core, name) =>
    core === caches.length - 1
      ? text(x(core) - 10, cacheBottom + 17, name, "w-end w-strong")
      : text(x(core) + 12, cacheBottom + 17, name, "w-start w-strong");
  const wires = caches.map((_, core) => `M${x(core)} ${cacheBottom}V${bus}`);
  return drawing(
    width,
    homeTop + 46,
    label,
    svg("path", {
      d: `${wires.join("")}M2 ${bus}H${width - 2}M${width / 2} ${bus}V${homeTop}`,
      class: "w-wire",
    }),
    text(2, bus + 13, wire, "w-muted w-start"),
    caches.map((copies, core) => copies.map(copy(core))),
    svg("rect", {
      x: (width - home.width) / 2,
      y: homeTop,
      width: home.width,
      height: 44,
      rx: 6,
      class: "w-cell w-empty",
    }),
    text(width / 2, homeTop + 14, home.title, "w-strong"),
    text(width / 2, homeTop + 31, home.row, "w-mono"),
    step && [
      step.writeBack && flow(step.supplier ?? step.actor, "memory", "orange", step.request ? 5 : 0),
      step.writeBack && text(width / 2 + 16, bus + 21, "write-back", "w-start"),
      step.supplier !== null && flow(step.supplier, step.actor, "blue", 0),
      step.request && pitch >= NARROW && tag(step.actor, step.request),
      step.invalidated.map((core) => text(x(core), cacheBottom + 17, "✗", "w-wrong w-large")),
    ],
  );
}

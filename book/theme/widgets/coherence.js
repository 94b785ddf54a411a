// Cores that read and write x and y, under four coherence protocols at once.

import { REQUESTS, STATES, machine } from "./coherence/machine.js";
import { button, choice, range } from "./shared/controls.js";
import { div, fill, heading, html, note, table, widthOf } from "./shared/dom.js";
import { list, plural } from "./shared/format.js";
import { notYet, solved } from "./shared/tasks.js";
import { Widget } from "./shared/widget.js";

const DEFAULTS = { protocol: "MESI", cores: 2, lines: 1, history: [] };
const PROTOCOLS = ["MSI", "MESI", "MESIF", "MOESI"];
const VARIABLES = ["x", "y"];
const MOST_CORES = 4;
const MOST_STEPS = 200;
const COUNTS = {
  requests: "Bus requests",
  invalidations: "Invalidations",
  transfers: "Cache to cache",
  memoryReads: "Memory reads",
  writeBacks: "Write-backs",
};

const variablesIn = (line, lines) => (lines === 1 ? [0, 1] : [line]);
const stepName = ({ core, action, variable }) => `Core ${core} ${action}s ${VARIABLES[variable]}`;

function sharedVariable(history) {
  const users = (index) =>
    new Set(history.filter((s) => s.variable === index && s.action !== "evict").map((s) => s.core));
  return VARIABLES.find((_, index) => users(index).size > 1);
}

const tasksFor = (widget) => [
  {
    id: "exclusive",
    prompt: "What is E for? Make a history in which MESI needs fewer bus requests than MSI.",
    start: { history: [], protocol: "MESI" },
    check: (_, { MSI, MESI }) =>
      MESI.requests < MSI.requests
        ? solved(
            "A core in E knows that it has the only copy, so it writes without asking. Under MSI it " +
              "is in S, and must ask even when nobody else has the line.",
          )
        : notYet(
            `Each needs ${plural(MESI.requests, "request")}. Get a line into E. What can that core ` +
              "now do in silence, that a core in S cannot?",
          ),
  },
  {
    id: "bounce",
    prompt:
      "Make the line bounce. Cause 4 invalidations, though no two cores use the same variable.",
    start: { history: [], lines: 1 },
    check({ history, protocol, lines }, result) {
      const [shared, { invalidations }] = [sharedVariable(history), result[protocol]];
      if (shared)
        return notYet(
          `Two cores use ${shared}, which is true sharing. Give each its own variable.`,
        );
      if (invalidations >= 4) {
        return solved(
          "This is false sharing. The cores share no data, but the protocol sees only lines.",
        );
      }
      return notYet(
        `${plural(invalidations, "invalidation")} so far. ` +
          (lines === 1
            ? "A write removes every other copy of the line, whichever variable it was fetched for."
            : "On separate lines, x and y cannot disturb each other."),
      );
    },
  },
  {
    id: "pad",
    prompt:
      "Now cure it. Keep a history that bounces the line 4 times, and make it cause no " +
      "invalidations, without changing a single read or write.",
    check(state, result) {
      const together = widget.ask("coherence", { ...state, lines: 1 })[state.protocol];
      const { invalidations, requests } = result[state.protocol];
      if (together.invalidations < 4)
        return notYet("First make a history that bounces, as in task 2.");
      if (invalidations === 0) {
        return solved(
          `The same accesses take ${plural(requests, "bus request")}, down from ${together.requests}. ` +
            "Padding costs memory, and gives each core a line to keep.",
        );
      }
      return notYet(
        `${plural(invalidations, "invalidation")} still. ` +
          (state.lines === 1
            ? "No protocol helps: compare the columns. What else can you change?"
            : `Two cores use ${sharedVariable(state.history)}. No layout cures true sharing.`),
      );
    },
  },
  {
    id: "forward-and-owned",
    prompt:
      "Make one history in which MESIF reads memory less often than MESI, and MOESI writes back " +
      "less often than MESI.",
    start: { history: [], cores: 3 },
    check(_, { MESI, MESIF, MOESI }) {
      if (MESIF.memoryReads >= MESI.memoryReads) {
        return notYet(
          "MESIF has saved no read. Who answers a miss when another cache has a clean copy?",
        );
      }
      return MOESI.writeBacks < MESI.writeBacks
        ? solved(
            "F lets a cache hand on a clean line, and O lets it share a dirty one. Both spare memory.",
          )
        : notYet(
            "MESIF has saved a read. Now, what must MESI do when a core reads another’s dirty line?",
          );
    },
  },
];

function messages({ request, supplier, invalidated, writeBack }) {
  const parts = [
    REQUESTS[request],
    supplier !== null && `data from ${supplier === "memory" ? supplier : `core ${supplier}`}`,
    invalidated.length > 0 &&
      `invalidates core${invalidated.length > 1 ? "s" : ""} ${list(invalidated.map(String))}`,
    writeBack && "write-back",
  ];
  return parts.filter(Boolean).join(", ") || "no traffic";
}

function summarise({ history, protocol }, result) {
  if (history.length === 0) return "Every cache is empty. Make a core read or write.";
  const step = result[protocol].steps.at(-1);
  const change = (after, core) => {
    const before = step.before[core];
    if (after === before || step.invalidated.includes(core)) return "";
    return ` Core ${core} goes from ${STATES[before][0]} to ${STATES[after][0]}.`;
  };
  const full = history.length === MOST_STEPS ? ` The history is full, at ${MOST_STEPS} steps.` : "";
  return `${stepName(history.at(-1))}: ${messages(step)}.${[...step.after].map(change).join("")}${full}`;
}

/** The caches, the bus and memory, with the latest step's messages on the wires. */
function picture(width, { cores, lines, history }, { states, values, memory, steps }) {
  const stacked = lines === 1 && width / cores < 120;
  const valueOf = (from) => (variable) => `${VARIABLES[variable]}=${from[variable]}`;
  const copy = (core, line) => {
    const state = states[line][core];
    const shown = variablesIn(line, lines).map(
      state === "I" ? (v) => `${VARIABLES[v]}=–` : valueOf(values),
    );
    return { state, rows: stacked ? shown : [shown.join(" ")] };
  };
  const stale = VARIABLES.filter((_, variable) => memory[variable] !== values[variable]);
  const inMemory = [0, 1].map(valueOf(memory)).join(" ");
  const describe = (core) => `core ${core} ${list(states.map((line) => STATES[line[core]][0]))}`;
  const [everyCore, step] = [range(0, cores - 1), steps.at(-1)];
  return machine(width, {
    label: `${everyCore.map(describe).join("; ")}; memory has ${inMemory}`,
    caches: everyCore.map((core) => range(0, lines - 1).map((line) => copy(core, line))),
    rise: stacked ? 62 : 48,
    wire: "bus",
    home: {
      title: stale.length > 0 ? `Memory: ${list(stale)} stale` : "Memory",
      row: inMemory,
      width: 190,
    },
    step: step && { ...step, actor: history.at(-1).core, request: REQUESTS[step.request] },
  });
}

function log(history, { steps }) {
  const entry = (step, index) =>
    html("li", {}, html("strong", {}, stepName(history[index])), `: ${messages(step)}`);
  return steps.length > 0
    ? html("ol", { reversed: true }, steps.map(entry).reverse())
    : note("Nothing yet.");
}

export async function mount(element) {
  const widget = await Widget.create("coherence", DEFAULTS);
  const [view, counts] = [div(""), div("")];
  const steps = html("div", {
    class: "w-log",
    tabindex: 0,
    role: "group",
    "aria-label": "History, newest first",
  });
  const corePanel = (core) => {
    const act = (action) => (name, variable) => {
      const step = { core, action, variable };
      const add = () =>
        widget.set({ history: [...widget.state.history, step].slice(0, MOST_STEPS) });
      const attributes = { "aria-label": `Core ${core}: ${action} ${name}`, class: `w-${action}` };
      return button(`${action} ${name}`, add, attributes);
    };
    const actions = ["read", "write", "evict"].map((action) => VARIABLES.map(act(action)));
    return div("w-core", heading(`Core ${core}`), div("w-actions", actions));
  };
  const panels = range(0, MOST_CORES - 1).map(corePanel);

  function draw(state, result) {
    const replay = result[state.protocol];
    panels.forEach((panel, core) => (panel.hidden = core >= state.cores));
    fill(view, picture(widthOf(view), state, replay));
    fill(steps, log(state.history, replay));
    const row = ([key, name]) => [name, ...PROTOCOLS.map((protocol) => result[protocol][key])];
    const column = 1 + PROTOCOLS.indexOf(state.protocol);
    fill(
      counts,
      table(
        "This history under each protocol",
        ["", ...PROTOCOLS],
        Object.entries(COUNTS).map(row),
        { column },
      ),
    );
  }

  const named = (values) => values.map((value) => [value, String(value)]);
  const undo = button("Undo", () => widget.set({ history: widget.state.history.slice(0, -1) }));
  widget.start(element, {
    title: "Cache coherence",
    body: [
      div(
        "w-settings",
        choice(widget, "protocol", "Protocol", named(PROTOCOLS)),
        choice(widget, "cores", "Cores", named(range(2, MOST_CORES))),
        choice(widget, "lines", "x and y are on", [
          [1, "One line"],
          [2, "Two lines"],
        ]),
      ),
      div("w-stack w-tight", div("w-cores", panels), view),
      widget.status,
      div(
        "w-pair w-aside",
        div(
          "w-stack w-tight",
          div(
            "w-row",
            heading("History"),
            undo,
            button("Clear", () => widget.set({ history: [] })),
          ),
          steps,
        ),
        counts,
      ),
    ],
    tasks: tasksFor(widget),
    settle: ({ history, cores }) => ({ history: history.filter(({ core }) => core < cores) }),
    compute: (state) => widget.ask("coherence", state),
    draw,
    summarise,
  });
}

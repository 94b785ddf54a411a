// The references' own policy and balancing code, run by labs/simulator in virtual time.
//
// An element just before the widget may pick a view with `data-scheduler`, and change its defaults
// with `data-preset`.

import { LONG_WAIT, queues, shareAt, timeline } from "./scheduler/drawings.js";
import { LOADS, SETTINGS, VIEWS, parsePreset, setupOf, time } from "./scheduler/settings.js";
import { TASKS } from "./scheduler/tasks.js";
import { button, choice, menu, range, slider } from "./shared/controls.js";
import { div, fill, html, keyed, note, table, widthOf } from "./shared/dom.js";
import { number, plural } from "./shared/format.js";
import { loadModule } from "./shared/model.js";
import { Widget, loadSheet } from "./shared/widget.js";

const REMEMBERED_RUNS = 32;
const MEASURES = [
  ["Time", "elapsed", time],
  ["Median latency", "median", time],
  ["99th percentile", "p99", time],
  ["Most tasks queued", "most_queued", number],
  ["Steals", "steals", number],
  ["Races lost", "lost_races", number],
];
const LEFT_OUT =
  "An interactive model goes here. It is compiled from reference solutions, so the learner's image leaves it out. " +
  "It works in the published book, and in the one that a checkout serves.";

/** Resolves to null in a book that was shipped without it. */
function loadSimulator() {
  return loadModule("simulator.wasm").catch((error) => (error.cause === 404 ? null : Promise.reject(error)));
}

function control(widget, key) {
  const { label, kind, options } = SETTINGS[key];
  if (kind !== "slider") return (kind === "choice" ? choice : menu)(widget, key, label, options);
  const names = new Map(options);
  return slider(widget, key, label, [...names.keys()], (value) => names.get(value));
}

/** Moving through a run, or checking a task, asks for the same ones again. */
function remembering(simulate) {
  const runs = new Map();
  return (state) => {
    const setup = setupOf(state);
    const report = runs.get(setup) ?? simulate(setup);
    runs.delete(setup);
    runs.set(setup, report);
    if (runs.size > REMEMBERED_RUNS) runs.delete(runs.keys().next().value);
    return report;
  };
}

function summarise(_, { report, now, theft }) {
  if (theft) {
    const [, thief, victim, tasks] = theft;
    return `At ${time(now)}, worker ${thief + 1} steals ${plural(tasks, "task")} from worker ${victim + 1}.`;
  }
  const { tasks, workers, elapsed, steals, spills } = report;
  const spilled = spills > 0 ? ` and ${plural(spills, "overflow")}` : "";
  return `${plural(workers, "worker")} ran ${plural(tasks, "task")} in ${time(elapsed)}, with ${plural(steals, "steal")}${spilled}.`;
}

export async function mount(element) {
  const { scheduler: name = "spread", preset = "" } = element.previousElementSibling?.dataset ?? {};
  const view = VIEWS[name];
  if (!view) throw new Error(`The scheduler has no view called ${name}.`);
  // `moment` is a percentage of the run. `steal` picks one steal's exact time in its place.
  const defaults = { ...view.defaults, ...parsePreset(view, preset), moment: 25, steal: null };
  const [widget, simulate] = await Promise.all([Widget.create("scheduler", defaults), loadSimulator()]);
  if (!simulate) return element.append(html("p", { class: "widget-fallback" }, LEFT_OUT));
  await loadSheet("scheduler/scheduler.css");
  const run = remembering(simulate);

  function compute(state) {
    const [report, last] = [run(state), widget.result];
    if (report.error) return report;
    const theft = report.thefts[state.steal];
    return {
      report,
      before: last?.report === report ? last.before : last?.report,
      theft,
      now: theft?.[0] ?? Math.round((report.elapsed * state.moment) / 100),
      rerun: (change) => run({ ...state, ...change }),
    };
  }

  function nextSteal() {
    const { report, now, theft } = widget.result;
    const next = theft ? widget.state.steal + 1 : report.thefts.findIndex(([at]) => at >= now);
    const steal = next in report.thefts ? next : 0;
    widget.set({ steal, moment: Math.round((100 * report.thefts[steal][0]) / report.elapsed) });
  }

  const [lanes, bars, numbers, about] = [div("w-timeline"), div("w-queues"), div("w-numbers"), note()];
  const stepper = button("Next steal", nextSteal);
  lanes.addEventListener("click", ({ clientX }) => {
    // A deck zooms the widget, so its box is not in the drawing's units.
    const { left, width } = lanes.getBoundingClientRect();
    widget.set({ moment: Math.round(100 * shareAt(widthOf(lanes), (clientX - left) / width)) });
  });

  widget.start(element, {
    title: "Run a scheduler",
    body: [
      div("w-settings", view.shown.map((key) => control(widget, key))),
      div(
        "w-stack w-tight",
        div(
          "w-legend",
          keyed("blue", "Running"),
          keyed("orange", `Running, after a wait of over ${time(LONG_WAIT)}`),
          keyed("ink", "A steal"),
          keyed("purple", "Queued"),
        ),
        lanes,
        div("w-moment", slider(widget, "moment", "The queues at", range(0, 100), (share) => `${share}% of the run`), stepper),
        bars,
      ),
      div("w-stack w-aside", widget.status, numbers, about),
    ],
    // A preset may have changed a setting that has no control, so Set up puts those back too.
    tasks: TASKS[name].map((task) => ({ ...task, start: { ...view.defaults, ...task.given, ...task.start } })),
    settle: (_, change) => ({ steal: change.steal ?? null }),
    compute,
    draw({ load }, { error, report, before, now, theft }) {
      stepper.disabled = Boolean(error) || report.thefts.length === 0;
      if (error) return [lanes, bars, numbers].forEach((part) => fill(part));
      const row = ([label, key, format]) => [label, format(report[key]), before ? format(before[key]) : ""];
      fill(lanes, timeline(widthOf(lanes), report, now));
      fill(bars, queues(widthOf(bars), report, now, theft));
      fill(numbers, table("This run, and the one before", ["", "This run", "Before"], MEASURES.map(row)));
      fill(about, `${LOADS[load].about} An idle worker searches, and never sleeps.`);
    },
    summarise,
  });
}

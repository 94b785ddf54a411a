// Steps through one line's accesses in a trace from gem5, beside the book's MESI model.

import { compare } from "./coherence/compare.js";
import { NARROW, REQUESTS, STATES, machine } from "./coherence/machine.js";
import RECORDING from "./coherence/recording.js";
import { TASKS } from "./coherence/tasks.js";
import { MOST_STEPS, messagesOf, parse, readTrace } from "./coherence/trace.js";
import { directoryState, explain } from "./coherence/words.js";
import { button, labelled } from "./shared/controls.js";
import { div, fill, heading, html, note, table, widthOf } from "./shared/dom.js";
import { list, number, plural } from "./shared/format.js";
import { Widget, loadSheet } from "./shared/widget.js";

/** `file` is the reader's own trace, and `refusal` says why the latest could not be shown. */
const DEFAULTS = { file: null, refusal: null, line: 0, step: 0 };
const MOST_CORES = 17;
const MOST_MESSAGES = 300;

const coresNamed = (line, indexes) =>
  `core${indexes.length > 1 ? "s" : ""} ${list(indexes.map((index) => String(line.cores[index])))}`;
const where = (items, test) => [...items.keys()].filter((index) => test(items[index]));

function supplierOf(line, step, messages) {
  if (step.supplier === null) return null;
  if (step.supplier !== "memory") return coresNamed(line, [step.supplier]);
  return messages.some(({ event }) => event === "Mem_Data") ? "memory" : "L2";
}

function opening(line) {
  const { warm, states } = line.start;
  if (!warm) return "The line starts in memory alone, and so does the model’s. Press Step.";
  const held = [..."MES"]
    .map((letter) => [STATES[letter][0], where(states, (state) => state === letter)])
    .filter(([, holders]) => holders.length > 0)
    .map(([name, holders]) => `${name} in ${coresNamed(line, holders)}`);
  return (
    "The line was in use before the trace began. To judge by each cache’s first event, it was " +
    `${list(held) || "in none of these caches"}, so the model starts there. A copy that the trace ` +
    "never mentions is not shown."
  );
}

function verdict({ line, step, model }) {
  if (model.verdict === "agree") return "The model’s states agree.";
  if (model.verdict === "overlap") {
    const waiting = coresNamed(line, where(step.waiting, Boolean));
    return `gem5 is ahead of the model: it is partway through a miss by ${waiting}.`;
  }
  const why = step.overtaken
    ? " An invalidation overtook the data, so the reader kept no copy."
    : model.states[step.core] === "E" && step.states[step.core] === "S"
      ? " The model sees no other copy, but the directory may still list one that was evicted in " +
        "silence, or that the trace does not show."
      : "";
  return `The model’s states differ.${why} It goes on from gem5’s.`;
}

function summarise(_, result) {
  const { line, step, messages } = result;
  if (!step) return opening(line);
  const who = `Core ${line.cores[step.core]}`;
  if (step.action === "evict") {
    const what = step.recalled ? "loses the line, because L2 evicts it" : "evicts the line";
    return `${who} ${what}. ${verdict(result)}`;
  }
  const supplier = supplierOf(line, step, messages);
  const parts = [
    step.missed ? "a miss" : "a hit",
    step.early && "begun before the trace",
    supplier && `data from ${supplier}`,
    step.invalidated.length > 0 && `invalidates ${coresNamed(line, step.invalidated.toSorted((a, b) => a - b))}`,
  ];
  const took = step.cycles === undefined ? "" : ` It took ${plural(step.cycles, "cycle")}.`;
  return `${who} ${step.action}s: ${parts.filter(Boolean).join(", ")}.${took} ${verdict(result)}`;
}

function picture(width, { line, step }) {
  const { states, waiting, directory } = step ?? line.start;
  const cores = line.cores.slice(0, MOST_CORES);
  const narrow = width / cores.length < NARROW;
  const drawn = (who) => who === "memory" || (who !== null && who < cores.length);
  const rows = (core, index) => [
    narrow ? String(core) : `core ${core}`,
    ...(waiting[index] ? [narrow ? "…" : "waiting"] : []),
  ];
  const describe = (core, index) =>
    `core ${core} ${STATES[states[index]][0]}${waiting[index] ? ", waiting" : ""}`;
  return machine(width, {
    label: `${cores.map(describe).join("; ")}; directory ${directoryState(directory)}`,
    caches: cores.map((core, index) => [{ state: states[index], rows: rows(core, index) }]),
    rise: 62,
    wire: "network",
    home: { title: "Directory, in L2", row: directoryState(directory), width: 240 },
    step: step &&
      drawn(step.core) && {
        actor: step.core,
        request: step.request,
        supplier: drawn(step.supplier) ? step.supplier : null,
        invalidated: step.invalidated.filter(drawn),
        writeBack: step.writeBack && drawn(step.supplier ?? step.core),
      },
  });
}

function comparison({ line, step, model, messages }) {
  const letters = (side) => (side ?? line.start).states.slice(0, MOST_CORES).join(" ");
  const row = (name, side, request, supplier) => [
    name,
    html("span", { class: "w-mono" }, letters(side)),
    request ?? "–",
    supplier ?? "–",
  ];
  const modelled =
    typeof model?.supplier === "number" ? coresNamed(line, [model.supplier]) : model?.supplier;
  return table(
    "This step in gem5 and in the model",
    ["", "States", "Request", "Data from"],
    [
      row("gem5", step, step?.request, step && supplierOf(line, step, messages)),
      row("MESI model", model, REQUESTS[model?.request], modelled),
    ],
  );
}

function log(messages) {
  if (messages.length === 0) return note("Nothing yet.");
  const entry = (message) => {
    const [who, does] = explain(message);
    const transition = html("span", { class: "w-mono w-transition" }, `${message.from}→${message.to}`);
    return html(
      "li",
      {},
      html("span", {}, number(message.cycle)),
      html("span", { title: message.event }, html("strong", {}, who), ` ${does}. `, transition),
    );
  };
  const left = messages.length - MOST_MESSAGES;
  return [
    html("ol", {}, messages.slice(0, MOST_MESSAGES).map(entry)),
    left > 0 && note(`${plural(left, "later message")} left out.`),
  ];
}

/** How the whole line compares, and all that has been left out. */
function smallPrint({ trace, line, models }) {
  const count = (kind) => models.filter((model) => model.verdict === kind).length;
  const parts = [
    `The states agree at ${number(count("agree"))} of ${plural(models.length, "step")}.`,
    count("overlap") > 0 && `At ${number(count("overlap"))}, gem5 is partway through another miss.`,
    count("differ") > 0 && `At ${number(count("differ"))}, they differ.`,
    line.total > MOST_STEPS &&
      `Only the first ${number(MOST_STEPS)} of this line’s ${number(line.total)} steps are shown.`,
    line.cores.length > MOST_CORES &&
      `Only the first ${MOST_CORES} of its ${line.cores.length} cores are drawn, but all are compared.`,
    trace.contended > trace.lines.length &&
      `The list has the busiest ${trace.lines.length} of ${number(trace.contended)} contended lines.`,
    trace.unread > 0 && `Skipped ${plural(trace.unread, "row")} that could not be read.`,
  ];
  return parts.filter(Boolean).join(" ");
}

export async function mount(element) {
  const widget = await Widget.create("coherence-gem5", DEFAULTS);
  await loadSheet("coherence/gem5.css");
  const recording = parse(RECORDING);
  const [view, sides, summary, source] = [div(""), div(""), note(), html("span")];
  const messageLog = html("div", {
    class: "w-log",
    tabindex: 0,
    role: "group",
    "aria-label": "Messages, by cycle",
  });
  const lines = html("select", {
    name: "line",
    onchange: () => widget.set({ line: lines.selectedIndex, step: 0 }),
  });
  const position = html("span", { class: "w-value", "aria-hidden": "true" });
  const slider = html("input", {
    type: "range",
    name: "step",
    oninput: () => widget.set({ step: slider.valueAsNumber }),
  });
  let latest;
  const chooser = html("input", {
    type: "file",
    name: "file",
    async onchange() {
      const [file] = chooser.files;
      if (!file) return;
      latest = file;
      widget.status.textContent = `Reading ${file.name}…`;
      const trace = await readTrace(file);
      if (latest !== file) return;
      // Or choosing the same file again, after a new run, would not be a change.
      chooser.value = "";
      widget.set(
        trace.error
          ? { refusal: `${file.name}: ${trace.error}` }
          : { ...DEFAULTS, file: { ...trace, name: file.name } },
      );
    },
  });

  const compared = new WeakMap();
  function compute(state) {
    const trace = state.file ?? recording;
    const line = trace.lines[state.line];
    if (!compared.has(line)) compared.set(line, compare(widget.ask, line));
    const [models, step] = [compared.get(line), line.steps[state.step - 1]];
    const messages = step ? messagesOf(line, step) : [];
    const model = models[state.step - 1];
    return { trace, line, models, step, model, messages, error: state.refusal ?? undefined };
  }

  let listed;
  function draw(state, result) {
    const { trace, line, messages } = result;
    if (listed !== trace) {
      const option = ({ address, cores, total }) =>
        html("option", { value: address }, `${address}: ${cores.length} cores, ${plural(total, "step")}`);
      fill(lines, trace.lines.map(option));
      listed = trace;
    }
    lines.selectedIndex = state.line;
    source.textContent = `Line, in ${state.file?.name ?? "the recording"}`;
    slider.max = line.steps.length;
    slider.value = state.step;
    position.textContent = slider.ariaValueText = `${number(state.step)} of ${number(line.steps.length)}`;
    fill(view, picture(widthOf(view), result));
    fill(sides, comparison(result));
    fill(messageLog, log(messages));
    messageLog.scrollTop = 0;
    summary.textContent = smallPrint(result);
  }

  const move = (label, to) =>
    button(label, () => widget.set({ step: to(widget.state.step, widget.result.line.steps) }));
  const nextMiss = (taken, steps) =>
    steps.findIndex((step, index) => index >= taken && step.missed) + 1 || steps.length;
  widget.start(element, {
    title: "One line in gem5",
    body: [
      div("w-settings w-source", labelled(source, lines), labelled("Open your own trace.txt", chooser)),
      div(
        "w-settings",
        div(
          "w-row",
          move("Back", (taken) => Math.max(taken - 1, 0)),
          move("Step", (taken, steps) => Math.min(taken + 1, steps.length)),
          move("Next miss", nextMiss),
        ),
        html("label", { class: "w-control" }, div("w-label", "Steps taken", position), slider),
      ),
      view,
      widget.status,
      div("w-stack w-tight", sides, summary),
      div(
        "w-stack w-tight w-aside",
        heading("Messages about this line, by cycle"),
        messageLog,
      ),
    ],
    tasks: TASKS,
    settle: (_, change) => ({ refusal: change.refusal ?? null }),
    compute,
    draw,
    summarise,
  });
}

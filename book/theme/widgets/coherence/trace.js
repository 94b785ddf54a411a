// Reads gem5's ProtocolTrace of MESI_Two_Level, and turns each contended line's rows into steps.

import { number } from "../shared/format.js";

export const MOST_STEPS = 2000;
const MOST_LINES = 8;
const MOST_MEGABYTES = 64;
const TICKS_A_CYCLE = 500;
const HOW = "Open the trace.txt that corelab sim writes with --trace --out DIR.";

// Tick, controller, event, old and new state, line and comment. An event of 20 letters fills its
// column, and so touches the controller's name.
const ROW =
  /^ *(\d{1,16}) +(\d{1,4}) +(Seq|L\dCache|Directory|DMA) *(\w{1,40}) +(?:(\w{1,20})>(\w{1,20})|>) +\[0x[\da-f]{1,16}, line (0x[\da-f]{1,16})\](.*)$/;

/** The copy that a core's cache has in each state. One that waits has what it had before. */
const HOLDS = new Map(
  Object.entries({
    M: "M",
    E: "E",
    S: "S",
    SM: "S",
    I: "I",
    NP: "I",
    IS: "I",
    IS_I: "I",
    IM: "I",
    M_I: "I",
    SINK_WB_ACK: "I",
  }),
);
const WAITS_TO = { IS: "read", IS_I: "read", IM: "write", SM: "write" };
const ACCESSES = new Map([
  ["Load", "read"],
  ["Ifetch", "read"],
  ["Store", "write"],
]);
/** The directory's states while it takes a line back, to make room in L2. */
const RECALLING = ["I_I", "S_I", "MT_I", "MCT_I"];

const isCache = (row) => row.unit === "L1Cache";
const isDemand = ({ event }) => event === "Inv" || event.startsWith("Fwd_");
const isUnblock = ({ event }) => event.endsWith("Unblock");

/** Calls `visit` with each row. Gives the number of lines of text that are not rows. */
function eachRow(text, visit) {
  let unread = 0;
  for (let start = 0, end; start < text.length; start = end + 1) {
    end = text.indexOf("\n", start);
    if (end < 0) end = text.length;
    const raw = text.slice(start, end).trimEnd();
    const found = ROW.exec(raw);
    if (!found || (found[3] !== "Seq" && !found[5])) {
      if (raw) unread++;
      continue;
    }
    const [, tick, id, unit, event, from, to, line, comment] = found;
    // A stalled transition did not happen, and is printed again when it does.
    if (comment.endsWith(" Stall")) continue;
    visit({ tick: Number(tick), id: Number(id), unit, event, from, to, line, comment });
  }
  return unread;
}

/** What the caches held when the trace began: the state that each is first seen to leave. */
function beginning(rows) {
  const first = new Map();
  for (const row of rows) if (isCache(row) && !first.has(row.id)) first.set(row.id, row.from);
  const cores = [...first.keys()].sort((a, b) => a - b);
  const raw = cores.map((core) => first.get(core));
  const directory = rows.find(({ unit }) => unit === "L2Cache")?.from;
  const states = raw.map((state) => HOLDS.get(state));
  const waiting = raw.map((state) => WAITS_TO[state]);
  const warm = directory !== "NP" || states.some((state) => state !== "I");
  return { cores, start: { states, waiting, directory, warm } };
}

/**
 * One step for each access or eviction, in the order that they finished. A step names a core by
 * its index in `cores`. Its `states` are those of that instant.
 */
function follow(rows) {
  const { cores, start } = beginning(rows);
  const [states, waiting] = [[...start.states], [...start.waiting]];
  const [misses, latencies, messages, steps] = [[], [], [], []];
  // The directory serves one forwarded request or write at a time, so these have one claimant.
  let [forwarded, invalidated, unblocking] = [null, [], null];
  let [directory, total] = [start.directory, 0];

  function add(row, core, action, details) {
    if (++total > MOST_STEPS) return null;
    const cycles = action === "evict" ? undefined : latencies[core];
    latencies[core] = undefined;
    steps.push({
      core,
      action,
      cycles,
      began: row.tick - (cycles ?? 0) * TICKS_A_CYCLE,
      states: [...states],
      waiting: [...waiting],
      directory,
      request: null,
      supplier: null,
      invalidated: [],
      writeBack: false,
      ...details,
    });
    return steps.at(-1);
  }

  function finish(row, core, action) {
    // A miss that began before the trace has no request in it.
    const { first = 0, request = null, gotData } = misses[core] ?? {};
    const fromCache = row.event === "DataS_fromL1" || (action === "write" && forwarded !== null);
    const fromHome = !fromCache && (row.event === "Ack_all" ? gotData : request !== null);
    const step = add(row, core, action, {
      missed: true,
      early: request === null,
      overtaken: row.from === "IS_I" && row.to === "I",
      request,
      supplier: fromCache ? (forwarded?.core ?? null) : fromHome ? "memory" : null,
      invalidated: action === "write" ? invalidated : [],
      writeBack: fromCache && action === "read" && forwarded?.dirty === true,
      span: [first, messages.length],
    });
    if (fromCache) forwarded = null;
    if (action === "write") invalidated = [];
    if (action === "write" || row.event !== "Data_all_Acks") unblocking = step;
    misses[core] = undefined;
  }

  function atCache(row, core) {
    const [held, waited] = [states[core], WAITS_TO[row.from]];
    waiting[core] = WAITS_TO[row.to];
    // SM is also where a writer with no copy waits, between its data and its last answer.
    if (row.to !== "SM") states[core] = HOLDS.get(row.to);
    const lost = held !== "I" && states[core] === "I";

    if (ACCESSES.has(row.event) && held !== "I" && !waited && !waiting[core]) {
      return add(row, core, ACCESSES.get(row.event), { own: row });
    }
    messages.push(row);
    if (ACCESSES.has(row.event) && !waited && waiting[core]) {
      const request = { IS: "GETS", IM: "GETX", SM: "UPGRADE" }[row.to];
      misses[core] = { first: messages.length - 1, request };
    } else if (waited && !waiting[core]) {
      finish(row, core, waited);
    } else if (row.event === "Data") {
      misses[core] = { ...misses[core], gotData: true };
    } else if (lost && (row.event === "L1_Replacement" || RECALLING.includes(directory))) {
      add(row, core, "evict", { own: row, recalled: isDemand(row), writeBack: held === "M" });
    } else if (isDemand(row)) {
      if (row.event !== "Inv") forwarded = { core, dirty: held === "M" };
      if (lost) invalidated.push(core);
    }
  }

  for (const row of rows) {
    if (isCache(row)) {
      atCache(row, cores.indexOf(row.id));
    } else if (row.unit === "Seq") {
      // Requests that the core merged finish together, and the first waited longest.
      const cycles = /^ (\d{1,9}) cycles/.exec(row.comment);
      if (cycles) latencies[cores.indexOf(row.id)] ??= Number(cycles[1]);
    } else {
      messages.push(row);
      if (row.unit !== "L2Cache") continue;
      directory = row.to;
      // The directory is the last to hear that a miss is over. Its news belongs to that step.
      if (unblocking && (isUnblock(row) || row.event.startsWith("WB_Data"))) {
        (unblocking.afterwards ??= []).push(row);
        for (const step of steps.slice(steps.lastIndexOf(unblocking))) step.directory = directory;
        if (row.to === "SS" || row.to === "MT") unblocking = null;
      }
    }
  }
  return { cores, start, steps, total, messages };
}

/** Every message about the line while that step lasted, with its time in cycles. */
export function messagesOf({ messages }, { own, span, afterwards = [], began }) {
  const rows = own ? [own] : [...messages.slice(...span), ...afterwards];
  return rows.map((row) => ({ ...row, cycle: Math.round((row.tick - began) / TICKS_A_CYCLE) }));
}

/** Gives `{lines, contended, unread}`, with the busiest line first, or `{error}`. */
export function parse(text) {
  if (!/\S/.test(text)) return { error: `This file is empty. ${HOW}` };
  const counts = new Map();
  let [rows, foreign] = [0, null];
  const unread = eachRow(text, (row) => {
    rows++;
    if (row.unit === "L0Cache") foreign ??= "an L0 cache";
    if (!isCache(row)) return;
    const strange = [row.from, row.to].find((state) => !HOLDS.has(state));
    if (strange) foreign ??= `a state called ${strange}`;
    if (isDemand(row)) counts.set(row.line, (counts.get(row.line) ?? 0) + 1);
  });
  if (rows === 0) return { error: `This is not a protocol trace. ${HOW}` };
  if (foreign) {
    return { error: `This trace has ${foreign}. Only plain MESI_Two_Level can be shown. ${HOW}` };
  }

  const busiest = [...counts].sort((a, b) => b[1] - a[1]).slice(0, MOST_LINES);
  const kept = new Map(busiest.map(([line]) => [line, []]));
  eachRow(text, (row) => kept.get(row.line)?.push(row));
  const lines = busiest
    .map(([address, demands]) => ({ address, demands, ...follow(kept.get(address)) }))
    .filter(({ cores, steps }) => cores.length > 1 && steps.length > 0);
  if (lines.length === 0) {
    return {
      error:
        "No line passes between cores in this trace. Try more cores, or a workload that shares data.",
    };
  }
  return { lines, contended: counts.size, unread };
}

/** Resolves to what `parse` gives. */
export async function readTrace(file) {
  if (file.size > MOST_MEGABYTES * 2 ** 20) {
    return {
      error:
        `This file is ${number(Math.ceil(file.size / 2 ** 20))} MiB, and the limit is ` +
        `${MOST_MEGABYTES}. Keep its start: head -c 50000000 trace.txt > start.txt`,
    };
  }
  const buffer = await file.arrayBuffer().catch(() => null);
  if (!buffer) return { error: "This file could not be read. Choose it again." };
  const bytes = new Uint8Array(buffer);
  // PowerShell's > writes UTF-16. Either decoder drops a byte order mark.
  const encoding = bytes[0] === 0xff && bytes[1] === 0xfe ? "utf-16le" : "utf-8";
  return parse(new TextDecoder(encoding).decode(bytes));
}

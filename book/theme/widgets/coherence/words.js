// MESI_Two_Level's states and events, in plain words.

const words = (object) => new Map(Object.entries(object));

const DIRECTORY_STATES = words({
  NP: "not in L2",
  SS: "shared; L2 has it too",
  M: "only L2 has it",
  MT: "one core owns it",
  ISS: "waiting for memory",
  IS: "waiting for memory",
  IM: "waiting for memory",
  SS_MB: "busy with a new owner",
  MT_MB: "busy with a new owner",
  MT_IIB: "busy with a reader",
  MT_IB: "busy with a reader",
  MT_SB: "busy with a reader",
  M_I: "leaving L2",
  I_I: "leaving L2",
  S_I: "leaving L2",
  MT_I: "leaving L2",
  MCT_I: "leaving L2",
});

// A key is an event, with the state that it finds or leaves if that matters.
const CACHE = words({
  "Load >IS": "misses, asks for a copy, and waits for data",
  "Store >IM": "misses, asks to own the line, and waits for data",
  "Store S>": "has a copy, asks to own it, and waits for leave to write",
  "Store E>": "writes its only copy, and tells nobody",
  "Store M>": "hits",
  "Load S>": "hits",
  "Load E>": "hits",
  "Load M>": "hits",
  Load: "must wait for its earlier request",
  Store: "must wait for its earlier request",
  "Inv SM>": "loses its copy while it waits, and now needs data too",
  "Inv >IS_I": "is told to drop a copy that has not yet come",
  "Inv S>": "drops its copy, and says so",
  "Inv E>": "drops its copy, and says so",
  "Inv M>": "gives its dirty copy back to L2",
  Inv: "has no copy to drop, and says so",
  Fwd_GETS: "sends the line to the reader and to L2, and stops owning it",
  Fwd_GETX: "sends the line to the writer, and keeps no copy",
  Data: "gets the data, and waits for the sharers to answer",
  Data_Exclusive: "gets the only copy",
  "DataS_fromL1 >I": "gets the owner’s data, uses it once, and keeps no copy",
  DataS_fromL1: "gets the data from the owner",
  "Data_all_Acks >I": "gets the data, uses it once, and keeps no copy",
  "Data_all_Acks >M": "gets the data, and may write",
  Data_all_Acks: "gets the data from L2",
  Ack: "counts an answer, and waits for the rest",
  Ack_all: "has the last answer, and may write",
  "L1_Replacement S>": "evicts its copy, and tells nobody",
  "L1_Replacement E>": "evicts the line, and waits for L2 to take it",
  "L1_Replacement M>": "evicts the line, and waits for L2 to take it",
  "L1_Replacement I>": "reuses the line’s empty place",
  L1_Replacement: "cannot evict the line yet",
  WB_Ack: "hears that its eviction is over",
});

const DIRECTORY = words({
  "L1_GETS NP>": "has no copy, asks memory, and waits",
  "L1_GETS ISS>": "adds a reader to those that wait for memory",
  "L1_GETS IS>": "adds a reader to those that wait for memory",
  "L1_GETS SS>": "answers a read from L2’s own copy",
  "L1_GETS M>": "answers a read from L2’s own copy",
  "L1_GETS MT>": "passes a read to the owner, and is busy until both report",
  L1_GETS: "is busy, so a read must queue",
  "L1_GETX NP>": "has no copy, asks memory, and waits",
  "L1_GETX SS>": "sends data, tells any sharers to drop theirs, and is busy",
  "L1_GETX M>": "sends L2’s copy, and is busy until it arrives",
  "L1_GETX MT>": "passes a write to the owner, and is busy until the line has moved",
  L1_GETX: "is busy, so a write must queue",
  "L1_UPGRADE SS>": "tells any other sharers to drop their copies, and is busy",
  L1_UPGRADE: "is busy, so a write must queue",
  "Mem_Data >SS": "gets memory’s data, and sends it to the readers",
  Mem_Data: "gets memory’s data, sends it on, and is busy until it arrives",
  WB_Data: "stores the owner’s dirty data in L2",
  WB_Data_clean: "hears that the owner had changed nothing",
  "Unblock >SS": "hears that the reader has the line, and is free",
  Unblock: "hears that the reader has the line, and waits for the owner",
  Exclusive_Unblock: "hears that the new owner has the line, and is free",
  "L1_PUTX MT>": "takes back an evicted line",
  L1_PUTX: "hears of an eviction that crossed another request",
  L1_PUTX_old: "hears of an eviction that crossed another request",
  L2_Replacement: "needs the line’s place in L2",
  L2_Replacement_clean: "needs the line’s place in L2",
  Ack: "hears that a sharer has dropped its copy",
  Ack_all: "hears that the last copy is gone",
  Mem_Ack: "hears that memory has the line",
});

const MEMORY = words({
  Fetch: "starts to read the line",
  Memory_Data: "sends the line to L2",
  Data: "starts to write the line",
  Memory_Ack: "has written the line",
  CleanReplacement: "hears that L2 has dropped the line",
});

// Fetching an instruction is a read like any other.
const ALIKE = words({ Ifetch: "Load", L1_GET_INSTR: "L1_GETS", Fwd_GET_INSTR: "Fwd_GETS" });

export const directoryState = (state) =>
  state ? `${state}: ${DIRECTORY_STATES.get(state) ?? "unknown"}` : "not in the trace";

/** Who acts in a row of the trace, and what it does. */
export function explain({ unit, id, event, from, to }) {
  const [who, known] =
    unit === "L1Cache"
      ? [`Core ${id}`, CACHE]
      : unit === "L2Cache"
        ? ["Directory", DIRECTORY]
        : // gem5 calls this one Directory, but the list of sharers is kept in L2.
          ["Memory", MEMORY];
  const name = ALIKE.get(event) ?? event;
  // A request that finds its core already waiting changes nothing.
  const keys = [`${name} ${from}>`, (from !== to || name === "Inv") && `${name} >${to}`, name];
  return [who, known.get(keys.find((key) => known.has(key))) ?? `handles ${event}`];
}

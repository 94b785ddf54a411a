// Puts a traced line's steps through the book's MESI model, and says where the two part.

const STRENGTH = "ISEM";
const [ACTOR, OTHER] = [0, 1];
const act = (core, action) => ({ core, action, variable: 0 });

/** A history that leaves two empty caches in these states. */
function leadingTo(states) {
  const owner = states.findIndex((state) => state === "E" || state === "M");
  if (owner >= 0) return [act(owner, states[owner] === "M" ? "write" : "read")];
  const evictions = [ACTOR, OTHER].filter((core) => states[core] === "I");
  return [act(ACTOR, "read"), act(OTHER, "read"), ...evictions.map((core) => act(core, "evict"))];
}

/**
 * The model has at most four caches, and starts cold. But MESI treats all the other holders of a
 * line alike, so one cache can stand for them, and any step can be put to it as a short history.
 */
function advance(ask, states, { core, action }) {
  const holder = states.findIndex((state, other) => other !== core && state !== "I");
  const history = [...leadingTo([states[core], states[holder] ?? "I"]), act(ACTOR, action)];
  const { after, request, supplier } = ask(history);
  const next = (state, index) => (index === core ? after[ACTOR] : state === "I" ? "I" : after[OTHER]);
  return { states: states.map(next), request, supplier: supplier === OTHER ? holder : supplier };
}

/** "agree", "differ", or "overlap" if gem5 is only ahead, by part of an unfinished miss. */
function verdictOn(step, model) {
  const apart = [...model.keys()].filter((core) => model[core] !== step.states[core]);
  if (apart.length === 0) return "agree";
  const explained = (core) =>
    STRENGTH.indexOf(step.states[core]) < STRENGTH.indexOf(model[core]) &&
    step.waiting.some(
      (action, other) => other !== core && (step.states[core] === "I" ? action === "write" : action),
    );
  return apart.every(explained) ? "overlap" : "differ";
}

/** The model's `{states, request, supplier, verdict}` after each of the line's steps. */
export function compare(askModel, { start, steps }) {
  const answers = new Map();
  const ask = (history) => {
    const key = JSON.stringify(history);
    if (!answers.has(key)) {
      answers.set(key, askModel("coherence", { cores: 2, lines: 1, history }).MESI.steps.at(-1));
    }
    return answers.get(key);
  };
  let { states } = start;
  return steps.map((step) => {
    const model = advance(ask, states, step);
    const verdict = verdictOn(step, model.states);
    // Or one difference would be reported again at every step until the next write.
    states = verdict === "differ" ? step.states : model.states;
    return { ...model, verdict };
  });
}

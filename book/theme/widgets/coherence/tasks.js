// The tasks of the stepper for gem5's traces. Both are about the recording's first line.

import { plural } from "../shared/format.js";
import { notYet, solved } from "../shared/tasks.js";

const task = (id, prompt, check) => ({
  id,
  prompt,
  start: { file: null, line: 0, step: 0 },
  check(state, result) {
    if (state.file || state.line !== 0) {
      return notYet("This task is about the recording’s first line. Press Set up.");
    }
    return result.step ? check(result) : notYet("Nothing has happened yet. Press Step.");
  },
});

export const TASKS = [
  task("quickest", "Not all misses cost the same. Stop at one of the quickest.", ({ line, step }) => {
    if (!step.missed) return notYet("This is a hit. Look for an access that sends a request.");
    const least = Math.min(...line.steps.filter((it) => it.missed).map((it) => it.cycles));
    return step.cycles === least
      ? solved(
          "The line was Shared, so L2 had a good copy and answered at once. That is two hops. A " +
            "miss that must disturb another core takes three.",
        )
      : notYet(
          `This one took ${plural(step.cycles, "cycle")}. When can the directory answer with no ` +
            "help from memory or from another core?",
        );
  }),
  task(
    "supplier",
    "The states agree, but the messages need not. Stop where gem5 gets the data from another " +
      "core, and the model gets it from memory.",
    ({ step, model }) =>
      typeof step.supplier === "number" && model.supplier === "memory"
        ? solved(
            "The other copy was Exclusive. It could have become Modified in silence, so the " +
              "directory has to ask. On a bus, that cache hears the read, and leaves a clean line to memory.",
          )
        : notYet(
            "Compare the column “Data from”. In which state does a core own a line that it has " +
              "not changed?",
          ),
  ),
];

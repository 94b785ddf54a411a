"""Classes to grade, made from a lab's own mutants and variants. Every learner is a number."""

import itertools
import tomllib
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[3]


def solutions(lab):
    """Right and wrong versions of a lab that is one file, by name, mixed."""
    home = CHECKOUT / "labs" / lab
    right = {path.stem: path.read_text() for path in sorted(home.glob("variants/*.rs"))}
    right["reference"] = (home / "src/lib.rs").read_text()
    wrong = {}
    for mutant in tomllib.loads((home / "mutants.toml").read_text())["mutant"]:
        text = right[mutant.get("base", "reference")]
        text = (home / mutant["file"]).read_text() if "file" in mutant else text
        for edit in mutant.get("edits", []):
            text = text.replace(edit["find"], edit["replace"])
        wrong[mutant["name"]] = text
    turns = itertools.zip_longest(right.items(), wrong.items())
    return dict(each for turn in turns for each in turn if each)


def write_class(folder, lab, size, kinds=20):
    """The same `kinds` solutions in turn. No two have the same text, so each is graded."""
    texts = itertools.cycle(list(solutions(lab).values())[:kinds])
    for number, text in zip(range(1, size + 1), texts, strict=False):
        path = folder / f"learner-{number:03}" / lab / "src/lib.rs"
        path.parent.mkdir(parents=True)
        path.write_text(f"{text}// Handed in by learner {number}.\n")

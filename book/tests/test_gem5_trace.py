"""The stepper for gem5's protocol traces, worked by keyboard."""

import json
import re

import pytest
from selenium.webdriver.common.keys import Keys

from preview.server import CHECKOUT
from tests.test_widgets import Widget

ROWS = json.loads((CHECKOUT / "book/results/gem5-trace.json").read_text("utf-8"))["result"]["rows"]
RECORDING = "\n".join(ROWS) + "\n"


class Stepper(Widget):
    def __init__(self, book):
        self.book = book
        book.open("machine/gem5.html")
        self.element = book.find("[data-widget=coherence-gem5]")

    def open(self, path, content):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        self.send(path)

    def send(self, path):
        self.find("[name=file]").send_keys(str(path))
        self.book.wait(lambda: path.name in self.text and not self.status.startswith("Reading"))

    def go(self, step):
        self.find("[name=step]").send_keys(Keys.HOME, Keys.RIGHT * step)

    @property
    def text(self):
        return self.element.text

    @property
    def messages(self):
        return self.find(".w-log").get_property("textContent")

    @property
    def lines(self):
        options = self.find("[name=line]").get_property("options")
        return [option.get_property("value") for option in options]

    @property
    def length(self):
        return int(self.find("[name=step]").get_property("max"))


def trace(*events, line=0x40):
    """Rows a cycle apart. An event is a core's number or L2, a name, and a transition."""
    rows = []
    for cycle, event in enumerate(events):
        who, name, change = event.split()
        number, unit = (0, "L2Cache") if who == "L2" else (who, "L1Cache")
        old, new = change.split(">")
        where = f"[{line:#x}, line {line:#x}]"
        rows.append(
            f"{cycle * 500:15} {number:>3} {unit:>10}{name:>20} {old:>6}>{new:<6} {where}\n"
        )
    return "".join(rows)


def steal(writer, owner):
    return [
        f"{writer} Store I>IM",
        "L2 L1_GETX MT>MT_MB",
        f"{owner} Fwd_GETX M>I",
        f"{writer} Data_all_Acks IM>M",
        "L2 Exclusive_Unblock MT_MB>MT",
    ]


def states_in_the_recording(line):
    """What each cache holds as each access ends, worked out apart from the page's parser."""
    rows = [row for row in ROWS if f"line {line}]" in row]
    changes = [re.search(r"(\d+) +L1Cache +\w+ +(\w+)>(\w+)", row) for row in rows]
    held = {change[1]: change[2] for change in reversed(changes) if change}
    held = {core: state if state in "MES" else "I" for core, state in sorted(held.items())}
    ending = False
    for row, change in zip(rows, changes, strict=True):
        if change and change[3] in "MESI":
            held[change[1]] = change[3]
        if ending:
            yield " ".join(held.values())
        ending = " Done " in row


def test_gem5_and_the_model_agree_at_every_step_of_the_recording(book):
    widget = Stepper(book)
    assert len(widget.lines) == 3
    for line in widget.lines:
        widget.select("line", line)
        expected = list(states_in_the_recording(line))
        assert widget.length == len(expected) > 0
        for states in expected:
            widget.press("Step")
            assert widget.row("gem5")[0] == widget.row("MESI model")[0] == states
            assert widget.status.endswith("states agree.")
            assert not re.search("undefined|NaN|handles|unknown", widget.text + widget.messages)


def test_a_step_gives_its_messages_and_cycles(book):
    widget = Stepper(book)
    assert "starts in memory alone" in widget.status
    widget.press("Back", "Step")
    assert widget.row("gem5") == ["E I I", "GETS", "memory"]
    widget.go(4)
    assert "Core 3 writes: a miss, invalidates cores 1 and 2. It took 86 cycles." in widget.status
    assert widget.row("gem5") == ["I I M", "UPGRADE", "–"]
    assert widget.row("MESI model") == ["I I M", "BusUpgr", "–"]
    assert "26Directory tells any other sharers to drop their copies" in widget.messages
    assert widget.messages.endswith("has the line, and is free. SS_MB→MT")
    widget.press("Next miss")
    assert widget.row("gem5") == ["S I S", "GETS", "core 3"]

    widget.select("line", widget.lines[-1])
    assert "in use before the trace began" in widget.status
    assert "Shared in cores 1, 2 and 3" in widget.status
    widget.press("Next miss", "Next miss")
    assert "is busy, so a read must queue" in widget.messages


def test_tasks(book):
    widget = Stepper(book)
    widget.begin(1)
    widget.fails("Press Step")
    widget.go(5)
    widget.fails("This is a hit")
    widget.go(2)
    widget.fails("86 cycles")
    widget.press("Step")
    widget.solves()

    widget.select("line", widget.lines[1])
    widget.begin(2, set_up=False)
    widget.fails("Press Set up")
    widget.press("Set up")
    widget.go(6)
    widget.fails("Data from")
    widget.go(2)
    widget.solves()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_from_windows_reads_as_the_recording_does(book, tmp_path, encoding):
    widget = Stepper(book)
    widget.go(4)
    recorded = (widget.lines, widget.status, widget.messages)
    widget.open(tmp_path / "mine.txt", RECORDING.replace("\n", "\r\n").encode(encoding))
    widget.go(4)
    assert (widget.lines, widget.status, widget.messages) == recorded
    assert "Skipped" not in widget.text
    widget.press("Reset")
    assert "in the recording" in widget.text


def test_a_bad_file_is_refused_and_the_stepper_goes_on(book, tmp_path):
    widget = Stepper(book)
    files = {
        "empty.txt": ("", "is empty"),
        "blank.txt": ("\ufeff\r\n", "is empty"),
        "stats.txt": ("simTicks 9277500 # Number of ticks\n", "not a protocol trace"),
        "program": (bytes(range(256)) * 99, "not a protocol trace"),
        "alone.txt": (trace("1 Load S>S", "1 Load S>S"), "No line passes between cores"),
        "moesi.txt": (trace("1 Fwd_GETS MM>O"), "a state called MM"),
    }
    for name, (content, why) in files.items():
        widget.open(tmp_path / name, content)
        assert widget.status.startswith(name) and why in widget.status
    with (tmp_path / "huge.txt").open("wb") as huge:
        huge.truncate(65 << 20)
    widget.send(tmp_path / "huge.txt")
    assert "65 MiB, and the limit is 64" in widget.status
    widget.press("Step")
    assert widget.status.startswith("Core 1 reads")


def test_a_files_text_stays_text(book, tmp_path):
    widget = Stepper(book)
    rows = trace("1 constructor M>M", *steal(2, 1)).replace("]\n", "] <i>comment</i>\n")
    widget.open(tmp_path / "<i>name.txt", f"<i>row</i>\n{rows}   7000   1  L1Ca")
    widget.press("Step")
    assert "Skipped 2 rows" in widget.text
    assert not book.find_all("[data-widget=coherence-gem5] i")


def test_what_is_cut_off_is_said_and_still_fits_a_phone(book, tmp_path):
    book.resize(375, 720)
    widget = Stepper(book)
    turns = [event for turn in range(2100) for event in steal((turn + 1) % 20, turn % 20)]
    others = [trace(*steal(2, 1), line=0x80 + 0x40 * index) for index in range(9)]
    widget.open(tmp_path / "many.txt", trace(*turns) + "".join(others))
    assert "agree at 2,000 of 2,000 steps" in widget.text
    assert "first 2,000 of this line’s 2,100 steps" in widget.text
    assert "first 17 of its 20 cores" in widget.text
    assert "busiest 8 of 10" in widget.text
    widget.go(18)
    assert "Core 18 writes: a miss, data from core 17" in widget.status
    assert book.run("return document.documentElement.scrollWidth") <= 375
    for control in book.find_all("[data-widget=coherence-gem5] :is(input, select, svg)"):
        assert control.accessible_name


def test_an_overlap_is_told_from_a_difference(book, tmp_path):
    widget = Stepper(book)
    events = [
        *["2 Load I>IS", "L2 L1_GETS MT>MT_IIB", "1 Fwd_GETS M>S", "1 Load S>S"],
        *["2 DataS_fromL1 IS>S", "L2 WB_Data MT_IIB>MT_SB", "L2 Unblock MT_SB>SS"],
        *["1 L1_Replacement S>I", "2 L1_Replacement S>I"],
        *["1 Load NP>IS", "L2 L1_GETS SS>SS", "1 Data_all_Acks IS>S"],
        *["L2 L2_Replacement_clean SS>I_I", "1 Inv S>I"],
    ]
    widget.open(tmp_path / "mine.txt", trace(*events))
    assert "Modified in core 1" in widget.status
    for said in [
        "partway through a miss by core 2",
        "data from core 1. The model’s states agree",
        "Core 1 evicts the line. The model’s states agree",
        "Core 2 evicts the line. The model’s states agree",
        "states differ. The model sees no other copy",
        "because L2 evicts it. The model’s states agree",
    ]:
        widget.press("Step")
        assert said in widget.status


def test_a_read_that_began_before_the_trace_and_was_overtaken(book, tmp_path):
    widget = Stepper(book)
    events = [
        *["1 Store S>SM", "L2 L1_UPGRADE SS>SS_MB", "2 Inv IS>IS_I", "1 Ack_all SM>M"],
        "2 Data_all_Acks IS_I>I",
    ]
    widget.open(tmp_path / "mine.txt", trace(*events))
    widget.go(2)
    assert "begun before the trace" in widget.status
    assert "states differ. An invalidation overtook the data" in widget.status
    assert (widget.row("gem5")[0], widget.row("MESI model")[0]) == ("M I", "S S")

"""Looks for the labs' references, variants and mutants in a stream of bytes, or in an image."""

import gzip
import os
import re
import shutil
import subprocess
import tarfile
import tempfile
from collections.abc import Iterable, Iterator
from functools import cache
from io import BufferedReader
from pathlib import Path
from typing import IO, cast

CHECKOUT = Path(__file__).resolve().parents[2]
# A shorter line could be anyone's.
SHORTEST = 30
SOLUTION = re.compile(r"// BEGIN SOLUTION\n(.*?)// END SOLUTION", re.DOTALL)
GZIP = b"\x1f\x8b"


def long_lines(text: str) -> set[str]:
    return {line for line in map(str.strip, text.splitlines()) if len(line) >= SHORTEST}


@cache
def fingerprints() -> dict[str, set[str]]:
    """For each file that holds a solution, its lines that the labs do not also give to learners."""
    secret: dict[str, set[str]] = {}
    given = [path.read_text() for path in CHECKOUT.glob("starter-code/*/src/**/*.rs")]
    for path in CHECKOUT.glob("labs/*/**/*.*"):
        name = path.relative_to(CHECKOUT)
        text = path.read_text()
        if name.parts[2] in ("variants", "mutants", "mutants.toml"):
            secret[str(name)] = long_lines(text)
        else:
            secret[str(name)] = long_lines("\n".join(SOLUTION.findall(text)))
            given.append(SOLUTION.sub("", text))
    public = "\n".join(given)
    own = {line for line in set().union(*secret.values()) if line not in public}
    return {name: lines & own for name, lines in secret.items() if lines & own}


def lines_in(stream: IO[bytes], lines: set[str]) -> set[str]:
    with tempfile.NamedTemporaryFile("w") as patterns, tempfile.TemporaryFile() as found:
        patterns.write("\n".join(lines))
        patterns.flush()
        command = ["grep", "--text", "--only-matching", "--fixed-strings", "--file", patterns.name]
        environment = {**os.environ, "LC_ALL": "C"}
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=found, env=environment
        ) as grep:
            assert grep.stdin is not None
            shutil.copyfileobj(stream, grep.stdin)
        assert grep.returncode in (0, 1)
        found.seek(0)
        return set(found.read().decode().splitlines())


def layers(image: str) -> Iterator[IO[bytes]]:
    """All that `docker save` writes, so also the files that a later layer hides."""
    with (
        subprocess.Popen(["docker", "save", image], stdout=subprocess.PIPE) as save,
        tarfile.open(fileobj=save.stdout, mode="r|") as archive,
    ):
        for member in filter(tarfile.TarInfo.isfile, archive):
            layer = cast(BufferedReader, archive.extractfile(member))
            is_packed = layer.peek(2).startswith(GZIP)
            yield cast(IO[bytes], gzip.GzipFile(fileobj=layer) if is_packed else layer)
    assert save.returncode == 0


def solutions_in(streams: Iterable[IO[bytes]]) -> set[str]:
    """The files of which over a quarter is there. A chapter may share a line or two with one."""
    lines = set().union(*fingerprints().values())
    found = set().union(*(lines_in(stream, lines) for stream in streams))
    return {name for name, own in fingerprints().items() if len(own & found) > len(own) / 4}

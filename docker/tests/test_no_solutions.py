"""The learner's image holds no solution. Each search is also shown one, which it must find."""

import subprocess

from containers import INSTRUCTOR, LEARNER, docker, output, run
from solutions import CHECKOUT, fingerprints, layers, solutions_in

REFERENCE = "labs/spsc/src/lib.rs"


def test_no_layer_holds_a_solutions_source():
    assert solutions_in(layers(LEARNER)) == set()


def test_the_search_finds_them_all_in_the_full_command():
    command = ["docker", "run", "--rm", INSTRUCTOR, "cat", "/opt/corelab/libexec/corelab"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as cat:
        found = solutions_in([cat.stdout])
    assert found == set(fingerprints())
    labs = {path.parent.name for path in CHECKOUT.glob("labs/*/lab.toml")}
    assert {name.split("/")[1] for name in found if "/src/" in name} == labs


def test_the_search_finds_one_that_a_later_layer_hides(tmp_path):
    (tmp_path / "solution").write_text((CHECKOUT / REFERENCE).read_text())
    (tmp_path / "Dockerfile").write_text("FROM scratch\nCOPY solution /a\nCOPY Dockerfile /a\n")
    image = output(docker("build", "--quiet", tmp_path)).strip()
    try:
        assert REFERENCE in solutions_in(layers(image))
    finally:
        docker("rmi", image)


def test_nothing_is_compiled_from_a_solution():
    # Compiled code names its source files, for its panics. The command lists the starters' names.
    labs = "|".join(path.parent.name for path in CHECKOUT.glob("labs/*/lab.toml"))
    search = ["grep", "-rlE", "--text", f"labs/({labs})/src/", "/opt/corelab"]
    search += ["--exclude=corelab", "--exclude=*.html", "--exclude=searchindex*"]
    assert run(LEARNER, *search).stdout == ""
    assert "simulator.wasm" in run(INSTRUCTOR, *search).stdout

import os
import re
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest
from api import PUBLIC_MODULES
from packaging.requirements import Requirement

import pixcol

ROOT = Path(__file__).parents[1]


def python(*arguments, cwd=None, **environment):
    command = [sys.executable, *arguments]
    env = os.environ | environment
    return subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True, check=False)


@pytest.mark.slow
def test_importing_loads_nothing_heavier_than_numpy(tmp_path):
    script = (
        "import sys, numpy; old = set(sys.modules); import pixcol; print(*set(sys.modules) - old)"
    )
    loaded = {name.split(".")[0] for name in python("-c", script, cwd=tmp_path).stdout.split()}
    standard = {*sys.stdlib_module_names, "_missing_stdlib_info"}  # Python 3.15 does not list it.
    assert loaded - standard - {"numpy"} == {"pixcol"}


@pytest.mark.slow
def test_the_pytest_plugin_loads_nothing_heavy(tmp_path):
    script = "import sys, pytest_pixcol; print({'numpy', 'pixcol'} & set(sys.modules))"
    assert python("-c", script, cwd=tmp_path).stdout == "set()\n"


def test_an_unbuilt_checkout_says_what_to_run(tmp_path):
    (tmp_path / "pixcol").mkdir()
    shutil.copy(pixcol.__file__, tmp_path / "pixcol")
    # -S leaves out an editable install's finder, which would supply the core.
    assert "pip install -e ." in python("-S", "-c", "import pixcol", cwd=tmp_path).stderr


@pytest.mark.slow
def test_an_editable_install_works_in_the_folder_above_a_clone_named_pixcol(tmp_path):
    (tmp_path / "pixcol").mkdir()
    assert python("-c", "from pixcol import Mask", cwd=tmp_path, PYTHONPATH="").stderr == ""


PRINT_SIMD = "import pixcol; print(pixcol.simd())"


@pytest.mark.slow
def test_an_unknown_instruction_set_is_reported_with_the_known_ones(tmp_path):
    done = python("-c", PRINT_SIMD, cwd=tmp_path, PIXCOL_SIMD="mmx")
    assert f"'scalar' or unset, not 'mmx'; using '{done.stdout.strip()}'" in done.stderr


@pytest.mark.slow
@pytest.mark.parametrize("simd", ["avx2", "scalar"])
def test_the_slower_kernels_pass_too(tmp_path, simd, left_out):
    if simd == "avx2" and pixcol.simd() != "avx512":
        left_out("the AVX-512 kernels, which this processor lacks")
    assert python("-c", PRINT_SIMD, cwd=tmp_path, PIXCOL_SIMD=simd).stdout == f"{simd}\n"
    names = "mask/test_mask", "mask/test_minkowski", "query/test_sweep", "query/test_sweep_batches"
    files = [ROOT / f"tests/core/{name}.py" for name in names]
    options = ["-q", "-p", "no:cacheprovider"]
    done = python("-m", "pytest", *options, *files, cwd=tmp_path, PIXCOL_SIMD=simd)
    assert done.returncode == 0, done.stdout


TYPED_GAME = """
import numpy as np
from pixcol import Body, Field, Level, Mask, Rule, Rules, Solid, World
from pixcol.platformer import Buttons, State, Tuning, step

Point = tuple[int, int]

def never_climb(field: Field, at: Point, towards: Point, whole_move: Point) -> Point:
    after = Rules()(field, at, towards, whole_move)
    return at if after[1] < at[1] else after

def forgets_delta(field: Field, position: Point, direction: Point) -> Point:
    return position

level = Level(np.zeros((9, 9)), outside={"bottom": "solid"})
field = level.field(Mask.box(2, 2, origin="midbottom"))
rules: list[Rule] = [never_climb, Rules(step_up=2)]
state = step(State(field, (4, 4), tuning=Tuning(rule=never_climb)), Buttons.LEFT | Buttons.JUMP)
x: int = field.move(state.position, [1, 0], rule=state.tuning.rule).position[0]
hits = field.sweep_many((0, 0), np.array([[5, 5]])).hit.sum()

world = World(level)
body = world.add(Body(field, (4.5, 4), rule=rules[0]))
body.rule, body.position = never_climb, np.array([3, 3])
world.add(Solid(Mask.disc(3), (0, 0))).velocity = (0.5, 0)
grounded: bool = body.move((0, 0.25)).on_ground

Tuning(rule=forgets_delta)  # type: ignore[arg-type]
field.contact((0, 0))[0]  # type: ignore[index]
"""


@pytest.mark.slow
def test_a_game_type_checks(tmp_path, package):
    """In strict mode an unneeded ignore is an error, so the last two lines must be rejected."""
    package("mypy")
    (tmp_path / "game.py").write_text(TYPED_GAME, "utf-8")
    options = ["--strict", "--follow-imports=silent"]
    done = python("-m", "mypy", *options, "game.py", cwd=tmp_path, MYPYPATH=str(ROOT))
    assert done.returncode == 0, done.stdout


def test_the_manual_mentions_every_public_function_and_class():
    manual = "".join(
        page.read_text("utf-8") for page in (ROOT / "docs").glob("*.md") if page.stem != "reference"
    )
    names = {name for module in PUBLIC_MODULES for name in import_module(module).__all__} - {"main"}
    assert {name for name in names if not re.search(rf"[`.]{name}\b", manual)} == set()


@pytest.mark.parametrize(
    ("platform", "machine", "version", "expected"),
    [
        ("linux", "x86_64", "3.14", ["<6,>=5.12"]),
        ("win32", "AMD64", "3.10", ["<6,>=5.12"]),
        ("darwin", "arm64", "3.12", ["<6,>=5.12"]),
        ("darwin", "x86_64", "3.13", ["==5.12.*"]),
        ("darwin", "x86_64", "3.14", []),
        ("linux", "x86_64", "3.15", []),
        ("linux", "aarch64", "3.12", []),
        ("win32", "ARM64", "3.12", []),
        ("emscripten", "wasm32", "3.13", []),
    ],
)
def test_moderngl_is_required_only_where_it_has_wheels(platform, machine, version, expected):
    project = pytest.importorskip("tomllib").loads((ROOT / "pyproject.toml").read_text("utf-8"))
    where = {"sys_platform": platform, "platform_machine": machine, "python_version": version}
    assert expected == [
        str(requirement.specifier)
        for requirement in map(Requirement, project["project"]["dependencies"])
        if requirement.name == "moderngl" and requirement.marker.evaluate(where)
    ]

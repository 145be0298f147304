"""`pixcol prove`, and the flags that it shares with `pixcol verify`."""

import inspect
from pathlib import Path

import pytest

from pixcol.testing import prove

RULES = """
from pixcol import Rules
def hop(field, position, direction, delta):
    after = Rules()(field, position, direction, delta)
    beyond = position[0] + 2 * direction[0], position[1]
    return beyond if after == position and not field.blocked(beyond) else after
def sinks(field, position, direction, delta):
    if "mud" in field.touching(position):
        return position[0], position[1] + 1
    return Rules()(field, position, direction, delta)
def lazy(field, position, direction, delta):
    return position
def placed(field, position, direction, delta):
    return position if position[1] > 200 else Rules()(field, position, direction, delta)
def hurried(field, position, direction, delta):
    return Rules(step_up=2 if abs(delta[0]) > 1 else 1)(field, position, direction, delta)
"""


@pytest.fixture(autouse=True)
def files(run):
    Path("mine.py").write_text(RULES)
    Path("level.csv").write_text("0,1,0,1,0\n" * 5)


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("--step-up 2", 0, "every collider"),
        ("mine.py:hop", 1, "never_through: "),
        ("mine.py:hop --no-never-through --no-splittable", 0, "Every level"),
        ("mine.py:hop --collider 2x2 --no-one-way", 0, "this 2x2 collider"),
        ("mine.py:sinks", 1, "sensors 'mud'"),
        ("mine.py:sinks --sensor mud --sensor ice", 1, "never_inside: "),
        ("mine.py:lazy --makes-progress", 1, "makes_progress: "),
        ("mine.py:hurried", 1, "--no-splittable"),
        ("--down -1,0", 0, "down=(-1, 0)"),
        ("--no-one-way", 0, "no one-way platforms"),
    ],
)
def test_prove(run, arguments, status, words):
    found, out, err = run("prove", *arguments.split(), "--max-speed", 2)
    assert (found, words in out, err) == (status, True, "")


def test_an_undecided_proof_fails_and_names_the_flag_to_lower(run, monkeypatch):
    monkeypatch.setattr("pixcol.testing._prove.prover._FOR_CLAIMS", 50)
    status, out, _ = run("prove", "--max-speed", 1)
    assert (status, out.startswith("Not proved: "), "a lower --max-speed" in out) == (1, True, True)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("mine.py:placed", "line 14"),
        ("mine.py", "must be FILE.py:NAME"),
        ("mine.py:hop --step-up 2", "excludes flags"),
        ("--max-speed 65", "from 1 to 64"),
    ],
)
def test_prove_refuses(run, arguments, words):
    status, out, err = run("prove", *arguments.split())
    assert (status, out, words in err) == (1, "", True)


def test_a_refusal_shows_the_rule_s_code_on_a_line_of_its_own(run):
    _, place, code, advice = run("prove", "mine.py:placed")[2].splitlines()
    assert (place, code) == ('  File "mine.py", line 14', RULES.splitlines()[13])
    assert advice == "`verify` can still check it on a level."


def test_prove_has_a_flag_for_every_option(run):
    out = run("prove", "--help")[1]
    for name in [*inspect.signature(prove).parameters][1:]:
        assert f"--{name.replace('_', '-').replace('sensors', 'sensor')}" in out


def test_verify_can_stop_at_the_first_fault(run):
    command = ["verify", "level.csv", "1x1", "--tile-size", 1, "--values", 1]
    whole = run(*command, "--rule", "mine.py:hop")
    first = run(*command, "--rule", "mine.py:hop", "--fail-fast")
    assert (whole[0], first[0]) == (1, 1)
    assert "never_through: " in first[1]
    assert first[1].splitlines()[0] != whole[1].splitlines()[0]


def test_verify_takes_down(run):
    command = ["verify", "level.csv", "1x1", "--tile-size", 1, "--values", 1, "--keeps-ground"]
    assert run(*command)[0] == 0
    assert "walking on the ground" in run(*command, "--down", "none")[2]

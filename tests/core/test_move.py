import threading

import draws
import model
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pixcol import Level, Mask, Rules

options = st.fixed_dictionaries(
    {"step_up": st.integers(0, 4), "step_down": st.none() | st.integers(0, 4)}
)


def trials(rng, field, count):
    """Starts, most of them dropped onto the ground, and deltas."""
    starts = np.array(draws.positions(rng, field.level, count, margin=1))
    starts = field.sweep_many(
        starts, starts + rng.choice([0, 50, 50], (count, 1)) * (0, 1)
    ).position
    deltas = rng.integers(-6, 7, (count, 2)) * rng.choice([0, 1, 1, 1], (count, 2))
    return list(map(tuple, starts.tolist())), list(map(tuple, deltas.tolist()))


@given(draws.terrains(), draws.colliders(3), draws.outsides, options, draws.rngs)
def test_moves(solid, collider, outside, options, rng):
    field = Level(solid, outside=outside).field(collider)
    slow, slow_rule = model.Field(solid, collider, outside), model.rules(**options)
    starts, deltas = trials(rng, field, 25)
    rule = Rules(**options)
    many = field.move_many(starts, deltas, rule=rule)
    assert field.move_many(starts, deltas, rule=slow_rule) == many
    for row, (start, delta) in enumerate(zip(starts, deltas, strict=True)):
        move, expected = field.move(start, delta, rule=rule), slow.move(start, delta, slow_rule)
        assert model.attributes(move, expected) == expected
        assert all(np.array_equal(getattr(many, name)[row], expected[name]) for name in expected)
        assert field.move(start, delta, rule=lambda *step: rule(*step)) == move


@pytest.fixture
def floor():
    return Level(Mask.box(20, 1, origin=(0, -5))).field(Mask.box(1, 1))


def test_a_rule_gets_each_step_and_then_the_two_wall_probes(floor):
    calls = []

    def rule(field, position, direction, delta):
        calls.append((position, direction, delta))
        assert field is floor
        return model.add(position, direction)

    floor.move((0, 0), (1, 1), rule=rule)
    assert calls == [
        ((0, 0), (1, 0), (1, 1)),
        ((1, 0), (0, 1), (1, 1)),
        ((1, 1), (-1, 0), (-1, 0)),
        ((1, 1), (1, 0), (1, 0)),
    ]


def test_a_python_rule_runs_on_the_calling_thread(floor):
    threads = set()

    def rule(field, position, direction, delta):
        threads.add(threading.get_ident())
        return position

    floor.move_many(np.zeros((200, 2)), (1, 0), rule=rule, threads=4)
    assert threads == {threading.get_ident()}


@pytest.mark.parametrize(
    ("answer", "error", "words"),
    [((3, 5), ValueError, "blocked"), ((0.5, 0), ValueError, "whole"), (None, TypeError, "pair")],
)
def test_a_bad_answer_is_an_error(floor, answer, error, words):
    with pytest.raises(error, match=f"rule's answer.*{words}"):
        floor.move((0, 0), (1, 0), rule=lambda *_: answer)
    with pytest.raises(error, match="row 1"):
        floor.move_many([(0, 5), (0, 0)], (1, 0), rule=lambda *_: answer)


def test_a_rules_exception_passes_through(floor):
    with pytest.raises(ZeroDivisionError):
        floor.move((0, 0), (1, 0), rule=lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        floor.move_many([(0, 0)], (1, 0), rule=lambda *_: 1 / 0)


def test_rules_are_final_values():
    assert Rules(step_up=3) == Rules(step_up=3, step_down=3) != Rules(step_up=3, step_down=1)
    assert len({Rules(), Rules(step_up=1)}) == 1
    with pytest.raises(AttributeError):
        Rules().step_up = 2
    with pytest.raises(TypeError):
        type("Mine", (Rules,), {})


def test_results_are_values_but_not_tuples(floor):
    for query in (floor.move, floor.sweep):
        result = query((0, 0), (0, 9))
        assert {result: "found"}[query((0, 0), (0, 9))] == "found"
        assert result != query((0, 0), (0, 1))
        assert not isinstance(result, tuple)
        assert "(position=(0, 4), " in repr(result)
        with pytest.raises(AttributeError):
            result.position = (0, 0)

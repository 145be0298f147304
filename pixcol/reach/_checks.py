"""Checks a search's answers against the user's own controller."""

from __future__ import annotations

import random
from collections.abc import Sequence
from typing import Any

from pixcol._base.types import Point
from pixcol.reach._conditions import Condition
from pixcol.reach._route import Route
from pixcol.reach._states import position_of
from pixcol.reach._steps import StepLearner, Steps

# Trials of whether merged states act alike
_TRIALS, _TRIALS_A_VARIANT, _FRAMES_A_TRIAL = 200, 10, 20
_OVERLOOKED = "Note that == overlooks attributes with compare=False, and the sign of 0.0"


def replay(
    steps: Steps,
    start: Any,
    frames: Sequence[tuple[int, Point]],
    avoid: Condition | None,
    goal: Condition | None,
) -> Route:
    """`frames` has the index of each input, and the position to which the search says it leads."""
    states = [start]

    def diverged(how: str) -> ValueError:
        causes = "simplify changes what a state does later, or " * bool(steps.simplify)
        return ValueError(
            f"the route diverged when it was replayed through step: after {len(states) - 1} of "
            f"{len(frames)} frames, {how}. The cause is that {causes}step is not a pure function "
            "of the state's compared attributes, or has changed since the search. {_OVERLOOKED}"
        )

    for input, expected in frames:
        states.append(steps.step(states[-1], steps.inputs[input]))
        if (position := position_of(steps.simplified(states[-1]))) != expected:
            raise diverged(f"the player is at {position} and not at {expected}")
        if avoid and avoid.is_met(states[-1]):
            raise diverged("the player meets avoid")
    if goal and not goal.is_met(states[-1]):
        raise diverged("the player does not meet the goal")
    return Route(tuple(steps.inputs[input] for input, _ in frames), tuple(states))


def check_variants(learner: StepLearner) -> None:
    """Looks for a state that acts unlike one that it was merged with, as a "no" has no replay."""
    rng, inputs = random.Random(0), learner.steps.inputs
    variants = [variant for all in learner.modes.variants.values() for variant in all]
    trials = rng.sample(variants, min(len(variants), _TRIALS))
    for mode, position in trials * min(_TRIALS_A_VARIANT, _TRIALS // max(len(trials), 1)):
        field = learner.field(mode.field)
        if not field.blocked(position):  # Otherwise, it was met in another level.
            played = [rng.choice(inputs)]
            while len(played) < _FRAMES_A_TRIAL:
                played.append(played[-1] if rng.random() < 0.7 else rng.choice(inputs))
            _play_side_by_side(learner, mode.state(field, position), played)


def _play_side_by_side(learner: StepLearner, first: Any, inputs: list[Any]) -> None:
    steps = learner.steps
    full, simple = first, steps.simplified(first)
    for frames, input in enumerate(inputs, 1):
        full = steps.step(full, input)
        simple = steps.simplified(steps.step(learner.representative(simple), input))
        if position_of(steps.simplified(full)) != position_of(simple):
            rule = "simplify must give an equivalent state, and " * bool(steps.simplify)
            raise ValueError(
                f"{rule}states that are equal must act alike, but {first!r:.1000} and the state "
                f"that it was taken for diverge after the inputs {inputs[:frames]!r:.1000}. "
                f"{_OVERLOOKED}"
            )

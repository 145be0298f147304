"""Route, and the replay that checks each one against the user's own controller."""

from __future__ import annotations

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, final

from pixcol._base.types import Point
from pixcol._storage import (
    store,
)
from pixcol.reach._conditions import Condition
from pixcol.reach._states import position_of
from pixcol.reach._steps import StepLearner, Steps

# Trials of whether merged states act alike
_TRIALS, _TRIALS_A_VARIANT, _FRAMES_A_TRIAL = 200, 10, 20
_OVERLOOKED = "Note that == overlooks attributes with compare=False, and the sign of 0.0"


@final
@dataclass(frozen=True, repr=False)
class Route:
    """The inputs that take the player from the start to a goal, and the states on the way.

    In a notebook, it shows as a picture.

    Attributes
    ----------
    inputs : tuple
        One of the controller's inputs for each frame. It is empty if the start meets the goal.
    states : tuple
        The start, and then the state after each frame. These are what the controller's own `step`
        returned, and are not simplified.

    Examples
    --------
    >>> from pixcol import Level, Mask
    >>> from pixcol.platformer import State
    >>> from pixcol.reach import Controller
    >>> level = Level(Mask.from_text("....\\n####"), sensors={"exit": Mask.from_text("...#")})
    >>> route = Controller().find_route(State(level.field([[1]]), (0, 0)), "exit")
    >>> route.states[0].position, route.states[-1].touched
    ((0, 0), frozenset({'exit'}))
    """

    inputs: tuple[Any, ...]
    states: tuple[Any, ...]

    def __repr__(self) -> str:
        first, last = position_of(self.states[0]), position_of(self.states[-1])
        return f"<Route of {len(self.inputs):,} frames from {first} to {last}>"

    def _repr_png_(self) -> bytes:
        """Return the picture with which a notebook shows this."""
        from pixcol._draw.canvas import png_bytes
        from pixcol.reach._pictures import of_route

        return png_bytes(of_route(self).image())

    def _save(self) -> dict[str, Any]:
        return {"inputs": self.inputs, "states": self.states}

    @classmethod
    def _load(cls, stored: dict[str, Any]) -> Route:
        return cls(**stored)


def check_route(value: object) -> Route:
    if not isinstance(value, Route):
        hint = "; a search gives None if there is no route" * (value is None)
        raise TypeError(f"route must be a Route from pixcol.reach, not {value!r:.80}{hint}")
    return value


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


store(Route, 1, Route._save, Route._load)

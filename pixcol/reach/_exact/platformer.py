"""The arguments of `Controller()`, for pixcol.platformer."""

from __future__ import annotations

from dataclasses import replace

from pixcol._core import CompiledRuleBase, Rules
from pixcol.platformer import Buttons, State, Tuning, step

__all__ = ["INPUTS", "is_unchanged", "simplify", "step"]

# LEFT with RIGHT is the same as neither.
INPUTS = tuple(
    down | jump | steering
    for down in (Buttons.NONE, Buttons.DOWN)
    for jump in (Buttons.NONE, Buttons.JUMP)
    for steering in (Buttons.NONE, Buttons.RIGHT, Buttons.LEFT)
)


def simplify(state: State) -> State:
    """Forgets what the next frame does not read. A countdown of 1 ends before it is used again."""
    return replace(
        state,
        velocity=(0, state.velocity[1]),
        held=state.held & Buttons.JUMP,
        coyote=state.coyote if state.coyote > 1 else 0,
        buffered=state.buffered if state.buffered > 1 else 0,
    )


def is_unchanged(
    its_step: object, inputs: tuple[object, ...], its_simplify: object, start: object
) -> bool:
    """Whether a controller and its start are made only of pixcol's parts, which are pure."""
    return (
        its_step is step
        and its_simplify in (simplify, None)
        and all(type(buttons) is Buttons for buttons in inputs)
        and type(start) is State
        and type(start.tuning) is Tuning
        and isinstance(start.tuning.rule, Rules | CompiledRuleBase)
    )

"""Time pixcol.reach against a plain Python breadth-first search with the same `step`.

It reads two third-party levels from the folder named `shared` beside the checkout.
"""

import math
import sys
import time
from collections import deque
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from harness import Report, best_times, check_equal, format_duration, resident_bytes
from users_platformer import Buttons, State, step

from pixcol import Field, Mask, load, platformer
from pixcol.reach import Controller

SHARED = Path(__file__).parents[2] / "shared"
INPUTS = [Buttons(buttons.value) for buttons in Controller().inputs]
PLAIN_STATES = 20_000  # The plain search would take hours, so its rate is measured on this many.
FIRST_STATES = 5000  # `explore` has not given up by then.


def simplify(state):
    held = state.held & Buttons.JUMP
    return replace(state, velocity=(0, state.velocity[1]), held=held, coyote=0, buffered=0)


def timed(function, *arguments):
    began = time.perf_counter()
    result = function(*arguments)
    return result, time.perf_counter() - began


class Skater(NamedTuple):
    field: Field
    position: tuple
    velocity: tuple = (0.0, 0.0)
    rest: tuple = (0.0, 0.0)


def skate(state, input):
    """It accelerates in tenths, so nearly every state has a mode of its own."""
    (push, jumps), (vx, vy) = input, state.velocity
    vx = max(-2.0, min(vx + 0.3 * push, 2.0)) * 0.9
    vy = -3.3 if jumps and not state.field.can_step(state.position, (0, 1)) else min(vy + 0.2, 4.0)
    (rest_x, dx), (rest_y, dy) = math.modf(state.rest[0] + vx), math.modf(state.rest[1] + vy)
    move = state.field.move(state.position, (dx, dy))
    velocity = 0.0 if move.blocked_x else vx, 0.0 if move.blocked_y else vy
    return Skater(state.field, move.position, velocity, (rest_x, rest_y))


def plain_search(player, start):
    seen, queue = {start}, deque([start])
    step, inputs, simplify = player.step, player.inputs, player.simplify
    for _ in range(PLAIN_STATES):
        state = queue.popleft()
        for input in inputs:
            after = simplify(step(state, input)) if simplify else step(state, input)
            if after not in seen:
                seen.add(after)
                queue.append(after)


def plain_search_by_frames(player, start):
    """Like `explore`, it finishes the frame in which it passes its limit."""
    seen = frame = {start}
    while len(seen) <= FIRST_STATES:
        frame = {player.step(state, input) for state in frame for input in player.inputs} - seen
        seen = seen | frame


def explore_row(report, name, player, start, target, expected=None):
    """The plain search is timed before and after, and the quicker time counts."""
    _, before = timed(plain_search, player, start)
    found, seconds = timed(lambda: player.explore(start, progress=False))
    _, after = timed(plain_search, player, start)
    if expected:
        check_equal(name, (found.states, found.positions.count()), expected)
    ours, plain = found.states / seconds, PLAIN_STATES / min(before, after)
    cells = f"{found.states:,}", format_duration(seconds), f"{ours:,.0f}", f"{plain:,.0f}"
    report.row(name, *cells, *report.at_least(ours / plain, target))


def give_up_rows(report, field):
    player = Controller(skate, [(push, jumps) for push in (0, 1, -1) for jumps in (False, True)])
    start = Skater(field, (64, 112))
    found, seconds = timed(lambda: player.explore(start, progress=False))
    check_equal("complete", found.complete, False)
    limit = report.at_most(seconds / 10, 1)
    report.row("Giving up on speeds in tenths", format_duration(seconds), "10 s", *limit)
    tuning = platformer.Tuning(walk_speed=1.2, jump_speed=2.3, gravity=0.1, rising_gravity=0.1)
    own = platformer.State(field, (64, 112), tuning=tuning)
    found, seconds = timed(lambda: Controller().explore(own, progress=False))
    check_equal("complete", found.complete, False)
    limit = report.at_most(seconds / 5, 1)
    report.row("Giving up on the platformer in tenths", format_duration(seconds), "5 s", *limit)
    ours, plain = best_times(
        lambda: player.explore(start, max_states=FIRST_STATES, progress=False),
        lambda: plain_search_by_frames(player, start),
        repeats=3,
    )
    times = map(format_duration, (ours, plain))
    report.row("Its first states, and a plain search", *times, *report.at_most(ours / plain, 2))


def main():
    report = Report(__doc__)
    if not SHARED.is_dir():
        sys.exit(f"{SHARED} is missing")
    demo = load(SHARED / "reference-demo/level.png", outside="solid")
    path = next(SHARED.rglob("Typical_2D_platformer_example.ldtk"))
    ldtk = load(
        path,
        layer="Collisions",
        level="Your_typical_2D_platformer",
        values=["dirt", "stone"],
        outside="solid",
    )
    start = State(demo.field(Mask.box(8, 8)), (64, 112))
    player, counts = Controller(step, INPUTS, simplify), (11_403_563, 7_040)

    report.table("Work", "States", "Time", "States a second", "Plain search", "Speed-up", "Target")
    explore_row(report, "The demo", player, start, 100, counts)
    player = Controller(step, INPUTS, simplify, reuse=True)
    player.explore(start, progress=False)
    explore_row(report, "The demo again, with `reuse=True`", player, start, 1000, counts)
    demo.erase(Mask.disc(16), (50, 40))  # a hole through the island
    demo.draw(Mask.box(20, 4), (70, 70))  # a new ledge
    explore_row(report, "The demo after an edit, with `reuse=True`", player, start, 1000)
    large = State(ldtk.field(Mask.box(12, 22)), (180, 186))
    name, fresh = "The LDtk level", Controller(step, INPUTS, simplify)
    explore_row(report, name, fresh, large, 400, (70_411_025, 70_966))

    report.table("Work", "pixcol", "Compared with", "Ratio", "Target")
    give_up_rows(report, start.field)
    peak = resident_bytes("VmHWM") / 1e9
    report.row("Peak memory of the process", f"{peak:.2f} GB", "1 GB", *report.at_most(peak, 1))
    own, right = platformer.State(start.field, start.position), platformer.Buttons.RIGHT
    now, copy = best_times(
        lambda: [platformer.step(own, right) for _ in range(1000)],
        lambda: [step(start, Buttons.RIGHT) for _ in range(1000)],
    )
    times = (format_duration(seconds / 1000) for seconds in (now, copy))
    report.row("`platformer.step`, and the copy", *times, *report.at_least(copy / now, 1))
    report.finish()


if __name__ == "__main__":
    main()

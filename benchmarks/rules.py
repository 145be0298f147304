"""Time rules that are written in Python, compiled and traced, against the built-in Rules()."""

import sys
from functools import partial
from pathlib import Path

import numpy as np
import scenes
from harness import Report, best_times, check_equal, format_duration
from movement import ground_positions

from pixcol import Level, Mask, Rules, compile_rule
from pixcol.testing import prove, verify

sys.path.append(str(Path(__file__).parents[1] / "tests/support"))
import good_rules

RULES = [good_rules.ledge_assist, good_rules.dash, good_rules.ladder, good_rules.stays_on_ledges]
BUILT_IN = Rules()


def ledge_assist_through_roofs(field, position, direction, delta):
    """The tutorial's first version, which has a fault."""
    after = Rules()(field, position, direction, delta)
    on_ground = not field.can_step(position, (0, 1))
    if after != position or direction[0] == 0 or on_ground:
        return after
    x, y = position
    for rise in (2, 3):
        if not field.blocked((x + direction[0], y - rise)):
            return x + direction[0], y - rise
    return position


def field_for(rule, cave):
    """Sensors slow every move, which would hide a rule's own cost. So only `ladder` gets any."""
    ladders = np.broadcast_to(np.arange(cave.shape[1]) % 64 < 4, cave.shape)
    sensors = {"ladder": ladders} if rule is good_rules.ladder else {}
    return Level(cave, sensors=sensors, outside="solid").field(Mask.box(8, 8))


def moving(report, cave):
    """Half of the moves start on the ground, and half of all moves are horizontal."""
    field, count = field_for(BUILT_IN, cave), 10_000
    in_the_air, _ = scenes.segments(report.rng, cave, count // 2, 0)
    starts = np.vstack([ground_positions(report.rng, field, cave, count // 2), in_the_air])
    starts = report.rng.permutation(starts).astype(np.int32)
    deltas = report.rng.integers(-8, 9, (count, 2), np.int32)
    deltas[::2, 1] = 0
    pairs = [(tuple(a), tuple(b)) for a, b in zip(starts.tolist(), deltas.tolist(), strict=True)]

    def one_by_one(rule):
        for position, delta in pairs:
            field.move(position, delta, rule=rule)

    def in_a_batch(rule):
        return field.move_many(starts, deltas, rule=rule, threads=1).position

    report.table("Rule", "Call", "`Rules()`", "Not compiled", "Compiled", "Ratio", "Target")
    for rule in RULES:
        compiled, field = compile_rule(rule), field_for(rule, cave)
        check_equal(rule.__name__, in_a_batch(compiled), in_a_batch(rule))
        for name, call in (("move", one_by_one), ("move_many", in_a_batch)):
            base, fast = best_times(partial(call, BUILT_IN), partial(call, compiled), repeats=60)
            (slow,) = best_times(partial(call, rule), repeats=3)
            times = (format_duration(seconds / count) for seconds in (base, slow, fast))
            report.row(f"`{rule.__name__}`", f"`{name}`", *times, *report.at_most(fast / base, 1.5))


def verifying(report, cave):
    """The times include tracing the rule. `Rules()` is checked up to the same speed."""
    report.table("Rule", "`verify` with `Rules()`", "With the rule", "Ratio", "Target")
    for rule in RULES:
        check = partial(verify, field_for(rule, cave[:128, :128]), progress=False)
        check = partial(check, splittable=rule is not good_rules.dash)
        found = check(rule=rule)
        check_equal(rule.__name__, found.ok, True)
        base, ours = best_times(
            partial(check, max_speed=found.max_speed), partial(check, rule=rule), repeats=3
        )
        times = map(format_duration, (base, ours))
        report.row(f"`{rule.__name__}`", *times, *report.at_most(ours / base, 2))


def proving(report):
    report.table("Rule", "`compile_rule`", "`prove`", "Result", "Share of 1 s", "Target")
    for rule in [ledge_assist_through_roofs, *RULES]:
        check = partial(prove, rule, splittable=rule is not good_rules.dash)
        found = check()
        check_equal(rule.__name__, found.ok, rule in RULES)
        compiling, seconds = best_times(partial(compile_rule, rule), check, repeats=3)
        result = "proved" if found.ok else "fault found"
        times = map(format_duration, (compiling, seconds))
        report.row(f"`{rule.__name__}`", *times, result, *report.at_most(seconds, 1))


def main():
    report = Report(__doc__)
    cave = scenes.cave(report.rng)
    moving(report, cave)
    verifying(report, cave)
    proving(report)
    report.finish()


if __name__ == "__main__":
    main()

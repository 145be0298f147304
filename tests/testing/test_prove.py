"""prove, against planted faults and against verify on real levels."""

import random

import faulty
import good_rules
import numpy as np
import pytest
from random_rules import random_rule

from pixcol import Level, Mask, Rules, compile_rule
from pixcol._trace.compiled import compile_for
from pixcol._trace.rule_tree import Scope
from pixcol.testing import Scene, prove, verify
from pixcol.testing._prove import prover

ALL = dict.fromkeys(["reversible", "keeps_ground", "makes_progress"], True)
PLANTED = [
    (faulty.hops_thin_walls, "never_through", {}),
    (faulty.squeezes_through_diagonals, "never_through", {}),
    (faulty.climbs_higher_to_the_left, "mirrored", {}),
    (faulty.climbs_without_looking, "never_inside", {}),
    (faulty.climbs_higher_when_fast, "splittable", {}),
    (faulty.ignores_platforms, "never_through", {}),
    (faulty.dashes_through_roofs, "never_through", {}),
    (faulty.flies_off_slopes_when_fast, "keeps_ground", {"keeps_ground": True}),
    (faulty.will_not_step_down, "reversible", {"reversible": True}),
    (faulty.never_moves, "makes_progress", {"makes_progress": True}),
    (faulty.moves_backwards, "makes_progress", {"makes_progress": True}),
    (faulty.blown_by_wind, "mirrored", {}),
]


def broken(report):
    return {failure.property for failure in report.failures}


def confirmed(failure, rule):
    """Whether verify finds the same fault at the failure's position, in the failure's field."""
    speed, region = max(map(abs, failure.delta)), (*failure.position, 1, 1)
    found = verify(failure.field, rule=rule, region=region, max_speed=speed, **ALL)
    return failure.property in broken(found)


@pytest.mark.parametrize(("rule", "name", "options"), PLANTED)
def test_a_planted_fault_is_found_with_no_level(rule, name, options):
    report = prove(rule, max_speed=5, **options)
    (failure,) = (failure for failure in report.failures if failure.property == name)
    assert confirmed(failure, rule)
    namespace = dict(vars(faulty))
    exec(failure.test, namespace)
    with pytest.raises(AssertionError, match=name):
        namespace[f"test_{name}"](Scene)
    drawing = failure.test.split('"""')[1].split()
    assert max(len(drawing), len(drawing[0])) <= 8


@pytest.mark.parametrize("rule", [faulty.trips_at_one_place_and_speed, faulty.hops_on_one_column])
def test_a_fault_that_hides_at_a_position_is_never_proved_away(rule):
    with pytest.raises(ValueError, match="cannot be proved"):
        prove(compile_for(rule, Scope()))
    with pytest.raises(ValueError, match=r"(?s)cannot be proved.*faulty\.py.*position"):
        prove(rule)


def test_the_report_says_what_was_proved():
    report = prove(good_rules.ledge_assist)
    assert repr(report) == (
        "Every level (with any one-way platforms and any sensors), with every collider, at speeds "
        "up to 16 px on each axis: all hold (never_inside, never_through, mirrored, splittable)"
    )


def test_a_proof_holds_only_within_its_scope():
    assert prove(faulty.dashes_through_roofs, max_speed=4)
    assert prove(faulty.ignores_platforms, one_way=False, max_speed=2)


def test_a_wide_collider_cannot_hop_a_wall_by_one_pixel():
    def hops(collider):
        return prove(faulty.hops_thin_walls, collider=collider, max_speed=2)

    assert hops(Mask.box(2, 3))
    (failure,) = hops(Mask.box(1, 3)).failures
    assert (failure.field.collider, confirmed(failure, faulty.hops_thin_walls)) == (
        Mask.box(1, 3),
        True,
    )


def test_a_rule_that_can_raise_is_not_proved():
    def fragile(field, position, direction, delta):
        return position if field.can_step(position, (0, -1)) else 1 / 0

    with pytest.raises(ValueError, match="ZeroDivisionError"):
        prove(fragile)


def test_running_out_of_work_is_not_a_proof(monkeypatch):
    monkeypatch.setattr(prover, "_FOR_CLAIMS", 50)
    report = prove(Rules(), max_speed=1)
    assert (report.ok, report.failures, "never_inside" in report.undecided) == (False, (), True)
    with pytest.raises(AssertionError, match=r"^Not proved: never_inside, "):
        report.assert_ok()
    assert not any(words in repr(report) for words in ("0 of", "hold"))


@pytest.mark.parametrize("one_way", [True, False])
def test_a_rule_that_follows_every_slope_it_climbs_keeps_the_ground(one_way):
    prove(Rules(step_up=2), one_way=one_way, keeps_ground=True).assert_ok()
    failures = prove(Rules(step_up=2, step_down=1), one_way=one_way, keeps_ground=True).failures
    assert [failure.property for failure in failures] == ["keeps_ground"]


@pytest.mark.parametrize("down", [(0, -1), (1, 0), None])
def test_any_down(down):
    prove(Rules(step_up=2), down=down, max_speed=3).assert_ok()
    failures = prove(faulty.hops_thin_walls, down=down, max_speed=1).failures
    assert (failures[0].property, failures[0].field.down) == ("never_through", down)


@pytest.mark.slow
@pytest.mark.parametrize(
    "rule",
    [
        Rules(step_up=8),
        Rules(step_up=2, corner_correction=2, ceiling_slide=1, diagonal_slide=1),
        compile_rule(good_rules.ledge_assist),
    ],
    ids=str,
)
def test_good_rules_are_proved(rule):
    prove(rule, makes_progress=True).assert_ok()


@pytest.mark.slow
@pytest.mark.parametrize(
    "rule",
    [
        Rules(step_up=4),
        Rules(step_up=2, one_way_slopes=True),
        Rules(step_up=2, ceiling_slide=2, corner_correction=3),
        good_rules.stays_on_ledges,
    ],
    ids=str,
)
@pytest.mark.parametrize("options", [{}, {"one_way": False}, {"collider": Mask.box(6, 8)}], ids=str)
def test_every_property_of_an_ordinary_rule_is_decided(rule, options):
    report = prove(rule, **options, **ALL)
    assert (report.undecided, "keeps_ground" in broken(report)) == ((), False)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(24))
def test_nothing_that_was_proved_breaks_on_random_levels(seed):
    rng, rule = np.random.default_rng(seed), random_rule(seed, position=False)
    shape = random.Random(seed).choice([None, None, Mask.box(2, 2), Mask.from_text("#.\n##")])
    down = (0, 1) if seed % 2 else [(0, -1), (1, 0), (-1, 0)][seed % 3]
    report = prove(rule, collider=shape, sensors=["a", "b"], down=down, max_speed=2, **ALL)
    assert all(confirmed(failure, rule) for failure in report.failures)
    proved = set(report.properties) - broken(report) - set(report.undecided)
    for density in (0.1, 0.3, 0.5):
        solid, one_way, a, b = rng.random((4, 30, 30)) < density / (2 if shape else 1)
        level = Level(solid, one_way=one_way, sensors={"a": a, "b": b})
        found = verify(level.field(shape or [[1]], down=down), rule=rule, max_speed=2, **ALL)
        assert not proved & broken(found)

import multiprocessing
import pickle
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import faulty
import good_rules
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from pixcol import Area, Level, Mask, Rules, Solid, World, load
from pixcol._trace.moves import has_route
from pixcol.testing import Scene, _tracing, compare, strategies, verify

COURSE = Scene("""
    ......................#...
    .#...........@........#...
    ..#...................#...
    ...#.......=======....#...
    ....#.................#...
    .....#................#...
    ......#....#....##....#...
    .......#..###...##....#...
    ##########################
""").field
RULES = [
    Rules(),
    Rules(step_up=0),
    Rules(step_up=3, step_down=2),
    Rules(corner_correction=3),
    Rules(ceiling_slide=2),
    Rules(step_up=0, diagonal_slide=2),
    Rules(step_up=2, corner_correction=2, ceiling_slide=1, diagonal_slide=1),
]


def run_test(source):
    namespace = vars(faulty) | {"Rules": Rules}
    exec(source, namespace)
    (test,) = (value for name, value in namespace.items() if name.startswith("test_"))
    test(Scene)


@pytest.mark.parametrize(
    ("rule", "name", "options"),
    [
        (faulty.hops_thin_walls, "never_through", {}),
        (faulty.squeezes_through_diagonals, "never_through", {}),
        (faulty.climbs_higher_to_the_left, "mirrored", {}),
        (faulty.trips_at_one_place_and_speed, "mirrored", {}),
        (faulty.climbs_without_looking, "never_inside", {}),
        (faulty.climbs_higher_when_fast, "splittable", {}),
        (faulty.ignores_platforms, "never_through", {}),
        (
            faulty.flies_off_slopes_when_fast,
            "keeps_ground",
            {"keeps_ground": True, "splittable": False},
        ),
        (faulty.will_not_step_down, "reversible", {"reversible": True}),
    ],
)
@pytest.mark.slow
def test_a_planted_fault_is_caught_with_a_small_scene_that_fails(rule, name, options):
    report = verify(COURSE, rule=rule, max_speed=3, progress=False, **options)
    failure = report.failures[0]
    assert (report.ok, bool(report), failure.property) == (False, False, name)
    drawing = failure.test.split('"""')[1].split()
    assert max(len(drawing), len(drawing[0])) <= 6
    with pytest.raises(AssertionError, match=name):
        run_test(failure.test)
    run_test(failure.test.replace(rule.__name__, "good"))
    with pytest.raises(AssertionError, match=f"In {failure.count:,} move"):
        report.assert_ok()
    others = verify(COURSE, rule=rule, max_speed=1, progress=False, **{name: False}).failures
    assert name not in [failure.property for failure in others]


def test_counts_are_of_every_free_position_and_delta():
    seen = set()
    field = Level(Mask.from_text("#..\n...")).field(Mask.box(2, 1, origin=(5, 5)))
    report = verify(field, max_speed=1, properties={"x": lambda _, at, by, __: seen.add((at, by))})
    # The collider's box overlaps or touches the level's at 6x4 positions, and two are blocked.
    assert (report.positions, report.moves, len(seen), report.ok) == (22, 198, 198, True)


def never_rises(field, position, delta, move):
    assert move.position[1] >= position[1] + min(delta[1], 0)


def test_a_users_property():
    assert verify(
        COURSE, rule=Rules(step_up=0), max_speed=1, properties={"never rises": never_rises}
    )
    (failure,) = verify(COURSE, max_speed=1, properties={"never rises": never_rises}).failures
    assert "properties={'never rises': never_rises}" in failure.test
    assert not verify(COURSE, max_speed=1, properties={"no": lambda *_: False})
    with pytest.raises(ValueError, match="built-in name 'makes_progress'"):
        verify(COURSE, properties={"makes_progress": never_rises})


def test_a_fault_that_no_scene_can_show_is_still_reported():
    field = Level.from_tiles([[7]], {7: [[0]]}).field([[1]])

    def blown(field, position, direction, delta):
        stuck = field.level.tile_at(position) == 7 and direction[0] < 0
        return position if stuck else faulty.good(field, position, direction, delta)

    (failure,) = verify(field, rule=blown, max_speed=1).failures
    assert (failure.test, "in a mirror" in failure.story) == (None, True)
    assert "mirrored level, flipped back" in failure.story


def test_a_fault_on_a_sensor_is_drawn_with_a_legend():
    field = Level(np.zeros((3, 3)), sensors={"wind": [[1]]}).field([[1]])
    (failure,) = verify(field, rule=faulty.blown_by_wind, max_speed=1).failures
    assert (failure.position, "legend={'W': 'wind'}" in failure.test) == ((0, 0), True)
    with pytest.raises(AssertionError, match="mirrored"):
        run_test(failure.test)


def test_standing_on_the_top_row_is_checked():
    def never_falls(field, position, delta, move):
        return field.can_step(position, (0, 1)) or delta[1] < 0 or move.on_ground

    field = Level(Mask.from_text("####....\n" * 3)).field(Mask.box(2, 2))
    (failure,) = verify(field, properties={"never_falls": never_falls}).failures
    assert failure.position[1] == -2


def test_a_rule_that_reads_tiles_sees_them_in_the_mirror():
    def mud(field, position, direction, delta):
        left = position[0] + field.collider.bounds()[0]
        under = [field.level.tile_at((left + k, position[1] + 2)) for k in (0, 1)]
        stuck = direction[0] and under == [1, 1]
        return position if stuck else faulty.good(field, position, direction, delta)

    level = Level.from_tiles([[-1, -1, -1], [0, 1, 1]], [Mask.box(4, 4)] * 2, origin=(3, 0))
    level.erase([[1]], (-3, 4))
    verify(level.field(Mask.box(2, 2)), rule=mud, max_speed=2).assert_ok()


@pytest.mark.parametrize(
    ("answer", "error"), [(lambda: 1 / 0, ZeroDivisionError), (lambda: None, TypeError)]
)
def test_a_rules_error_says_where_the_rule_was(answer, error):
    def fragile(field, position, direction, delta):
        return answer() if position == (6, 1) else faulty.good(field, position, direction, delta)

    with pytest.raises(error) as caught:
        verify(COURSE, rule=fragile)
    assert "called at (6, 1)" in caught.value.__notes__[0]
    assert "row" not in str(caught.value)


@pytest.mark.parametrize("rule", [faulty.never_moves, faulty.moves_backwards])
def test_makes_progress(rule):
    assert verify(COURSE, rule=rule, max_speed=1, mirrored=False)
    report = verify(COURSE, rule=rule, max_speed=1, mirrored=False, makes_progress=True)
    assert [failure.property for failure in report.failures] == ["makes_progress"]
    assert verify(COURSE, max_speed=2, makes_progress=True)


def test_the_report_gives_its_speed_limit_and_a_hint_for_a_dash():
    assert "at speeds up to 2 px on each axis: all hold" in repr(verify(COURSE, max_speed=2))
    assert "splittable=False" in repr(verify(COURSE, rule=faulty.climbs_higher_when_fast))


def test_walking_off_a_platform_above_a_slope_keeps_the_ground():
    fork = Scene("@..\n#=.\n#..\n.#.\n..#")
    fork.verify(move=(2, 0), rule=Rules(step_up=2), keeps_ground=True)
    slope = Scene("@..\n#..\n#..\n.#.\n..#")
    with pytest.raises(AssertionError, match="keeps_ground"):
        slope.verify(move=(2, 0), rule=Rules(step_up=2, step_down=1), keeps_ground=True)


def test_a_long_step_through_open_space_is_checked_without_searching_around_it():
    asked = []
    assert has_route((0, 0), (300, 300), 1, lambda *step: asked.append(step) or True)
    assert len(asked) < 4 * 600


@pytest.mark.parametrize(
    ("check", "rule", "words"),
    [
        (verify, lambda *_: None, "must be a pair of numbers"),
        (compare, lambda *_: None, "must be a pair of numbers"),
        (compare, faulty.climbs_without_looking, "climbs_without_looking must be a free position"),
    ],
)
def test_a_bad_answer_is_blamed_on_its_step_and_not_on_a_row(check, rule, words):
    rules = {"rule": rule} if check is verify else {"first": Rules(), "second": rule}
    with pytest.raises((TypeError, ValueError), match=words) as caught:
        check(COURSE, **rules, max_speed=1)
    assert ("row" in str(caught.value), caught.value.__context__) == (False, None)
    assert caught.value.__notes__[0].startswith("The rule was called at (")


def test_fail_fast_stops_at_the_first_faulty_position():
    how = {"rule": faulty.hops_thin_walls, "max_speed": 2}
    whole, first = verify(COURSE, **how), verify(COURSE, **how, fail_fast=True)
    (failure,) = first.failures
    assert (failure.property, failure.count, first.ok) == ("never_through", 1, False)
    assert first.positions < whole.positions
    assert set(first.undecided) == set(whole.properties) - {"never_through"}
    above = (-1, -1, 28, failure.position[1] + 1)
    assert verify(COURSE, **how, region=above)


@pytest.mark.parametrize(
    "rule", [faulty.hops_thin_walls, faulty.trips_at_one_place_and_speed, good_rules.ledge_assist]
)
@pytest.mark.slow
def test_the_report_is_the_same_with_and_without_tracing(rule, monkeypatch):
    def results():
        how = {"max_speed": 3, "region": (10, 0, 10, 8)}
        found = compare(COURSE, rule, Rules(), **how)
        return repr(verify(COURSE, rule=rule, **how)), found.cases, found.counts.tolist()

    monkeypatch.setattr(_tracing, "_MOVES_FOR_EACH_PATH", 1)
    assert _tracing.fastest_form(rule, COURSE, 3, (10, 0, 10, 8)) is not rule
    traced = results()
    monkeypatch.setattr(_tracing, "MAX_PATHS", 0)
    assert results() == traced


@pytest.mark.parametrize("down", [(0, -1), (1, 0), (-1, 0)])
def test_the_properties_follow_down(down):
    field = COURSE.level.field(Mask.from_text("##\n#."), down=down)
    verify(field, max_speed=2, reversible=True, keeps_ground=True).assert_ok()
    (failure,) = verify(field, rule=Rules(step_down=0), max_speed=2, keeps_ground=True).failures
    with pytest.raises(AssertionError, match="keeps_ground"):
        run_test(failure.test)


@pytest.mark.slow
@pytest.mark.parametrize("rule", RULES, ids=str)
@settings(max_examples=20)
@given(strategies.levels(max_size=20, one_way=True), strategies.colliders(max_size=4))
def test_the_built_in_rules_pass_on_random_levels(rule, level, collider):
    free = level.field(collider).nearest_free((0, 0), within=40)
    verify(
        level.field(collider), rule=rule, max_speed=3, region=(*np.subtract(free, 25), 50, 50)
    ).assert_ok()


@pytest.mark.parametrize(
    "rule", [RULES[0], *(pytest.param(r, marks=pytest.mark.slow) for r in RULES[1:])], ids=str
)
def test_the_built_in_rules_pass_on_the_reference_demo(shared, rule):
    field = load(shared / "reference-demo/level.p8", flag=0, colors={9}).field(Mask.box(8, 8))
    both_ways = rule == Rules()
    report = verify(field, rule=rule, reversible=both_ways, keeps_ground=both_ways)
    report.assert_ok()
    assert report.moves == 81 * (7040 + 4 * 136)  # The level's free positions, and a border.


def test_walls_and_moving_solids_are_mirrored_too():
    world = World(
        Level(Mask.box(9, 1, origin=(-3, -8)), outside={"left": "solid"}, one_way=np.eye(9))
    )
    world.add(Solid(Mask.from_text("#..\n###"), (5, 4)))
    verify(world.field(Mask.from_text("##\n.#", origin=(3, 1))), max_speed=2).assert_ok()


def test_a_tile_level_that_drawing_has_grown_is_mirrored_whole():
    level = Level.from_tiles([[0, -1], [0, 0]], [Mask.disc(4)], outside={"left": "solid"})
    level.draw(Mask.box(3, 6), (11, -5))
    verify(level.field(Mask(Mask.disc(3), origin=(1, 1))), max_speed=2).assert_ok()


def test_a_solid_beside_the_level_is_checked_too():
    world = World(Level([[0]]))
    world.add(Solid(Mask.box(1, 5), (30, 0)))
    assert not verify(world.field([[1]]), rule=faulty.hops_thin_walls)


def test_a_huge_level_needs_a_region():
    level = Level.from_tiles(np.arange(1024 * 1024).reshape(1024, 1024) % 3 - 2, [Mask.disc(64)])
    with pytest.raises(ValueError, match="region="):
        verify(level.field(Mask.box(8, 8)))
    verify(level.field(Mask.box(8, 8)), region=(30_000, 30_000, 60, 60), max_speed=1).assert_ok()


def test_a_huge_bitmap_is_mirrored_wherever_the_collider_can_be():
    level = Level(Mask.box(0, 0).crop((0, 0, 8192, 2100)))
    level.draw(Mask.box(1, 9), (5800, 0))
    field = level.field(Mask.box(1, 1, origin=(-3000, 0)))
    verify(field, region=(0, 4, 3000, 1), max_speed=1).assert_ok()


def spread(executor):
    how = {"rule": faulty.climbs_higher_to_the_left, "max_speed": 1, "region": (-9, -9, 40, 30)}
    assert verify(COURSE, **how, executor=executor) == verify(COURSE, **how)


@pytest.mark.slow
def test_a_process_pool(monkeypatch):
    monkeypatch.syspath_prepend(Path(faulty.__file__).parent)
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        spread(pool)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
def test_dask():
    from distributed import Client

    with Client(n_workers=2, threads_per_worker=1, dashboard_address=None) as client:
        spread(client.get_executor())


def test_the_oldest_stored_report_gets_its_speed_and_a_field_that_shows_the_fault():
    stored = Path(__file__).parents[1] / "stored/things-1.pickle"
    report = pickle.loads(stored.read_bytes())["report"]
    (failure,) = report.failures
    how = {"rule": Rules(step_down=0), "keeps_ground": True, "max_speed": report.max_speed}
    (again,) = verify(failure.field, region=(*failure.position, 1, 1), **how).failures
    assert (report.max_speed, again.property, again.delta) == (1, "keeps_ground", failure.delta)


def test_progress_and_ctrl_c():
    calls = []
    how = {"properties": {"any": lambda *_: True}, "max_speed": 1, "region": (0, 0, 30, 30)}
    verify(COURSE, **how, progress=lambda *counts: calls.append(counts))
    assert (calls[0], calls[-1]) == ((256, 900), (900, 900))

    class Interrupted(Future):
        def result(self):
            raise KeyboardInterrupt

    futures = []
    with ThreadPoolExecutor() as idle, pytest.raises(KeyboardInterrupt):
        idle.submit = lambda *_: futures.append(Interrupted()) or futures[-1]
        verify(COURSE, **how, executor=idle)
    assert [future.cancelled() for future in futures] == [True] * 4


def test_an_error_names_the_argument_that_was_given():
    with pytest.raises(TypeError, match=r"^second must be Rules"):
        compare(COURSE, Rules(), Rules)
    with pytest.raises(TypeError, match=r"^region is not an option"):
        Scene("@.").verify(move=(1, 0), region=(0, 0, 1, 1))


def test_compare():
    found = compare(COURSE, Rules(), Rules(step_up=2), max_speed=2)
    deltas = np.argwhere(np.ones((5, 5))) - 2
    for (row, column), count in np.ndenumerate(found.counts):
        at = np.subtract((column, row), found.origin)
        first, second = (
            COURSE.move_many(at, deltas, rule=Rules(step_up=n)).position for n in (1, 2)
        )
        assert count == (first != second).any(axis=1).sum()
    assert 0 < found.differing < found.moves
    kinds = {
        (case.delta, *np.subtract([case.first, case.second], case.position).flat)
        for case in found.cases
    }
    assert len(kinds) == 5
    assert found.cases[0].delta == (1, 0)
    assert pickle.loads(pickle.dumps(found)).cases == found.cases
    assert compare(COURSE, Rules(), Rules()).cases == ()


@given(st.data(), strategies.levels(), strategies.colliders())
def test_strategies_give_free_starts(data, level, collider):
    field = level.field(collider)
    position, delta = data.draw(strategies.moves(field, max_speed=3))
    assert not field.move(position, delta).start_blocked
    assert max(map(abs, delta)) <= 3


def test_from_the_shell(run):
    Image.fromarray(np.asarray(COURSE.level.to_mask())).save("level.png")
    status, out, _ = run("verify", "level.png", "1x1", "--step-up", "2", "--keeps-ground")
    assert (status, "all hold" in out, "keeps_ground" in out) == (0, True, True)
    mine = [
        "verify",
        "level.png",
        "1x1",
        "--max-speed",
        "1",
        "--rule",
        f"{faulty.__file__}:hops_thin_walls",
    ]
    status, out, _ = run(*mine)
    assert (status, "def test_never_through(scene)" in out) == (1, True)
    assert run(*mine, "--no-never-through")[0] == 0


def test_the_mirror_has_the_areas_and_the_labels_of_a_world():
    world = World(Level(np.zeros((3, 9), bool), outside="solid"))
    world.add(Area(Mask.box(1, 3), (2, 0), name="web"))
    world.add(Solid(Mask.box(2, 1), (5, 2), data="glue"))

    def sticks(field, position, direction, delta):
        ahead = field.move(position, direction)
        in_web = any(area.name == "web" for area in ahead.entered)
        return (
            position if in_web or (ahead.ground and ahead.ground.data == "glue") else ahead.position
        )

    verify(world.field([[1]]), rule=sticks, max_speed=1).assert_ok()

"""What users have stored must go on working."""

import copy
import dataclasses
import io
import pickle
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest
from pickle_samples import pickle_samples

from pixcol import Body, Level, Mask, Rules, Solid, World, _storage, first_hits, raycast

STORED = Path(__file__).parent / "stored"


def test_the_first_releases_pickles_open_whole():
    old, new = pickle.loads((STORED / "things-1.pickle").read_bytes()), pickle_samples()

    def seen(all):
        level, body, (lift,) = all["field"].level, all["body"], all["world"].solids
        for _ in range(3):
            all["world"].step()
        return [
            [all["mask"], all["values"], all["bitmap"].to_mask(), all["bitmap"].outside],
            [level.to_mask(layer=name) for name in ("solid", "one_way", "water")],
            [
                level.outside,
                level.tile_at((0, 9)),
                all["field"].collider,
                all["world"].level is level,
            ],
            [body.position, body.remainder, body.rule, lift.position, lift.name, lift.one_way],
            [all["crush"].body is body, all["crush"].solid is lift, all["poses"].get(1, angle=50)],
            [all["explanation"].path, [(f.property, f.count) for f in all["report"].failures]],
            [np.asarray(all["comparison"].counts).tolist(), all["comparison"].cases[0].first],
        ]

    assert seen(old) == seen(new)


def test_a_stored_compiled_rule_still_moves():
    dash, ladder = pickle.loads((STORED / "things-2.pickle").read_bytes())["compiled"]
    field = Level(Mask.from_text("...\n..#\n..#\n###"), sensors={"ladder": [[1]]}).field([[1]])
    assert [field.move((0, 2), (n, 0), rule=dash).position for n in (4, 5)] == [(1, 2), (5, 0)]
    assert [field.move((x, 0), (0, 1), rule=ladder).position for x in (0, 1)] == [(0, 0), (1, 1)]


def test_stored_fields_and_bodies_keep_their_down():
    field, body = pickle.loads((STORED / "things-3.pickle").read_bytes())["down"]
    assert (field.down, body.field.down, body.move((0, -40)).on_ground) == (None, (0, -1), True)
    old = pickle.loads((STORED / "things-1.pickle").read_bytes())
    assert old["field"].down == old["body"].field.down == (0, 1)


def test_stored_tile_properties_objects_and_sprite_info():
    level, door, info = pickle.loads((STORED / "things-4.pickle").read_bytes())["from files"]
    assert level.grid.tolist() == [[4, 5]]
    assert [level.properties_at((x, 0)) for x in range(3)] == [{}, {"friction": 0.5}, {}]
    assert (door.name, door.position, door.properties) == ("gate", (3, 4.5), {"locked": True})
    assert (info.durations, info.slices) == ((80,), {"hit": (Mask.box(1, 2),)})
    assert (door.rect, door.tile) == ((3, 4, 2, 1), None)  # its mask, in whole pixels
    assert [dataclasses.replace(door, tile=7), info] == pickle_samples()["from files"][1:]


def test_stored_rules_keep_one_way_slopes():
    rules = pickle.loads((STORED / "things-5.pickle").read_bytes())["rules"]
    assert (rules.step_up, rules.one_way_slopes) == (2, True)


def test_stored_reports_keep_what_they_covered():
    proof = pickle.loads((STORED / "things-6.pickle").read_bytes())["proof"]
    (failure,) = proof.failures
    assert (proof.max_speed, proof.undecided) == (2, ("mirrored", "splittable"))
    assert proof.scope.startswith("Every level")
    assert not failure.field.can_step(failure.position, failure.delta)


def test_a_stored_flow_still_leads_to_its_goal():
    old, new = (
        pickle.loads((STORED / "things-7.pickle").read_bytes())["flow"],
        pickle_samples()["flow"],
    )
    positions = np.argwhere(np.ones((40, 40))) - 10
    assert (old.region, old.distance((14, 2)), old.direction((14, 2))) == (new.region, 5, (0, -1))
    assert np.array_equal(old.distance_many(positions), new.distance_many(positions))
    assert np.array_equal(old.direction_many(positions), new.direction_many(positions))


def test_a_stored_exploration_still_answers():
    player, found, route = pickle.loads((STORED / "things-8.pickle").read_bytes())["reach"]
    assert [state.position for state in route.states] == [(1, 0), (0, 0)]
    assert found.route("water") == route
    assert found.route_to_trap("water").states[-1].position == (2, 2)
    assert player.explore(found.start).states == found.states == pickle_samples()["reach"][1].states


def test_a_stored_world_keeps_every_kind_of_member():
    old = pickle.loads((STORED / "things-9.pickle").read_bytes())["crowded"]
    world, (pond, door, crate, hero), (move, ray, bounce, hits) = old.values()
    assert (world.areas, world.solids[0], world.bodies[:2]) == ((pond,), door, (crate, hero))
    assert (pond.name, pond.carries, pond.velocity) == ("pond", True, (0.5, 0))
    assert (door.data, door.group, world.solids[1].enabled) == ({"key": "red"}, "doors", False)
    assert (crate.data, crate.pushable, crate.position) == (door, True, (14, 6))
    assert (hero.solid, hero.ignores) == (True, {"doors", "ghosts"})
    assert (move.hits, move.entered, move.exited) == ((crate,), (pond,), (pond,))
    assert (ray.member, bounce.hits, hits.member.tolist()) == (door, (door,), [door, None])
    assert (world.members_at((26, 1)), door.mask.width) == ((), 9)
    assert (world.step(), pond.position, world.members_at((26, 1))) == ([], (1, 0), (door,))


def test_stored_tracks_hitboxes_crowds_and_playtests_go_on_as_they_would_have():
    old, new = pickle.loads((STORED / "things-10.pickle").read_bytes()), pickle_samples()

    def seen(all):
        world, (crowd, flow, moves, field) = all["tracked"]["world"], all["steered"]
        for _ in range(9):
            world.step()
            world.bodies[0].move((1, 0))
            crowd.steer(crowd.bodies, flow, 1.5)
        members = *world.solids, *world.areas, *world.bodies, *crowd.bodies
        run = all["playtested"][1]
        return [
            [world.frame, world.solids[0].track, [member.position for member in members]],
            [moves.position.tolist(), field.blocked(crowd.bodies[0].position)],
            [all["grown"].to_mask(), all["grown"].tile_at((0, 0)), all["inner flow"].region],
            [all["from files"][1], all["report"].uncovered, all["playtested"][2]],
            [run.route.positions[-1], type(run.faults[0].error), run.route.states[-1].x],
        ]

    assert seen(old) == seen(new)
    assert old["tracked"]["world"].areas[0].follows is old["tracked"]["world"].bodies[0]


def test_every_stored_form_has_a_fixture():
    import pixcol.reach
    import pixcol.testing  # noqa: F401

    found = {form for path in STORED.glob("*.pickle") for form in stored_forms(path.read_bytes())}
    assert {(kind, form.version) for kind, form in _storage._formats.items()} - found == set()


def stored_forms(data):
    """The key paths of each (kind, version) in a pickle, found without loading any object."""
    forms = defaultdict(set)

    def paths(value):
        if isinstance(value, list | tuple):
            return {path for item in value for path in paths(item)}
        items = value.items() if isinstance(value, dict) else ()
        return {(key, *rest) for key, item in items for rest in paths(item) | {()}}

    def note(kind, version, state):
        forms[kind, version] |= paths(state)

    class Reader(pickle.Unpickler):
        def find_class(self, module, name):
            return note if name == "restore" else super().find_class(module, name)

    Reader(io.BytesIO(data)).load()
    return forms


def test_a_stored_form_keeps_its_keys_until_its_version_rises():
    released = [stored_forms(path.read_bytes()) for path in STORED.glob("things-*.pickle")]
    for form, keys in stored_forms(pickle.dumps(pickle_samples())).items():
        fixtures = [forms[form] for forms in released if form in forms]
        assert fixtures, f"{form} has no fixture in tests/stored"
        assert keys == fixtures[0], form


@pytest.mark.parametrize("suffix", ["png", "h", "lua"])
def test_baking_still_writes_what_the_first_release_wrote(run, suffix):
    baked = STORED / "baked-1"
    level = [baked / "level.csv", "--tile-size", 4, "--values", 1, "--outside", "left,bottom"]
    assert run("bake", *level, "3x2", "--origin", "1,1", "-o", f"tiles.{suffix}")[0] == 0
    text = f"tiles.{'json' if suffix == 'png' else suffix}"
    assert Path(text).read_text() == (baked / text).read_text()
    if suffix == "png":
        assert Mask.from_file("tiles.png") == Mask.from_file(baked / "tiles.png")


def test_results_are_not_pickled_without_their_members():
    world = World(Level([[0]]))
    floor = world.add(Solid(Mask.box(9, 1), (0, 5)))
    body = Body(world.field([[1]]), (0, 0), rule=lambda *given: Rules()(*given))
    sweep, shots = (
        raycast(world, (3, 0), (3, 9)),
        first_hits(Mask([[1]]), [(3, 0)], (0, 9), level=world),
    )
    bounce, move = Body(body.field, (6, 0)).bounce((0, 9)), body.move((0, 9))
    assert move.ground is sweep.member is shots.member[0] is bounce.hits[0] is floor
    assert copy.copy(move).hits == (floor,)
    twin, copied = copy.deepcopy((world, move))
    assert copied.hits == twin.solids == (copied.ground,)
    for result in (move, sweep, bounce, shots):
        with pytest.raises((pickle.PicklingError, AttributeError), match="lambda"):
            pickle.dumps(result)

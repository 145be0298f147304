"""Choosing which of a world's members a query meets, with `ignores` and `includes`."""

import copy
import gc
import pickle
import weakref

import draws
import numpy as np
import pytest

from pixcol import Area, Body, Level, Mask, Solid, World, first_hits, raycast, sweep

BOX = Mask.box(8, 8)
GROUPS = ["default", "red", "blue"]


def random_world(rng):
    world = World(Level(Mask.box(3, 60).shift((90, 20))))
    for _ in range(25):
        mask, at = draws.collider(rng, 12), rng.integers(0, 200, 2)
        options = {"group": rng.choice(GROUPS), "enabled": rng.random() < 0.9}
        if rng.random() < 0.2:
            options["ignores"] = "default"
        if rng.random() < 0.6:
            Body(world.field(mask), at, solid=rng.random() < 0.3, **options)
        else:
            world.add((Solid, Area)[rng.integers(2)](mask, at, **options))
    return world


def random_choice(rng, world):
    members = [*world.bodies, *world.solids, *world.areas]
    return [item for item in [*GROUPS, *members] if rng.random() < 0.2]


def blockers(world, ignores, includes):
    """The members that stop a shot, in the order in which they were added."""

    def stops(member):
        is_body = isinstance(member, Body)
        if not member.enabled or member in ignores or member.group in ignores:
            return False
        if member in includes or member.group in includes:
            return True
        solid = member.solid if is_body else isinstance(member, Solid)
        return solid and "default" not in member.ignores

    return [member for member in world._members if stops(member)]


@pytest.mark.parametrize("seed", range(30))
def test_a_shot_hits_the_chosen_members_as_if_only_they_were_solid(seed):
    rng = np.random.default_rng(seed)
    world = random_world(rng)
    choice = {"ignores": random_choice(rng, world), "includes": random_choice(rng, world)}
    plain = World(world.level)
    for member in blockers(world, **choice):
        plain.add(Solid(member._shape, member.position, data=member))
    bullet = draws.collider(rng, 5)
    starts, ends = rng.integers(-100, 300, (2, 40, 2))
    hits = first_hits(bullet, starts, ends, level=world, **choice)
    assert hits == first_hits(bullet, starts, ends, level=plain)
    for row, line in enumerate(zip(starts, ends, strict=True)):
        ours, expected = sweep(world, bullet, *line, **choice), sweep(plain, bullet, *line)
        assert ours == expected
        assert ours.member is hits.member[row] is (expected.member and expected.member.data)
        assert raycast(world, *line, **choice) == raycast(plain, *line)


def test_a_shooter_ignores_itself_but_not_its_allies():
    field = World(Level(Mask.box(0, 0))).field(BOX)
    shooter, ally = (Body(field, (x, 0), solid=True, group="red") for x in (0, 50))
    assert raycast(shooter.world, (4, 4), (99, 4)).start_blocked
    assert raycast(shooter.world, (4, 4), (99, 4), ignores=shooter).member is ally
    assert not raycast(shooter.world, (4, 4), (99, 4), ignores="red")


def test_a_member_from_before_a_rollback_is_refused_but_a_removed_one_is_not():
    world = World(Level(Mask.box(0, 0)))
    shooter = Body(world.field(BOX), (0, 0), solid=True)
    restored = copy.deepcopy(world)
    for option in "ignores", "includes":
        with pytest.raises(ValueError, match=f"{option} has <Body.*in another world"):
            raycast(restored, (4, 4), (99, 4), **{option: shooter})
    with pytest.raises(ValueError, match=r"ignores has <Body.*in another world"):
        restored.field(BOX, ignores=shooter)
    world.remove(shooter)
    assert not raycast(world, (4, 4), (99, 4), ignores=shooter)


@pytest.mark.parametrize("option", ["ignores", "includes"])
@pytest.mark.parametrize("bad", [3, [None], [["red"]], b"red"])
def test_a_choice_that_is_no_name_or_member_is_refused(option, bad):
    with pytest.raises(TypeError, match=f"{option} must be a group's name, a member"):
        raycast(World(Level(BOX)), (0, 0), (1, 1), **{option: bad})


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(
    "copier", [lambda game: game, copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))]
)
def test_a_field_passes_through_what_it_ignores(seed, copier):
    rng = np.random.default_rng(seed)
    world = random_world(rng)
    ignores = random_choice(rng, world)
    field, world, ignores = copier((world.field(BOX, ignores=ignores), world, ignores))
    plain = World(world.level)
    for member in blockers(world, ignores, []):
        plain.add(Solid(member._shape, member.position))
    expected = plain.field(BOX)
    starts, deltas = rng.integers(0, 200, (200, 2)), rng.integers(-30, 30, (200, 2))
    assert field.move_many(starts, deltas) == expected.move_many(starts, deltas)
    for start, delta in zip(starts[:40], deltas, strict=False):
        assert field.move(start, delta, drop=True) == expected.move(start, delta, drop=True)
    flows = [f.flow(starts[:3], region=(0, 0, 200, 200)) for f in (field, expected)]
    assert np.array_equal(*(flow.distance_many(starts) for flow in flows))


def test_a_field_ignores_a_group_whose_members_come_later():
    world = World(Level(Mask.box(0, 0)))
    field = world.field(BOX, ignores="rats")
    rat = Body(field, (0, 0), solid=True, group="rats")
    other = Body(field, (20, 0), solid=True, group="rats")
    assert not field.blocked(rat.position)
    assert world.field(BOX).blocked(rat.position)
    assert rat.move((30, 0)).hits == (other,)  # A body goes by its own `ignores`.


def test_a_field_in_the_data_of_a_member_that_it_ignores_is_freed():
    world = World(Level(Mask.box(0, 0)))
    body = Body(world.field(BOX), (0, 0))
    body.data = world.field(BOX, ignores=body)
    alive = weakref.ref(body)
    del world, body
    gc.collect()
    assert alive() is None


def test_refused_groups_use_up_no_names():
    world = World(Level(Mask.box(0, 0)))
    solid = world.add(Solid(BOX, (0, 0)))
    too_many = [f"enemy {i}" for i in range(64)]
    for refused in (
        lambda: setattr(solid, "ignores", too_many),
        lambda: world.add(Area(BOX, (0, 0), group="new", ignores=too_many)),
        lambda: world.field(BOX, ignores=too_many),
    ):
        with pytest.raises(ValueError, match="one too many"):
            refused()
    solid.ignores = [f"friend {i}" for i in range(63)]
    assert len(solid.ignores) == 63

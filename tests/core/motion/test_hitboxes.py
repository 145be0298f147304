"""Areas that follow a body, and what an area and a body remember of each other."""

import copy
import pickle
import weakref

import pytest

from pixcol import Area, Body, Level, Mask, Solid, World

BOX, BLADE, EMPTY = Mask.box(8, 8), Mask.box(4, 1), Level(Mask.box(0, 0))


def duel(**options):
    """A hero, a sword that sticks out above it, and a fly that is too high to block the hero."""
    world = World(EMPTY)
    hero, fly = Body(world.field(BOX), (0, 0), **options), Body(world.field([[1]]), (50, -5))
    return world, hero, world.add(Area(BLADE, (6, -5), follows=hero)), fly


@pytest.mark.parametrize("how", ["move", "bounce", "pushed", "carried", "shoved", "switched off"])
def test_a_hitbox_is_swept_however_its_body_is_moved(how):
    world, hero, sword, fly = duel(pushable=True, enabled=how != "switched off")
    if how in ("pushed", "carried"):
        world.add(Solid(BOX, (-8, 0) if how == "pushed" else (0, 8), velocity=(100, 0)))
        world.step()
    else:
        mover = Body(world.field(BOX), (-8, 0)) if how == "shoved" else hero
        (mover.bounce if how == "bounce" else mover.move)((100, 0))
    assert (sword.position, sword.bodies_met(), sword.bodies_met()) == ((106, -5), (fly,), ())
    assert fly.move((0, 0)).entered == (sword,)


def test_a_teleport_takes_a_hitbox_along_and_hits_nothing():
    _, hero, sword, _ = duel()
    hero.position = 100, 0
    assert (sword.position, sword.bodies_met()) == ((106, -5), ())


def test_a_hitbox_never_reports_its_own_body():
    world, hero, sword, _ = duel()
    sword.position = 2, 2
    world.step()
    assert (hero.move((3, 0)).entered, sword.bodies_met(), sword.position) == ((), (), (5, 2))
    sword.follows = None
    assert (hero.move((1, 0)).entered, sword.bodies_met(), sword.position) == (
        (sword,),
        (hero,),
        (5, 2),
    )


@pytest.mark.parametrize("leaver", ["hero", "fly"])
def test_a_hit_counts_even_if_they_part_before_it_is_asked(leaver):
    _, hero, sword, fly = duel()
    fly.position = sword.position
    {"hero": hero, "fly": fly}[leaver].move((0, -30))
    assert sword.bodies_met() == (fly,)


def test_an_area_that_is_not_asked_for_a_frame_forgets():
    world, hero, sword, fly = duel()
    hero.move((100, 0)), world.step()
    assert copy.copy(world).areas[0].bodies_met() != ()
    world.step()
    assert sword.bodies_met() == ()
    hero.move((-100, 0)), world.remove(fly)
    assert sword.bodies_met() == ()


def test_a_hitbox_goes_with_its_body_between_worlds():
    world, hero, sword, _ = duel()
    hero.field = (other := World(EMPTY)).field(BOX)
    assert (world.areas, other.areas) == ((), (sword,))
    other.remove(hero), other.remove(sword), hero.move((10, 0))
    assert (other.areas, sword.position) == ((), (16, -5))
    with pytest.raises(ValueError, match="follows a body that is not in this world"):
        world.add(sword)
    world.add(hero), world.add(sword), hero.move((10, 0))
    assert world.members_at((26, -5)) == (sword,)


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))]
)
def test_a_copy_s_hitbox_follows_the_copy_s_body(clone):
    world, hero, sword, _ = duel()
    hero.move((100, 0))
    twin = clone(world)
    twin.bodies[0].move((5, 0))
    assert (twin.areas[0].position, sword.position) == ((111, -5), (106, -5))
    assert twin.areas[0].bodies_met() == twin.bodies[1:]


def test_an_area_moves_in_only_one_way():
    world, hero, sword, _ = duel()
    for options in ({"velocity": (1, 0)}, {"carries": True}, {"track": lambda frame: (0, 0)}):
        with pytest.raises(ValueError, match="cannot follow"):
            Area(BOX, (0, 0), follows=hero, **options)
    for name, value in {"velocity": (1, 0), "track": lambda frame: (0, 0)}.items():
        with pytest.raises(ValueError, match="follows a body cannot have"):
            setattr(sword, name, value)
    with pytest.raises(TypeError, match="must be a Body or None, not Area"):
        sword.follows = world.add(Area(BOX, (0, 0)))


def test_a_body_that_never_moves_lets_go_of_removed_areas():
    world, bullets = World(EMPTY), weakref.WeakSet()
    statue, walker = (Body(world.field(BOX), (0, 0)) for _ in range(2))
    for _ in range(50):
        bullets.add(bullet := world.add(Area(BOX, (-10, 0), velocity=(20, 0))))
        world.step(), world.remove(bullet)
        assert walker.move((0, 0)).entered == (bullet,)
    assert (set(bullets), statue.move((0, 0)).entered) == ({bullet}, (bullet,))

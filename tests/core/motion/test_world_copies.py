"""A copied or pickled game has one world, whatever refers to what."""

import copy
import gc
import itertools
import pickle
import sys
import sysconfig
import weakref

import pytest

from pixcol import Area, Body, Level, Mask, Rules, Solid, World

BOX, LEVEL = Mask.box(8, 8), Level(Mask.box(200, 4).shift((0, 8)))


def through_pickle(value):
    return pickle.loads(pickle.dumps(value))


DEEP = [copy.deepcopy, through_pickle]


class Player:
    def __init__(self, world, x):
        self.body = Body(world.field(BOX), (x, 0), rule=self.rule, data=self, solid=True)
        self.field, self.last_move = self.body.field, self.body.move((-3 * bool(x), 0))

    def rule(self, *step):
        return Rules()(*step)


@pytest.mark.parametrize("clone", DEEP)
@pytest.mark.parametrize("first", ["player", "body", "field", "last_move", "world"])
def test_a_game_has_one_world_whichever_part_is_met_first(clone, first):
    world = World(LEVEL)
    players = [Player(world, 8 * number) for number in range(300 if first == "player" else 3)]
    start = {"player": players[1], "world": world}.get(first) or getattr(players[1], first)
    _, (one, two, *others), twin = clone((start, players, world))
    assert twin.bodies == tuple(player.body for player in (one, two, *others))
    assert all(body.data.body is body.rule.__self__.body is body for body in twin.bodies)
    assert two.last_move.hits == (one.body,)
    assert [two.field.blocked(player.body.position) for player in (one, two)] == [True, False]
    assert twin is not world


class Door(Solid):
    __slots__ = ("__dict__", "key")

    def __init__(self, key):
        super().__init__(BOX, (20, 0))
        self.key, self.knocks = key, [1]


class Coin(Area):
    def __getstate__(self):
        return {name: value for name, value in vars(self).items() if name != "sound"}

    def __setstate__(self, state):
        vars(self).update(state, sound="loaded again")


class Room(World):
    title = None


@pytest.mark.parametrize("clone", [copy.copy, *DEEP])
def test_subclasses_and_their_attributes_survive(clone):
    room = Room(LEVEL)
    room.title, room.add(Coin(BOX, (0, 0), data=5)).worth = "hall", 10
    room.add(Door("red"))
    twin = clone(room)
    (door,), (coin,), alone = twin.solids, twin.areas, clone(Door("blue"))
    assert [*map(type, (twin, door, coin, alone))] == [Room, Door, Coin, Door]
    assert (twin.title, door.key, door.knocks, alone.key) == ("hall", "red", [1], "blue")
    assert (coin.worth, coin.data, coin.world, door in room.solids) == (10, 5, twin, False)


def test_a_subclass_chooses_what_of_its_own_is_pickled():
    coin = World(LEVEL).add(Coin(BOX, (0, 0), data=5))
    coin.sound = lambda: None
    twin = through_pickle(coin)
    assert (twin.sound, twin.data, twin.world.areas) == ("loaded again", 5, (twin,))


@pytest.mark.parametrize("clone", [copy.copy, *DEEP])
def test_a_copy_made_between_a_step_and_a_move_reports_the_same(clone):
    world = World(Level(Mask.box(0, 0), sensors={"spikes": BOX.shift((30, 0))}))
    world.add(Solid(BOX, (-8, 0), velocity=(60, 0)))
    world.add(Area(BOX, (15, 0)))
    Body(world.field(BOX), (0, 0))
    world.step()
    for one in (clone(world), world):
        move = one.bodies[0].move((0, 0))
        assert (move.touched, move.entered, move.exited) == ({"spikes"}, one.areas, one.areas)


@pytest.mark.parametrize("clone", DEEP)
@pytest.mark.parametrize("first", ["world", "body", "move"])
def test_a_long_queue_of_bodies_that_keep_their_last_move_can_be_copied(clone, first):
    world = World(Level(Mask.box(0, 0)))
    queue = [Body(world.field(BOX), (8 * number, 0), solid=True) for number in range(400)]
    for body in queue:
        body.data = {"move": body.move((1, 0))}
    _, twin = clone(({"world": world, "body": queue[0], "move": queue[0].data}[first], world))
    assert [body.data["move"].hits for body in twin.bodies[:-1]] == [*zip(twin.bodies[1:])]


def test_a_result_is_pickled_whole_or_not_at_all():
    world = World(LEVEL)
    door = world.add(Solid(BOX, (20, 0), name="door"))
    ball = Body(world.field(BOX), (0, 0))
    results = ball.move((30, 0)), ball.bounce((3, 0)), ball.field.sweep((0, 0), (30, 0))
    move, bounce, sweep = through_pickle(results)
    assert [one.name for one in (*move.hits, *bounce.hits, sweep.member)] == ["door"] * 3
    door.data = lambda: None
    for result in results:
        with pytest.raises((pickle.PicklingError, AttributeError)):
            pickle.dumps(result)


class Arena(World):
    def __init__(self):
        super().__init__(LEVEL)
        self.added, self.scores, self.sound = 0, [1], (note for note in "abc")
        self.hero, self.door = Player(self, 0), self.add(Door("red"))
        self.door.knocks.append(self.hero.body)
        self.teams = {"left": [self.hero.body], "sound": self.sound}

    def add(self, member):
        self.added += 1
        return super().add(member)


def test_a_shallow_copy_s_attributes_lead_to_its_own_members_and_share_the_rest():
    arena = Arena()
    twin = copy.copy(arena)
    (body,), (door,) = twin.bodies, twin.solids
    assert (twin.added, twin.level, twin.door, door.knocks) == (1, LEVEL, door, [1, body])
    assert (twin.hero.body, twin.hero.field._world) == (body, twin)
    assert twin.teams == {"left": [body], "sound": arena.sound}
    assert twin.scores is arena.scores
    assert body.data is arena.hero


@pytest.mark.parametrize("clone", DEEP)
def test_a_copy_shares_nothing_that_can_change(clone):
    world = World(LEVEL)
    body, gone = Body(world.field(BOX), (0, 0), data=[]), world.add(Area(BOX, (0, 0), name=[]))
    body.move((0, 0)), world.remove(gone)
    (twin,) = clone(world).bodies
    (exited,) = twin.move((0, 0)).exited
    twin.data.append(1), exited.name.append(1), twin.field.level.erase(Mask.box(99, 99))
    assert (body.data, gone.name) == ([], [])
    assert (body.move((0, 1)).on_ground, twin.move((0, 1)).on_ground) == (True, False)


@pytest.fixture
def no_collector():
    gc.disable()
    yield
    gc.enable()


def small_game():
    """A world, then members that refer to each other in every way that they can."""
    world = World(Level(Mask.box(200, 4).shift((0, 8))))
    hero, pond = Body(world.field(BOX), (0, 0), data=[1]), world.add(Coin(BOX, (4, 0)))
    sword = world.add(Area(BOX, (8, 0), follows=hero))
    Body(world.field(BOX, down=None), (9, 0), solid=True)
    world.step(), hero.move((1, 0)), sword.bodies_met()
    return [world, hero, pond, sword, hero.field]


needs_the_gil = pytest.mark.skipif(
    bool(sysconfig.get_config_var("Py_GIL_DISABLED")), reason="a world waits for the collector"
)


@needs_the_gil
@pytest.mark.parametrize("clone", [list, *DEEP])
@pytest.mark.usefixtures("no_collector")
def test_a_dropped_world_frees_its_level_at_once_and_no_sooner(clone):
    for order in list(itertools.permutations(range(5)))[::3]:
        parts = clone(small_game())
        level, others = weakref.ref(parts[0].level), [*map(weakref.ref, parts[0]._members)]
        for index in order:
            assert level() is not None
            assert all(other() is not None for other in others)
            parts[index] = None
        assert [level(), *(other() for other in others)] == [None] * 5


@needs_the_gil
@pytest.mark.usefixtures("no_collector")
def test_members_in_a_world_s_attributes_and_in_data_do_not_keep_it():
    room = Room(Level(BOX))
    room.title = {"rats": [Body(room.field(BOX), (x, 20), solid=True) for x in (0, 8, 16)]}
    room.bodies[0].data = {"last move": room.bodies[0].move((1, 0))}
    level, rat = weakref.ref(room.level), room.bodies[2]
    del room
    assert rat.world.title["rats"][2] is rat
    twin_level = weakref.ref(copy.deepcopy(rat.world).level)
    assert (level() is rat.world.level, twin_level()) == (True, None)


@pytest.mark.parametrize("kept", [1, 2, 3])
@pytest.mark.parametrize("in_a_cycle", [False, True])
@pytest.mark.usefixtures("quick_collector")
def test_a_member_alone_keeps_its_world_whole(kept, in_a_cycle):
    parts = small_game()
    member, level = parts[kept], weakref.ref(parts[0].level)
    parts[1].data = parts if in_a_cycle and kept != 1 else None
    parts.append(parts if in_a_cycle else None)
    del parts
    for _ in range(2):
        gc.collect(1)
        hero, wall = member.world.bodies
        assert (hero.move((9, 0)).hits, len(member.world.areas)) == ((wall,), 2)
    del member, hero, wall
    gc.collect()
    assert level() is None


class Witness:
    """Calls `look` as it is freed, and notes how that went."""

    def __init__(self, look, outcomes):
        self.look, self.outcomes = look, outcomes

    def __del__(self):
        try:
            self.look()
            self.outcomes.add("looked")
        except ReferenceError:
            self.outcomes.add("refused")


@needs_the_gil
@pytest.mark.parametrize("dropped", ["world", "member"])
@pytest.mark.parametrize(
    "look",
    [
        lambda hero: hero.world.areas,
        lambda hero: hero.field.sweep((0, 0), (50, 0)),
        lambda hero: hero.move((1, 0)),
        lambda hero: hero.areas,
    ],
)
@pytest.mark.usefixtures("no_collector")
def test_a_finaliser_deep_inside_nested_frees_cannot_revive_what_is_being_freed(dropped, look):
    """Until 3.13, Python puts off freeing what is nested 50 deep, but carries on with the rest."""
    outcomes = set()
    for depth in range(40, 60):
        world, hero, pond = small_game()[:3]
        inner = [[world if dropped == "world" else pond]]
        nest = [Witness(lambda hero=hero: look(hero), outcomes), inner]
        del world, pond, inner
        for _ in range(depth):
            nest = [nest]
        del nest
        assert len(hero.world.areas) == 2
    assert "looked" in outcomes
    assert "refused" in outcomes or sys.version_info >= (3, 13)


@pytest.mark.usefixtures("quick_collector")
def test_subclasses_with_finalisers_see_their_state():
    seen = []

    class Wall(Solid):
        def __del__(self):
            seen.append(self.position)

    class Stage(World):
        def __del__(self):
            seen.append(len(self.solids))

    for base in (World, Stage):
        wall = base(LEVEL).add(Wall(BOX, (3, 4)))
        assert wall.world.solids == (wall,)
        del wall
        gc.collect()
    World(LEVEL).add(Wall(BOX, (5, 6)))
    gc.collect()
    assert sorted(seen, key=str) == [(3, 4), (3, 4), (5, 6), 1]

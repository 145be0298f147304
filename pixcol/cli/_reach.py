"""Find out whether a level can be finished, and whether the player can get stuck on the way."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from pixcol._base.errors import message_of, warn
from pixcol.cli import _inputs, _outputs, _player

if TYPE_CHECKING:
    from pixcol.reach import Controller, Route


def configure(parser: ArgumentParser) -> None:
    _inputs.add_level(parser)
    parser.add_argument(
        "--start",
        type=_inputs.point_or_name,
        required=True,
        metavar="X,Y|NAME",
        help="where the collider's origin starts, in pixels, or the name or type of an object in "
        "LEVEL; the nearest free position is used",
    )
    parser.add_argument(
        "--goal", required=True, metavar="PLACE", help=f"what to touch: {_player.PLACES}"
    )
    _player.add_player(parser, "8x8")
    parser.add_argument(
        "--playtest",
        action="store_true",
        help="play at random instead of trying every state: it suits any controller, but proves "
        "nothing",
    )
    parser.add_argument(
        "--png",
        type=Path,
        default=Path("pixcol-reach.png"),
        metavar="OUT.png",
        help="the picture to write (default: pixcol-reach.png)",
    )
    parser.add_argument(
        "--record",
        type=Path,
        metavar="OUT.json",
        help="save the route to a problem, or else to the goal, for pixcol play --replay",
    )
    group = parser.add_argument_group("the search")
    for name, text in (
        ("--max-states", "give up the exact search after N states (default: 200 million)"),
        ("--max-steps", "end a playtest after N frames (default: 3 million)"),
        ("--seed", "choose the playtest's random inputs (default: 0)"),
    ):
        group.add_argument(name, type=int, metavar="N", help=text)


class _Outcome(NamedTuple):
    passes: bool
    route: Route | None  # to what is wrong, or else to the goal
    picture: Any


def run(options: Namespace) -> int:
    from pixcol._draw.canvas import png_bytes
    from pixcol._play.game import free_start
    from pixcol._play.recording import Recording

    if options.playtest and options.max_states is not None:
        raise ValueError("--max-states is for the exact search; a playtest takes --max-steps")
    if not options.playtest and _inputs.given(options, ["max_steps", "seed"]):
        raise ValueError("--max-steps and --seed need --playtest")
    level = _inputs.read_level(options)
    player = _player.read_player(options, level)
    goal = _player.read_place(options, level, options.goal)
    field = level.field(player.collider, down=player.down)
    wanted = _inputs.find_start(options, options.start, player.collider)
    if (start := free_start(field, wanted)) != wanted:
        warn(f"the start {wanted} is blocked, so the player starts at {start}")
    _outputs.check(options.png, options.record)

    print(f"a collider of {player.collider.width}x{player.collider.height} starts at {start}")
    arguments = {
        "start": player.make_state(field, start),
        "avoid": player.avoid or None,
        "region": player.region,
        "progress": sys.stderr.isatty(),
        **_inputs.given(options, ["max_states", "max_steps", "seed"]),
    }
    search = _playtest if options.playtest else _explore
    with _inputs.renamed_option("region", "positions"):
        outcome = search(player.controller, arguments, goal, options.goal)

    files = {options.png: png_bytes(outcome.picture.image((1280, 800)))}
    if options.record and outcome.route:
        files[options.record] = Recording.of_route(outcome.route, level, player).to_bytes()
    elif options.record:
        warn(f"there is no route to save in {options.record}")
    _outputs.write(files)
    print(f"wrote {' and '.join(map(str, files))}")
    return 0 if outcome.passes else 1


def _explore(controller: Controller, arguments: dict[str, Any], goal: Any, name: str) -> _Outcome:
    from pixcol.reach import Undecided

    found, route = controller.explore(**arguments), None
    print(f"{found.states:,} states at {found.positions.count():,} positions")
    try:
        if (route := found.route(goal)) is None:
            print(f"FAILED: {name} cannot be reached")
            return _Outcome(False, None, found._picture(goal))
        print(f"{name} can be reached in {len(route.inputs):,} frames")
        if to_trap := found.route_to_trap(goal):
            _print_trap(found._known_traps(goal).positions.count(), to_trap)
        else:
            print("the player cannot get stuck")
        return _Outcome(not to_trap, to_trap or route, found._picture(goal))
    except Undecided as error:
        _print_undecided(error)
        return _Outcome(False, route, found._picture(goal if route else None))


def _playtest(controller: Controller, arguments: dict[str, Any], goal: Any, name: str) -> _Outcome:
    from pixcol.reach import Undecided

    run = controller.playtest(goal=goal, **arguments)
    print(f"{run.steps:,} frames played, at {run.positions.count():,} positions")
    if run.route:
        print(f"{name} was reached in {len(run.route.inputs):,} frames")
    else:
        print(f"FAILED: a route to {name} was not found")
    if run.route and run.route_to_trap:
        _print_trap(run.traps.count(), run.route_to_trap)
    for fault in run.faults:
        print(f"FAILED: {fault.error!r} at {_end_of(fault.route)}")
    passes = False
    try:
        run.assert_finishable()
        passes = True
        print("no trap and no fault was found")
    except AssertionError:
        pass  # Each problem has been printed.
    except Undecided as error:
        _print_undecided(error)
    wrong = run.faults[0].route if run.faults else run.route and run.route_to_trap
    return _Outcome(passes, wrong or run.route, run._picture())


def _print_trap(count: int, route: Route) -> None:
    print(f"FAILED: the player can get stuck at {count:,} positions, such as {_end_of(route)}")


def _end_of(route: Route) -> str:
    return f"{route.positions[-1]} after {len(route.inputs):,} frames"


def _print_undecided(error: Exception) -> None:
    text = message_of(error).replace_options(
        lambda option: "--positions" if option.name == "region" else _inputs.as_flag(option)
    )
    print(f"UNDECIDED: {text}")

"""Find out whether a level can be finished, and whether the player can get stuck on the way."""

from __future__ import annotations

import sys
from argparse import Namespace
from pathlib import Path
from typing import Any, NamedTuple

from pixcol._base.errors import counted, warn
from pixcol._draw.canvas import png_bytes
from pixcol._play.game import free_start
from pixcol._play.recording import Recording
from pixcol.cli import _inputs, _outputs, _player
from pixcol.cli._flags import Flag, given, point_or_name, respell, spelled
from pixcol.reach import Controller, Route, Undecided

_PICTURE = "pixcol-reach.png"
FLAGS = [
    _inputs.LEVEL,
    Flag("--start X,Y|NAME", _player.START, point_or_name, required=True),
    Flag("--goal PLACE", f"what to touch: {_player.PLACES}", required=True),
    Flag("--playtest", "play at random: that suits any controller, but proves nothing"),
    Flag("--png OUT.png", f"the picture to write (default: {_PICTURE})", Path, default=_PICTURE),
    Flag("--record OUT.json", "save the route to a problem or the goal, for play --replay", Path),
]
_SEARCH = [
    Flag("--max-states N", "give up the exact search after N states (default: 200 million)", int),
    Flag("--max-steps N", "end a playtest after N frames (default: 3 million)", int),
    Flag("--seed N", "choose the playtest's random inputs (default: 0)", int),
]
SHARED = _player.SHARED | {"the search": _SEARCH}


class _Outcome(NamedTuple):
    passes: bool
    route: Route | None  # to what is wrong, or else to the goal
    picture: Any
    undecided: Undecided | None = None


def run(options: Namespace) -> int:
    if options.playtest and options.max_states is not None:
        raise ValueError("--max-states is for the exact search; a playtest takes --max-steps")
    if not options.playtest and given(options, _SEARCH).keys() - {"max_states"}:
        raise ValueError("--max-steps and --seed need --playtest")
    level = _inputs.read_level(options)
    player = _player.read_player(options, level)
    goal = _player.read_place(options, level, options.goal)
    field = level.field(player.collider, down=player.down)
    wanted = _player.find_start(options, options.start, player.collider)
    if (start := free_start(field, wanted)) != wanted:
        warn(f"the start {wanted} is blocked, so the player starts at {start}")
    _outputs.check(options.png, options.record)

    print(f"a collider of {player.collider.width}x{player.collider.height} starts at {start}")
    arguments = {
        "start": player.make_state(field, start),
        "avoid": player.avoid or None,
        "region": player.region,
        "progress": sys.stderr.isatty(),
        **given(options, _SEARCH),
    }
    search = _playtest if options.playtest else _explore
    respell(options, region="--positions")
    outcome = search(player.controller, arguments, goal, options.goal)
    if outcome.undecided:
        print("UNDECIDED:", spelled(outcome.undecided, options.spellings))

    files = {options.png: png_bytes(outcome.picture.image((1280, 800)))}
    if options.record and outcome.route:
        files[options.record] = Recording.of_route(outcome.route, level, player).to_bytes()
    elif options.record:
        warn(f"there is no route to save in {options.record}")
    _outputs.write(files)
    print(f"wrote {' and '.join(map(str, files))}")
    return 0 if outcome.passes else 1


def _explore(controller: Controller, arguments: dict[str, Any], goal: Any, name: str) -> _Outcome:
    found, route = controller.explore(**arguments), None
    print(f"{found.states:,} states at {found.positions.count():,} positions")
    try:
        if (route := found.route(goal)) is None:
            print(f"FAILED: {name} cannot be reached")
            return _Outcome(False, None, found._picture(goal))
        print(f"{name} can be reached in {counted(len(route.inputs), 'frame')}")
        if to_trap := found.route_to_trap(goal):
            _print_trap(found._known_traps(goal).positions.count(), to_trap)
        else:
            print("the player cannot get stuck")
        return _Outcome(not to_trap, to_trap or route, found._picture(goal))
    except Undecided as error:
        return _Outcome(False, route, found._picture(goal if route else None), error)


def _playtest(controller: Controller, arguments: dict[str, Any], goal: Any, name: str) -> _Outcome:
    run = controller.playtest(goal=goal, **arguments)
    print(f"{run.steps:,} frames played, at {run.positions.count():,} positions")
    if run.route:
        print(f"{name} was reached in {counted(len(run.route.inputs), 'frame')}")
    else:
        print(f"FAILED: a route to {name} was not found")
    if run.route and run.route_to_trap:
        _print_trap(run.traps.count(), run.route_to_trap)
    for fault in run.faults:
        print(f"FAILED: {fault.error!r} at {_end_of(fault.route)}")
    wrong = run.faults[0].route if run.faults else run.route and run.route_to_trap
    outcome = _Outcome(False, wrong or run.route, run._picture())
    try:
        run.assert_finishable()
    except AssertionError:
        return outcome  # Each problem has been printed.
    except Undecided as error:
        return outcome._replace(undecided=error)
    print("no trap and no fault was found")
    return outcome._replace(passes=True)


def _print_trap(count: int, route: Route) -> None:
    places = counted(count, "position")
    print(f"FAILED: the player can get stuck at {places}, such as {_end_of(route)}")


def _end_of(route: Route) -> str:
    return f"{route.positions[-1]} after {counted(len(route.inputs), 'frame')}"

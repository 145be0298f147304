"""Playtesting: steps to a route, time in the game, windows, memory, and agreement with explore.

It plays a third-party game from the folder named `shared` beside the checkout, and takes about
twenty minutes.
"""

import multiprocessing
import resource
import statistics
import sys
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from harness import Report

from pixcol.reach import Controller, Undecided

ROOT = Path(__file__).parents[1]
sys.path += [str(ROOT / it) for it in ("tests", "tests/support", "notebooks", "../shared/games")]

import controllers  # noqa: E402
import hills  # noqa: E402
import pirates  # noqa: E402
from games import harbour, meadow, summit  # noqa: E402

SEEDS, LEVELS = 10, 200
CONTROLLERS = "platformer", "dash", "key and door", "jump", "windy"


class TimedUpdate:
    """The game's `update`, with its calls and their time."""

    def __init__(self):
        calls = seconds = 0

        def step(game, input):
            nonlocal calls, seconds
            start = time.perf_counter()
            game.update(input)
            seconds += time.perf_counter() - start
            calls += 1

        self.step, self.totals = step, lambda: (calls, seconds)


def find_route(path, seed):
    """Returns the route or None, the steps, and the seconds in the game and in all."""
    update, game = TimedUpdate(), pirates.Game(path)
    tester, start = Controller(update.step, pirates.INPUTS, player="hero"), time.perf_counter()
    try:
        options = {"avoid": lambda game: game.dead, "seed": seed, "progress": False}
        route = tester.find_route(game, lambda game: game.won, **options)
    except Undecided:
        route = None
    return route, *update.totals(), time.perf_counter() - start


def routes(report):
    headings = "found", "median steps", "range", "median frames", "time in update"
    report.table("find_route, seeds 0 to 9", *headings, "target")
    for path in pirates.LEVELS:
        found, steps, inside, total = zip(*(find_route(path, s) for s in range(SEEDS)), strict=True)
        frames = [len(route.inputs) for route in found if route]
        median, share = statistics.median(steps), sum(inside) / sum(total)
        is_met = len(frames) == SEEDS and median < 200_000 and share >= 0.5
        report.missed += not is_met
        report.row(
            f"pirates, level {path.stem}",
            f"{len(frames)} of {SEEDS}",
            f"{median:,.0f}",
            f"{min(steps):,} to {max(steps):,}",
            f"{statistics.median(frames or [0]):,.0f}",
            f"{share:.0%}",
            "all; under 200,000; half" + ("" if is_met else " MISSED"),
        )


def other_games(report):
    report.table("find_route in tests/games, seeds 0 to 2", "median steps")
    ends = {"goal": lambda game: game.won, "avoid": lambda game: getattr(game, "dead", False)}
    for module, player, options, names in [
        (harbour, "hero", ends, ["FERRY", "DOCKS"]),
        (meadow, "player", ends, ["HILLS", "LOCKED"]),
        (summit, "climber", {"goal": "exit", "avoid": "spikes"}, ["CHASM", "CRYSTALS", "CHIMNEY"]),
    ]:
        for name in names:
            steps = []
            for seed in range(3):
                update, game = TimedUpdate(), module.Game(getattr(module, name))
                tester = Controller(update.step, module.INPUTS, player=player)
                tester.find_route(game, seed=seed, progress=False, **options)
                steps.append(update.totals()[0])
            report.row(name.lower(), f"{statistics.median(steps):,}")


def windows(report):
    report.table("The narrowest window, seeds 0 to 4", "frames", "median steps")
    tester = Controller(hills.Game.update, hills.INPUTS, player="body")
    for coyote in 0, 4:
        game = hills.Game(hills.load_level(ledges=True), hills.Tuning(coyote_frames=coyote))
        options = {"avoid": "spikes", "max_steps": 100_000, "progress": False}
        runs = [tester.playtest(game, "flag", seed=seed, **options) for seed in range(5)]
        widths = (min(window.frames for window in run.windows) for run in runs)
        steps = statistics.median(run.steps for run in runs)
        report.row(f"hills, {coyote} frames of coyote time", str([*widths]), f"{steps:,}")


class Rocket:
    """It finds new places for ever, and each copy of it is large."""

    def __init__(self):
        self.x, self.y, self.cargo = 0, 0, list(range(5000))

    def update(self, way):
        self.x, self.y = self.x + way[0], self.y + way[1]


def peak_of_an_endless_playtest():
    tester = Controller(Rocket.update, [(3, 0), (-3, 0), (0, 3), (0, -3), (3, -3)])
    tester.playtest(Rocket(), lambda rocket: False, max_steps=10**9, progress=False)
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def memory(report):
    report.table("Peak memory of the process", "MiB", "target")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        peak = pool.submit(peak_of_an_endless_playtest).result()
    report.missed += peak > 1024
    report.row("a level with no end", f"{peak:,.0f}", "1,024" + (" MISSED" if peak > 1024 else ""))


def verdicts(name, seed):
    """Whether there is a route and whether there is a trap, by each search."""
    level = controllers.random_level(np.random.default_rng(seed))
    controller, start = controllers.GAMES[name](level)
    options = {"avoid": "spikes" if seed % 2 else None, "region": (-3, -8, 26, 25)}
    exact = controller.explore(start, progress=False, **options)
    run = controller.playtest(start, "exit", progress=False, **options)
    answers = exact.route("exit"), exact.route_to_trap("exit"), run.route, run.route_to_trap
    found = [answer is not None for answer in answers]
    return found[:2], found[2:]


def agreement(report):
    report.table("playtest against explore", "levels", "with a route", "with a trap", "the same")
    for first, name in enumerate(CONTROLLERS):
        pairs = []
        for seed in range(first, 2 * LEVELS, len(CONTROLLERS)):
            if len(pairs) < LEVELS // len(CONTROLLERS):
                try:
                    pairs.append(verdicts(name, seed))
                except ValueError as error:
                    if "death" not in str(error):  # The start may lie on a spike.
                        raise
        same = sum(exact == played for exact, played in pairs)
        report.missed += same < len(pairs)
        counts = (sum(exact[which] for exact, _ in pairs) for which in (0, 1))
        report.row(name, len(pairs), *counts, f"{same}{'' if same == len(pairs) else ' MISSED'}")


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # The exact search says what it cannot trace.
    report = Report(__doc__)
    routes(report)
    other_games(report)
    windows(report)
    memory(report)
    agreement(report)
    report.finish()

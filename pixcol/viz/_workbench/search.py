"""Runs a playtest in a thread, so that the kernel goes on answering the page."""

from __future__ import annotations

import math
import threading
from collections.abc import Iterator
from functools import partial

from pixcol._base.errors import counted
from pixcol._base.types import Point
from pixcol._draw import canvas as colors
from pixcol._draw.canvas import Layer
from pixcol._draw.figures import middles
from pixcol.reach import Playtest, Route
from pixcol.viz._board import Mark, describe_error

_TIGHT_FRAMES = 6  # A timing window of less than a tenth of a second is marked.
_RUN_UP_FRAMES = 45
_MAX_FAULTS_LISTED = 8
_FIRST_LOOK_STEPS = 150_000


class _Stopped(BaseException):
    """No `except Exception` in a game catches this."""


class Findings:
    """A finished playtest, ready to be shown."""

    def __init__(self, run: Playtest, has_goal: bool) -> None:
        self.run, picture = run, run._picture()
        self._collider = picture.start.collider
        self.layers: list[Layer] = picture.area_layers
        faults = list(enumerate(run.faults[:_MAX_FAULTS_LISTED], 1))
        self._tight = tight = {
            f"window {number}: {counted(window.frames, 'frame')} at {window.position}": window
            for number, window in enumerate((w for w in run.windows if w.frames < _TIGHT_FRAMES), 1)
        }
        routes = {"the route": run.route} | dict.fromkeys(tight, run.route)
        routes["the route to a trap"] = run.route_to_trap
        routes |= {f"the route to fault {number}": fault.route for number, fault in faults}
        self.routes: dict[str, Route] = {name: one for name, one in routes.items() if one}
        self.first_frames = {name: window.frame - _RUN_UP_FRAMES for name, window in tight.items()}
        self.marks = [
            self._ring("fault", colors.CONTACT, fault.route.positions[-1], f"fault {number}")
            for number, fault in faults
        ] + [
            self._ring("tight timing", colors.INK, window.position, counted(window.frames, "frame"))
            for window in tight.values()
        ]
        lines = [*self._verdict()] if has_goal else ["There is no goal, so no route was sought."]
        lines += [f"Fault {number}: {describe_error(fault.error)}" for number, fault in faults]
        if not faults:
            lines.append("No fault was found.")
        self.so_far = self.report = "\n".join(lines)
        if run.stopped_early:
            self.report += "\nThe search ended at its limit, with places left to try."

    def _ring(self, label: str, color: str, position: Point, text: str) -> Mark:
        return Mark("ring", color, middles(self._collider, position), label, text)

    def _verdict(self) -> Iterator[str]:
        run = self.run
        if run.route is None:
            yield f"The goal was not found in {run.steps:,} steps."
            return
        length = counted(len(run.route.inputs), "frame")
        yield f"A route of {length} was found, in {run.steps:,} steps."
        if run.windows:
            tightest = min(run.windows, key=lambda window: window.frames)
            width = counted(tightest.frames, "frame")
            yield f"Its narrowest timing window is about {width}, at {tightest.position}."
        for name, window in self._tight.items():
            yield f"Tight {name}, in frame {window.frame}."
        if run.route_to_trap:
            yield f"The player can get stuck, as at {run.route_to_trap.positions[-1]}."
        else:
            yield "No trap was found."


class Search:
    """Runs `playtest` in a thread, and then has `findings` or an `error`.

    A whole playtest can take minutes. So a short one comes first, whose findings stand meanwhile.
    """

    def __init__(self, playtest: partial[Playtest], has_goal: bool) -> None:
        self.steps, self._is_stopped = 0, False
        self.findings: Findings | None = None
        self.error: Exception | None = None
        self._thread = threading.Thread(target=self._run, args=(playtest, has_goal), daemon=True)
        self._thread.start()

    @property
    def is_running(self) -> bool:
        return self._thread.is_alive()

    def stop(self) -> None:
        self._is_stopped = True

    def _run(self, playtest: partial[Playtest], has_goal: bool) -> None:
        try:
            if playtest.keywords.get("max_steps", math.inf) > 2 * _FIRST_LOOK_STEPS:
                run = playtest(progress=self._note, max_steps=_FIRST_LOOK_STEPS)
                self.findings = Findings(run, has_goal)
                if not run.stopped_early:
                    return
            self.findings = Findings(playtest(progress=self._note), has_goal)
        except _Stopped:
            pass
        except Exception as error:
            self.error = error

    def _note(self, steps: int, limit: int) -> None:
        self.steps = steps
        if self._is_stopped:
            raise _Stopped

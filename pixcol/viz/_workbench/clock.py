"""Runs the game at its frame rate, in a thread of the kernel.

The browser could ask for each frame instead. But every message to a kernel makes it "busy" and then
"idle", and JupyterLab spends longer on showing that than on the frame.
"""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager

_MAX_FRAMES_A_TICK = 4  # A game that cannot keep up slows down, rather than skip more pictures.
_SECONDS_AHEAD = 1.5  # The page reports once a second.


class Clock:
    """Calls `tick(frames)` with `lock` held. Hold it for the methods too.

    It stays at most a moment ahead of the browser. So the game waits for a slow page, and stops by
    itself if the page is closed.
    """

    def __init__(
        self, fps: float, tick: Callable[[int], object], lock: AbstractContextManager[object]
    ) -> None:
        self.fps, self._tick, self._lock = fps, tick, lock
        self.ticks = self._last_tick = 0
        self.thread: threading.Thread | None = None

    def go_on(self, seen: int) -> None:
        """Start or keep running, now that the browser has seen this many ticks."""
        self._last_tick = seen + max(round(_SECONDS_AHEAD * self.fps), 2)
        if self.thread is None:
            self.thread = threading.Thread(target=self._run, daemon=True)
            self.thread.start()

    def stop(self) -> None:
        self._last_tick = 0

    def _run(self) -> None:
        due = time.perf_counter()
        while True:
            with self._lock:
                if self.ticks >= self._last_tick:
                    self.thread = None
                    return
                frames = 1 + int(max(time.perf_counter() - due, 0) * self.fps)
                due += frames / self.fps
                self.ticks += 1
                self._tick(min(frames, _MAX_FRAMES_A_TICK))
            # Always sleep a little, so that a message that waits for the lock gets it.
            time.sleep(max(due - time.perf_counter(), 0.001))

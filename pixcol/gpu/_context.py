"""The two OpenGL contexts that a tester can work in: the game's, or a headless one.

Both classes have the same members. `call` runs a method of `renderer` on the right thread.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from pixcol._model.mask import Mask
from pixcol.gpu._moderngl import create_context, is_context, is_released, release_context
from pixcol.gpu._pairs import from_rows
from pixcol.gpu._renderer import Renderer
from pixcol.gpu._thread import WorkerThread

if TYPE_CHECKING:
    import moderngl

T = TypeVar("T")

# For each platform, its own interface to OpenGL, and what to do if that gives no context.
_PLATFORMS = {
    "win32": (
        "WGL",
        "Install the driver from the maker of your graphics card. A remote desktop or a virtual "
        "machine may need Mesa's opengl32.dll",
    ),
    "darwin": ("CGL", "OpenGL is part of macOS, but may be missing in a virtual machine"),
}
_OTHER_PLATFORMS = (
    "GLX",
    "Install your graphics driver, or Mesa's software renderer "
    "(Debian and Ubuntu: apt install libegl1 libgl1-mesa-dri)",
)


class UnavailableError(RuntimeError):
    """Raised by `OverlapTester` when moderngl or a working OpenGL 3.3 driver is missing.

    The message says what was tried, and what to install. pixcol never falls back to the CPU by
    itself, so catch this error if your game should.

    Examples
    --------
    >>> from pixcol import Mask
    >>> from pixcol.gpu import OverlapTester, UnavailableError
    >>> box = Mask.box(4, 4)
    >>> try:
    ...     with OverlapTester() as tester:
    ...         area = tester.overlap_area(box, box, (1, 1))
    ... except UnavailableError:
    ...     area = box.overlap_area(box, (1, 1))
    >>> area
    9
    """


def _checked_renderer(ctx: moderngl.Context) -> Renderer:
    """Open a renderer, and have it count a batch whose answer the CPU knows."""
    renderer, a, b = Renderer(ctx), Mask.disc(9), Mask.from_text("#..#\n.###\n##..")
    offsets = [(-1, 0), (2, 3), (6, 6), (8, 8)]
    found = renderer.count(from_rows((a, b, offset) for offset in offsets)).tolist()
    if found != (expected := [a.overlap_area(b, offset) for offset in offsets]):
        renderer.close()
        raise UnavailableError(
            f"the OpenGL driver of {renderer.name!r} counts pixels wrongly: it gave {found} for "
            f"{expected}. Update the driver, or use Mask.overlap_area"
        )
    return renderer


class GameContext:
    """A context that the game created. It must be current on the calling thread."""

    def __init__(self, ctx: moderngl.Context) -> None:
        if not is_context(ctx):
            raise TypeError(f"ctx must be a moderngl.Context or None, not {type(ctx).__name__}")
        self._ctx = ctx
        self.call(lambda: None)  # Raises if the context has been released.
        if ctx.version_code < 330:
            raise UnavailableError(f"ctx must be OpenGL 3.3 or later, not {ctx.version_code / 100}")
        self.renderer = _checked_renderer(ctx)

    def call(self, function: Callable[..., T], *arguments: object) -> T:
        if is_released(self._ctx):
            raise RuntimeError("the tester's context has been released")
        return function(*arguments)

    def close(self) -> None:
        if not is_released(self._ctx):
            self.renderer.close()


class HeadlessContext:
    """A context with no window, which pixcol creates and uses on a dedicated thread.

    A thread has only one current context, so using the caller's thread would displace the game's.
    """

    def __init__(self) -> None:
        try:
            import moderngl  # noqa: F401
        except ImportError as error:
            raise UnavailableError(
                f'pixcol.gpu needs moderngl ({error}). Run: pip install "pixcol[gpu]"'
            ) from error
        self._process, self._thread = os.getpid(), WorkerThread()
        self.call = self._thread.call
        try:
            self._ctx = self.call(_create_headless_context)
            self.renderer = self.call(_checked_renderer, self._ctx)
        except BaseException:
            self._thread.stop()
            raise

    def close(self) -> None:
        def release() -> None:
            self.renderer.close()
            release_context(self._ctx)

        if self._process == os.getpid():  # A forked process does not have the thread.
            self._thread.stop(release)


def _create_headless_context() -> moderngl.Context:
    """Try each of this platform's backends in turn, and return the first context that opens."""
    attempts: dict[str, dict[str, Any]] = {}
    if sys.platform == "linux":
        # Load every GL function through EGL, so that libGL and -dev packages are not needed.
        attempts["EGL"] = {"backend": "egl", "libegl": "libEGL.so.1", "libgl": "libEGL.so.1"}
    interface, advice = _PLATFORMS.get(sys.platform, _OTHER_PLATFORMS)
    attempts[interface] = {}
    failures = []
    for name, settings in attempts.items():
        try:
            return create_context(**settings)
        except Exception as error:  # glcontext raises plain Exceptions.
            failures.append(f"{name} ({error})")
    raise UnavailableError(f"no OpenGL 3.3 context: tried {' and '.join(failures)}. {advice}")

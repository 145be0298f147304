"""OverlapTester, which checks arguments and hands pairs to the renderer, and its result types."""

from __future__ import annotations

import os
import threading
import weakref
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Generic, TypeVar, final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pixcol._base.types import Counts, Flags, Point, PointLike, Points
from pixcol._core import GpuPairs
from pixcol.gpu._context import GameContext, HeadlessContext
from pixcol.gpu._pairs import Pairs, SpriteLike, Sprites, from_columns, from_one, from_rows

if TYPE_CHECKING:
    import moderngl

T = TypeVar("T")

_SOFTWARE_RENDERER_NAMES = (
    "llvmpipe",
    "softpipe",
    "swrast",
    "swiftshader",
    "software",
    "basic render",
    "gdi gen",
)


@final
@dataclass(frozen=True, eq=False)
class Passes:
    """Pictures of the GPU's two drawing passes, as returned by `OverlapTester.passes`.

    All the arrays cover the bounding box of the two sprites. `pixcol.viz.passes` plots them.

    Attributes
    ----------
    stencil : ndarray of uint8, shape (height, width)
        The stencil buffer after sprite `a` was drawn: 1 where `a` is solid, and 0 elsewhere.
    passed : ndarray of bool, shape (height, width)
        The pixels of sprite `b` that passed the stencil test. These are the overlap.
    origin : (x, y)
        The column and row of `a`'s origin in the arrays. The element `[y, x]` is the point
        `(x - origin[0], y - origin[1])`.
    count : int
        The number of overlapping pixels, as the occlusion query counted them.
    failed : ndarray of bool, shape (height, width)
        The other pixels of sprite `b`, which failed the stencil test.
    """

    stencil: NDArray[np.uint8]
    passed: Flags
    origin: Point
    count: int
    failed: Flags


@final
class Pending(Generic[T]):
    """An overlap count that the GPU may still be working on.

    Get one from `OverlapTester.submit`, `submit_many` or `submit_pairs`; do not construct it
    yourself. Check `ready` on a later frame, and then call `result`. It is safe to drop a
    `Pending` without reading it.

    Examples
    --------
    >>> from pixcol import Mask
    >>> from pixcol.gpu import OverlapTester
    >>> with OverlapTester() as tester:
    ...     pending = tester.submit(Mask.box(4, 4), Mask.box(4, 4), (1, 1))
    ...     pending.result()
    ...     pending.ready
    9
    True
    """

    def __init__(self, tester: OverlapTester, pairs: GpuPairs, finish: Callable[[Counts], T]):
        self._queries = bytearray()  # empty once the counts are in `_areas`
        self._tester, self._finish = tester, finish
        self._areas = np.zeros(pairs.count, np.int64)
        context = tester._checked_context()
        self._queries = context.call(context.renderer.submit, pairs)

    def __del__(self) -> None:
        if self._queries:
            self._tester._context.renderer.dropped.append(self._queries)

    @property
    def ready(self) -> bool:
        """Whether the GPU has finished, so that `result` would return without waiting.

        Reading this property never waits for the GPU.
        """
        if not self._queries:
            return True
        context = self._tester._checked_context()
        return context.call(context.renderer.is_ready, self._queries)

    def result(self) -> T:
        """Return the count, waiting for the GPU if it has not finished.

        After the first call the count is stored, and can be read even when the tester is closed.

        Returns
        -------
        int or ndarray of int64
            The number of overlapping pixels: an int after `submit`, or an array with one count
            for each pair after `submit_many` or `submit_pairs`.

        Raises
        ------
        RuntimeError
            If the count has not been read yet, and the tester is closed, its context is released,
            or this is not the thread and process that made it.

        Examples
        --------
        >>> from pixcol import Mask
        >>> from pixcol.gpu import OverlapTester
        >>> with OverlapTester() as tester:
        ...     tester.submit(Mask.box(4, 4), Mask.box(4, 4), (2, 0)).result()
        8
        """
        if self._queries:
            context = self._tester._checked_context()
            context.call(context.renderer.read, self._queries, self._areas)
        return self._finish(self._areas)


@final
class OverlapTester:
    """Count the pixels that two sprites share, on the GPU.

    Call `close` when you are done, or use the tester in a `with` statement. A tester works only in
    the thread and process that made it. Several may be open at once.

    Each `Mask` object is uploaded once, into an atlas of 16 MiB that takes a bit for each pixel.
    A full atlas is emptied and filled again. A large mask is uploaded in pieces, so it may be
    larger than the atlas or the GPU's largest texture.

    Parameters
    ----------
    ctx : moderngl.Context, optional
        The game's context, which is needed to test the game's own textures. It must be current
        now, and whenever the tester is used. The tester restores all the GL state that it changes.
        It cannot be used while the game has a query, conditional rendering or transform feedback
        active. By default the tester creates a headless context.

    Raises
    ------
    UnavailableError
        If moderngl is not installed, no OpenGL 3.3 context can be created, `ctx` is of an older
        version, or the driver miscounts a small batch that the tester tries when it opens.
    TypeError
        If `ctx` is neither a `moderngl.Context` nor None.

    Examples
    --------
    >>> from pixcol import Mask
    >>> from pixcol.gpu import OverlapTester, Sprite
    >>> wall, plank = Mask.box(10, 100), Mask.box(40, 4, origin="center")
    >>> with OverlapTester() as tester:
    ...     tester.overlap_area(wall, plank, (5, 50))
    ...     tester.overlap_area(wall, Sprite(plank, angle=90), (5, 50))
    40
    160
    """

    def __init__(self, ctx: moderngl.Context | None = None) -> None:
        self._owner = os.getpid(), threading.current_thread()
        self._context = context = HeadlessContext() if ctx is None else GameContext(ctx)
        self._name = context.renderer.name
        # A tester that is never closed frees nothing in a game's context, which may be in use.
        self._finalizer = weakref.finalize(self, context.close if ctx is None else lambda: None)
        self._finalizer.atexit = ctx is None

    @property
    def renderer(self) -> str:
        """The name that the OpenGL driver gives to the GPU or software renderer in use."""
        return self._name

    @property
    def software(self) -> bool:
        """Whether `renderer` names a known software renderer, such as llvmpipe, and not a GPU."""
        return any(word in self._name.lower() for word in _SOFTWARE_RENDERER_NAMES)

    def overlaps(self, a: SpriteLike, b: SpriteLike, offset: PointLike = (0, 0)) -> bool:
        """Test whether two sprites share a solid pixel. This waits for the GPU.

        Parameters
        ----------
        a, b : Mask, Sprite or moderngl.Texture
            The two sprites. Anything that `Mask()` accepts also works. A texture must belong to
            the context that was given to this tester.
        offset : (x, y), default (0, 0)
            The position of `b`'s origin, in pixels, when `a`'s origin is at (0, 0).

        Returns
        -------
        bool
            True if they overlap. Sprites that only touch do not overlap.

        Raises
        ------
        ValueError
            If a texture is released, belongs to another context, or is refused by `Sprite`.
        RuntimeError
            If the tester cannot be used; see `overlap_area`.

        Examples
        --------
        >>> from pixcol import Mask
        >>> from pixcol.gpu import OverlapTester
        >>> box = Mask.box(4, 4)
        >>> with OverlapTester() as tester:
        ...     tester.overlaps(box, box, (3, 0)), tester.overlaps(box, box, (4, 0))
        (True, False)
        """
        return self.overlap_area(a, b, offset) > 0

    def overlap_area(self, a: SpriteLike, b: SpriteLike, offset: PointLike = (0, 0)) -> int:
        """Count the solid pixels that two sprites share. This waits for the GPU.

        Waiting is slow. For several pairs, use `overlap_area_pairs`, which waits once. To avoid
        waiting, use `submit`.

        Parameters
        ----------
        a, b : Mask, Sprite or moderngl.Texture
            The two sprites. Anything that `Mask()` accepts also works. A texture must belong to
            the context that was given to this tester.
        offset : (x, y), default (0, 0)
            The position of `b`'s origin, in pixels, when `a`'s origin is at (0, 0).

        Returns
        -------
        int
            The number of overlapping pixels.

        Raises
        ------
        ValueError
            If a texture is released, belongs to another context, or is refused by `Sprite`.
        RuntimeError
            If the tester is closed, or is called from another thread or process. Also if the
            game's context is released, is not current, or has an occlusion query running.

        Examples
        --------
        >>> from pixcol import Mask
        >>> from pixcol.gpu import OverlapTester
        >>> with OverlapTester() as tester:
        ...     tester.overlap_area(Mask.box(4, 4), Mask.box(4, 4), (1, 1))
        9
        """
        return self._count(from_one(a, b, offset)).item()

    def overlap_area_many(
        self,
        a: Sprites,
        b: Sprites,
        offsets: Points,
        *,
        angles: ArrayLike | None = None,
        scales: ArrayLike | None = None,
    ) -> Counts:
        """Count the pixels that sprites share at many offsets, angles and scales, waiting once.

        This is the fastest way to test rotated sprites, because it needs no `Sprite` for each pair.

        Parameters
        ----------
        a, b : Mask, Sprite or moderngl.Texture, or a list of them
            The two sprites, or a list with one for each of the N pairs. A single sprite may also
            be anything that `Mask()` accepts. A texture must belong to the context that was given
            to this tester.
        offsets : array_like, shape (N, 2)
            The positions of `b`'s origin, in pixels, when `a`'s origin is at (0, 0). One point
            is used for every pair.
        angles : float or array_like, shape (N,), optional
            The rotation of `b` in each pair, in degrees, anticlockwise on the screen. If `b` is a
            `Sprite`, this replaces its `angle`, and its other options still apply.
        scales : float or array_like, shape (N,) or (N, 2), optional
            The scale of `b` in each pair, for both axes or for each. If `b` is a `Sprite`, this
            replaces its `scale`.

        Returns
        -------
        ndarray of int64, shape (N,)
            The number of overlapping pixels in each pair.

        Raises
        ------
        ValueError
            If the arguments differ in length, or an angle or a scale is out of range. Also if a
            texture is released, belongs to another context, or is refused by `Sprite`.
        RuntimeError
            If the tester cannot be used; see `overlap_area`.

        Examples
        --------
        >>> from pixcol import Mask
        >>> from pixcol.gpu import OverlapTester
        >>> box, wall, plank = Mask.box(4, 4), Mask.box(10, 100), Mask.box(40, 4, origin="center")
        >>> with OverlapTester() as tester:
        ...     tester.overlap_area_many(box, box, [(0, 0), (2, 0), (4, 0)]).tolist()
        ...     tester.overlap_area_many(wall, plank, (5, 50), angles=[0, 90]).tolist()
        ...     tester.overlap_area_many(wall, [box, plank], [(8, 0), (5, 50)]).tolist()
        [16, 8, 0]
        [40, 160]
        [8, 40]
        """
        return self._count(from_columns(a, b, offsets, angles, scales))

    def overlap_area_pairs(self, pairs: Pairs) -> Counts:
        """Count the overlapping pixels of many different pairs of sprites, waiting only once.

        Parameters
        ----------
        pairs : iterable of (a, b, offset)
            The arguments of `overlap_area` for each pair. The offset is required.

        Returns
        -------
        ndarray of int64, shape (N,)
            The number of overlapping pixels in each pair.

        Raises
        ------
        TypeError, ValueError
            If a pair is not a valid `(a, b, offset)`.
        RuntimeError
            If the tester cannot be used; see `overlap_area`.

        Examples
        --------
        >>> from pixcol import Mask
        >>> from pixcol.gpu import OverlapTester
        >>> wall, crate, coin = Mask.box(10, 100), Mask.box(8, 8), Mask.box(2, 2)
        >>> pairs = [(wall, crate, (6, 0)), (crate, coin, (1, 1))]
        >>> with OverlapTester() as tester:
        ...     tester.overlap_area_pairs(pairs).tolist()
        [32, 4]
        """
        return self._count(from_rows(pairs))

    def submit(self, a: SpriteLike, b: SpriteLike, offset: PointLike = (0, 0)) -> Pending[int]:
        """Start counting the pixels that two sprites share, without waiting for the GPU.

        Parameters
        ----------
        a, b : Mask, Sprite or moderngl.Texture
            The two sprites. Anything that `Mask()` accepts also works. A texture must belong to
            the context that was given to this tester.
        offset : (x, y), default (0, 0)
            The position of `b`'s origin, in pixels, when `a`'s origin is at (0, 0).

        Returns
        -------
        Pending
            Its `result()` is the int that `overlap_area` would return.

        Raises
        ------
        ValueError
            If a texture is released, belongs to another context, or is refused by `Sprite`.
        RuntimeError
            If the tester cannot be used; see `overlap_area`.

        Examples
        --------
        >>> from pixcol import Mask
        >>> from pixcol.gpu import OverlapTester
        >>> with OverlapTester() as tester:
        ...     pending = tester.submit(Mask.box(4, 4), Mask.box(4, 4), (1, 1))
        ...     # A game would draw a frame here, and then check pending.ready.
        ...     pending.result()
        9
        """
        return Pending(self, from_one(a, b, offset), lambda areas: areas.item())

    def submit_many(
        self,
        a: Sprites,
        b: Sprites,
        offsets: Points,
        *,
        angles: ArrayLike | None = None,
        scales: ArrayLike | None = None,
    ) -> Pending[Counts]:
        """Start counting the overlaps at many offsets, angles and scales, without waiting.

        Parameters
        ----------
        a, b : Mask, Sprite or moderngl.Texture, or a list of them
            The two sprites, or a list with one for each of the N pairs. A single sprite may also
            be anything that `Mask()` accepts. A texture must belong to the context that was given
            to this tester.
        offsets : array_like, shape (N, 2)
            The positions of `b`'s origin, in pixels, when `a`'s origin is at (0, 0). One point
            is used for every pair.
        angles : float or array_like, shape (N,), optional
            The rotation of `b` in each pair, in degrees, anticlockwise on the screen. If `b` is a
            `Sprite`, this replaces its `angle`, and its other options still apply.
        scales : float or array_like, shape (N,) or (N, 2), optional
            The scale of `b` in each pair, for both axes or for each. If `b` is a `Sprite`, this
            replaces its `scale`.

        Returns
        -------
        Pending
            Its `result()` is the array that `overlap_area_many` would return.

        Raises
        ------
        ValueError
            If the arguments differ in length, or an angle or a scale is out of range. Also if a
            texture is released, belongs to another context, or is refused by `Sprite`.
        RuntimeError
            If the tester cannot be used; see `overlap_area`.

        Examples
        --------
        >>> from pixcol import Mask
        >>> from pixcol.gpu import OverlapTester
        >>> wall, coin = Mask.box(10, 100), Mask.box(2, 2)
        >>> with OverlapTester() as tester:
        ...     pending = tester.submit_many(wall, coin, [(0, 0), (0, 50)], scales=[1, 3])
        ...     pending.result().tolist()
        [4, 36]
        """
        return Pending(self, from_columns(a, b, offsets, angles, scales), np.copy)

    def submit_pairs(self, pairs: Pairs) -> Pending[Counts]:
        """Start counting the overlapping pixels of many pairs, without waiting for the GPU.

        Parameters
        ----------
        pairs : iterable of (a, b, offset)
            The arguments of `overlap_area` for each pair. The offset is required.

        Returns
        -------
        Pending
            Its `result()` is the array that `overlap_area_pairs` would return.

        Raises
        ------
        TypeError, ValueError
            If a pair is not a valid `(a, b, offset)`.
        RuntimeError
            If the tester cannot be used; see `overlap_area`.

        Examples
        --------
        >>> from pixcol import Mask
        >>> from pixcol.gpu import OverlapTester
        >>> box = Mask.box(4, 4)
        >>> with OverlapTester() as tester:
        ...     pending = tester.submit_pairs([(box, box, (1, 1)), (box, box, (9, 0))])
        ...     pending.result().tolist()
        [9, 0]
        """
        return Pending(self, from_rows(pairs), np.copy)

    def passes(self, a: SpriteLike, b: SpriteLike, offset: PointLike = (0, 0)) -> Passes:
        """Read back pictures of the GPU's two drawing passes, to see what it counted.

        Reading pixels back is slow, so use this for debugging and not in every frame.

        Parameters
        ----------
        a, b : Mask, Sprite or moderngl.Texture
            The two sprites. Anything that `Mask()` accepts also works. A texture must belong to
            the context that was given to this tester.
        offset : (x, y), default (0, 0)
            The position of `b`'s origin, in pixels, when `a`'s origin is at (0, 0).

        Returns
        -------
        Passes
            The stencil buffer after `a` is drawn, and which pixels of `b` pass the stencil test.

        Raises
        ------
        ValueError
            If the bounding box of the two sprites has more than 2^26 pixels.
        RuntimeError
            If the tester cannot be used; see `overlap_area`.

        Examples
        --------
        >>> from pixcol import Mask
        >>> from pixcol.gpu import OverlapTester
        >>> with OverlapTester() as tester:
        ...     passes = tester.passes(Mask.box(3, 1), Mask.box(3, 1), (1, 0))
        >>> passes.stencil.tolist()
        [[1, 1, 1, 0]]
        >>> passes.passed.tolist()
        [[False, True, True, False]]
        >>> passes.count
        2
        """
        pair, context = from_one(a, b, offset), self._checked_context()
        pixels, origin = context.call(context.renderer.passes, pair)
        only_a, both, only_b = (pixels == value for value in (1, 2, 255))
        stencil = (only_a | both).view(np.uint8)
        return Passes(stencil, both, origin, self._count(pair).item(), only_b)

    def close(self) -> None:
        """Free the tester's GPU resources, and its headless context if it created one.

        A context that you passed in stays open. If it is not current during this call, the
        resources stay in it until it is released. Closing a tester again does nothing.

        Raises
        ------
        RuntimeError
            If it is called from a thread or process other than the one that made the tester.
        """
        if self._finalizer.alive:
            context = self._checked_context()
            self._finalizer.detach()
            context.close()

    def __enter__(self) -> OverlapTester:
        """Return this tester, which is closed at the end of the `with` block."""
        return self

    def __exit__(self, *exception: object) -> None:
        """Close the tester."""
        self.close()

    def _count(self, pairs: GpuPairs) -> Counts:
        context = self._checked_context()
        return context.call(context.renderer.count, pairs)

    def _checked_context(self) -> HeadlessContext | GameContext:
        """Return the context, or raise if the tester is closed or belongs to another thread."""
        if not self._finalizer.alive:
            raise RuntimeError("this OverlapTester is closed")
        if self._owner != (os.getpid(), threading.current_thread()):
            raise RuntimeError("an OverlapTester works only in the thread and process that made it")
        return self._context

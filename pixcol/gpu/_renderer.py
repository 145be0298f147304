"""The Python side of GpuRenderer: its programs, and the queries that have not been read yet.

The drawing is in csrc/gpu. Start at draw.h.
"""

from __future__ import annotations

import os
from collections import deque
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from pixcol._base.types import Counts, Point
from pixcol._core import GpuPairs, GpuRenderer
from pixcol.gpu import _shaders
from pixcol.gpu._moderngl import function_loader, is_released

if TYPE_CHECKING:
    import moderngl

ATLAS_BYTES = 16 << 20  # A mask takes one bit for each pixel.


class Renderer:
    """Owns a tester's GL objects. Every method must run on the thread of the context.

    Any thread may add queries to `dropped`, so a finalizer can. The next call deletes them.
    """

    def __init__(self, ctx: moderngl.Context) -> None:
        self.dropped: deque[bytearray] = deque()
        self._unread: dict[int, bytearray] = {}  # by id
        self._ctx = ctx
        self._programs: list[moderngl.Program] = []
        signature = int.from_bytes(os.urandom(8), "little", signed=True)
        self._core = GpuRenderer(
            function_loader(ctx), self._compile, ctx.version_code, signature, ATLAS_BYTES // 8
        )
        self.is_ready = self._core.is_ready
        self.name: str = ctx.info["GL_RENDERER"]

    def count(self, pairs: GpuPairs) -> Counts:
        self._prepare(pairs)
        return self._core.count(pairs)

    def passes(self, pairs: GpuPairs) -> tuple[NDArray[np.uint8], Point]:
        self._prepare(pairs)
        return self._core.passes(pairs)

    def submit(self, pairs: GpuPairs) -> bytearray:
        """Start counting, and return the queries. Pass them to `read`, or add them to `dropped`."""
        self._prepare(pairs)
        queries = self._core.submit(pairs)
        if queries:
            self._unread[id(queries)] = queries
        return queries

    def read(self, queries: bytearray, areas: Counts) -> None:
        """Wait for the queries, add their counts to `areas`, and empty `queries`."""
        self._core.read(queries, areas)
        self._unread.pop(id(queries), None)

    def close(self) -> None:
        """Delete the GL objects, unless another context is current, which has its own."""
        if self._core.is_current():
            for queries in self._unread.values():
                # Discard a copy. A Pending would take empty queries to mean that it has its counts.
                self._core.discard(queries.copy())
            self._core.close()
            for program in self._programs:
                program.release()

    def _compile(self) -> tuple[int, int]:
        masks, textures = self._programs = [
            self._ctx.program(vertex_shader=_shaders.VERTEX, fragment_shader=fragment)
            for fragment in (_shaders.MASK_FRAGMENT, _shaders.TEXTURE_FRAGMENT)
        ]
        return masks.glo, textures.glo

    def _prepare(self, pairs: GpuPairs) -> None:
        for texture in set(pairs.textures):
            if is_released(texture) or texture.ctx is not self._ctx:
                raise ValueError(
                    "a texture must be unreleased and of the tester's context: "
                    "use OverlapTester(ctx)"
                )
        while self.dropped:
            self._core.discard(self.dropped[0])
            self._unread.pop(id(self.dropped.popleft()), None)

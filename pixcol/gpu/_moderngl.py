"""Imports moderngl when it is first needed, and holds every use of its private attributes.

moderngl is not installed on every platform, and `pixcol.gpu` must be importable without it.
"""

from __future__ import annotations

import ctypes
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import moderngl
    from typing_extensions import TypeIs


def is_texture(value: object) -> TypeIs[moderngl.Texture]:
    module = sys.modules.get("moderngl")
    return module is not None and isinstance(value, module.Texture)


def is_context(value: object) -> TypeIs[moderngl.Context]:
    module = sys.modules.get("moderngl")
    return module is not None and isinstance(value, module.Context)


def is_released(resource: moderngl.Context | moderngl.Texture) -> bool:
    return type(resource.mglo).__name__ == "InvalidObject"


def function_loader(ctx: moderngl.Context) -> Callable[[str], int]:
    """Return the function that finds the address of a GL function, such as "glFlush"."""
    load: Callable[[str], int] = ctx.mglo._context.load_opengl_function
    return lambda name: _cgl_function(name) if name.startswith("CGL") else load(name)


def _cgl_function(name: str) -> int:
    """The address of a function of macOS's own interface to OpenGL, or 0 on other platforms."""
    if sys.platform == "darwin":
        library = ctypes.CDLL("/System/Library/Frameworks/OpenGL.framework/OpenGL")
        return ctypes.cast(library[name], ctypes.c_void_p).value or 0
    return 0


def create_context(**settings: Any) -> moderngl.Context:
    """Create a headless context, without making it moderngl's default context."""
    import moderngl

    store = moderngl._store  # type: ignore[attr-defined]
    default = store.default_context
    try:
        return moderngl.create_context(330, standalone=True, **settings)
    finally:
        store.default_context = default


def release_context(ctx: moderngl.Context) -> None:
    # EGL frees a context only when it is no longer current, and leaving a `with` block makes it so.
    # Calling __exit__ alone would do that too, but crashes GLX unless __enter__ came first.
    with ctx:
        pass
    ctx.release()

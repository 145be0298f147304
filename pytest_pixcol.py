"""pixcol's pytest plugin. It lies outside the package, so that loading it does not load NumPy."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from pixcol.testing import Scene


@pytest.fixture(scope="session")
def scene() -> type[Scene]:
    """pixcol.testing.Scene: draw before and after side by side, then call .check(move=...)."""
    from pixcol.testing import Scene

    return Scene

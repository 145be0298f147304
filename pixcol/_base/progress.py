"""The `progress=` argument of long calls."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeAlias

Progress: TypeAlias = bool | Callable[[int, int], object]


@contextmanager
def reporting(
    progress: Progress, total: int, unit: str, *, is_limit: bool = False
) -> Iterator[Callable[[int], object]]:
    """Gives a function to call with the amount done so far. A bar appears after one second.

    With `is_limit`, the work may end long before `total`, so the bar shows only a count.
    """
    if callable(progress):
        yield lambda done: progress(done, total)
    elif not progress:
        yield lambda done: None
    else:
        from tqdm.auto import tqdm

        class Bar(tqdm):  # type: ignore[type-arg]
            monitor_interval = 0  # Start no thread, which Pyodide cannot do.

        shown, name = None if is_limit else total, f" {unit}"
        with Bar(  # With None for `disable`, it stays out of logs.
            total=shown, unit=name, unit_scale=True, delay=1, miniters=1, leave=False, disable=None
        ) as bar:
            yield lambda done: bar.update(done - bar.n)

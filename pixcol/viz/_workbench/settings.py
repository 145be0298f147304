"""The numbers of a game that get a slider each."""

from __future__ import annotations

import math
from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any, NamedTuple

from pixcol.viz._workbench import paths
from pixcol.viz._workbench.paths import Path

_USUAL_NAMES = "tuning", "settings"
_SLIDER_STEPS = 200


class Setting(NamedTuple):
    name: str
    path: Path
    # What `path` starts from, if not the game: an object that all copies of the game share.
    owner: Any
    first: float
    is_whole: bool

    @property
    def slider(self) -> dict[str, Any]:
        """It reaches from 0 to three times the first value, in steps that floats hold exactly."""
        end = 3 * self.first or (12 if self.is_whole else 1)
        step = 1 if self.is_whole else 2.0 ** math.floor(math.log2(abs(end) / _SLIDER_STEPS) + 1)
        low, high = math.floor(min(end, 0) / step) * step, max(end, 0)
        return {"name": self.name, "value": self.first, "min": low, "max": high, "step": step}


def find_settings(given: Any, start: Any, twin: Any) -> list[Setting]:
    """Read the `settings` argument. `twin` is a copy of `start`, which shows what copies share."""
    names = [given] if isinstance(given, str) else given
    if type(names) in (list, tuple):
        holders = [_named(name, start) for name in names]
    elif given is None:
        usual = paths.find(start, lambda key, part: key in _USUAL_NAMES and bool(_numbers(part)))
        holders = [usual] if usual else []
    elif given is start:
        holders = [()]
    elif inside := paths.find(start, lambda _, part: part is given):
        holders = [inside]
    elif paths.is_frozen(given) or not _numbers(given):
        raise TypeError(
            "settings must be part of the start, its name, or a dict, module or object of numbers "
            f"that can be changed in place, not {given!r:.80}"
        )
    else:
        return [_setting(given, (key,), given) for key in _numbers(given)]

    found: list[Path] = []
    for path in holders:
        part = paths.part_at(start, path)
        if not (_is_number(part) or _numbers(part)):
            raise TypeError(f"settings names {part!r:.80}, which is no number and holds none")
        found += [path] if _is_number(part) else [(*path, key) for key in _numbers(part)]
    settings = [_located(path, start, twin) for path in dict.fromkeys(found)]
    if len({setting.name for setting in settings}) == len(settings):
        return settings
    return [one._replace(name=".".join(map(str, one.path))) for one in settings]


def _named(name: object, start: Any) -> Path:
    if not isinstance(name, str):
        raise TypeError(f"settings must list the names of attributes, not {name!r:.80}")
    try:
        paths.part_at(start, path := tuple(name.split(".")))
    except (AttributeError, KeyError):
        raise ValueError(f"settings names {name!r}, which the start lacks") from None
    return path


def _located(path: Path, start: Any, twin: Any) -> Setting:
    for depth in range(len(path)):
        holder = paths.part_at(start, path[:depth])
        if holder is paths.part_at(twin, path[:depth]) and not paths.is_frozen(holder):
            return _setting(holder, path[depth:], holder)
    return _setting(start, path, None)


def _setting(root: Any, path: Path, owner: Any) -> Setting:
    holder, value = paths.part_at(root, path[:-1]), paths.part_at(root, path)
    declared = getattr(type(holder), "__dataclass_fields__", {}).get(path[-1])
    is_whole = isinstance(value, Integral) and not (declared and declared.type in (float, "float"))
    return Setting(str(path[-1]), path, owner, int(value) if is_whole else float(value), is_whole)


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)


def _numbers(holder: Any) -> list[Any]:
    """The names of its public numbers."""
    if isinstance(holder, Real):
        return []
    parts = paths.parts_of(holder).items()
    is_dict = isinstance(holder, Mapping)
    return [key for key, part in parts if _is_number(part) and (is_dict or key[0] != "_")]

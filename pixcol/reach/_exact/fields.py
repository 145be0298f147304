"""The fields that one search meets."""

from __future__ import annotations

import io
import pickle
from collections.abc import Callable, Hashable, Iterable
from typing import Any

from pixcol._core import Field
from pixcol._model.obstacles import areas_of, obstacles_of, state_of
from pixcol._storage import reduce
from pixcol.reach._exact.stops import advice

EDITED = "the level or its world has changed since it was explored; explore again"


class MovingError(ValueError):
    pass


class Fields:
    """Numbers the fields in the order in which they are met. Number 0 is the start's."""

    def __init__(self, first: Field) -> None:
        self.all: list[Field] = []
        self._by_identity: dict[int, int] = {}
        self._by_view: dict[Hashable, int] = {}
        self._by_contents: dict[bytes | None, int] = {}  # for levels that are known to have copies
        self._places: set[int] = set()
        self._contents: list[object] = []
        self.number(first)

    def number(self, field: Any, is_copied: Callable[[], bool] = bool) -> int:
        """`is_copied` says whether `step` makes this level afresh in each call."""
        number = self._by_identity.get(id(field))
        if number is not None:
            return number
        if type(field) is not Field:
            raise TypeError(f"a state's field must be a Field, not {field!r:.80}")
        view, is_new_place = _view(field), id(place_of(field)) not in self._places
        if view in self._by_view:
            return self._by_view[view]
        if is_new_place and self._by_contents:
            number = self._by_contents.get(_pickled(field))
            if number is not None:
                return number
        number = self._add(field)
        if is_new_place and is_copied() and (contents := _pickled(field)):
            self._by_contents.setdefault(contents, number)
        return number

    def load(self, fields: Iterable[Field]) -> None:
        """Adds unpickled fields in their order. They are copies of any that `step` holds."""
        for number, field in enumerate(fields):
            if number:
                self._add(field)
            if contents := _pickled(field):
                self._by_contents.setdefault(contents, number)

    def _add(self, field: Field) -> int:
        check_members_still([*(it.member for it in obstacles_of(field)), *areas_of(field)])
        number = self._by_view[_view(field)] = self._by_identity[id(field)] = len(self.all)
        self.all.append(field)
        self._places.add(id(place_of(field)))
        self._contents.append(_contents(field))
        return number

    def starts_with(self, field: Field) -> bool:
        return self._by_view.get(_view(field)) == 0

    def changed(self) -> bool:
        """Whether a level has been edited, or a world changed, since its field was met."""
        return self._contents != [*map(_contents, self.all)]

    def check_unedited(self) -> None:
        if self.changed():
            raise ValueError(EDITED)


def check_members_still(members: Iterable[Any]) -> None:
    """A state says nothing of a world's members, so they must stay where they are."""
    for member in members:
        if getattr(member, "pushable", False):
            problem = "can be pushed"
        elif any(getattr(member, "velocity", ())) or any(
            getattr(member, name, None) is not None for name in ("track", "follows")
        ):
            problem = "moves"
        else:
            continue
        reason = f"the exact search needs a world that stands still, and {member!r} {problem}"
        raise MovingError(advice(reason, ". Take it out of the world"))


def place_of(field: Field) -> object:
    return field.level if field._world is None else field._world


def _view(field: Field) -> Hashable:
    """Equal for two Field objects if they are views of one level or world, and act alike."""
    _, (_, _, stored) = reduce(field)
    return tuple(id(value) if name == "place" else value for name, value in stored.items())


def _contents(field: Field) -> object:
    members = field._world._members if field._world else ()
    return field.level._edits, [*map(state_of, members)]


def _pickled(field: Field) -> bytes | None:
    """Equal for copies of a field. None if its world holds something that cannot be pickled."""
    pickler = pickle.Pickler(file := io.BytesIO())
    pickler.fast = True  # Otherwise, the bytes depend on which equal parts are one object.
    try:
        pickler.dump(field)
    except (pickle.PicklingError, AttributeError, TypeError, ValueError, RecursionError):
        return None
    return file.getvalue()

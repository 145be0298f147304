"""What was played: the inputs, and the changes that were made to the game on the way."""

from __future__ import annotations

import copy
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeAlias

from pixcol._base.types import Point
from pixcol.viz._brush import Stroke
from pixcol.viz._workbench import paths
from pixcol.viz._workbench.settings import Setting

Play: TypeAlias = Any  # a running copy of the game, from `Controller._game`
_FRAMES_BETWEEN_SNAPSHOTS, _MAX_SNAPSHOTS = 120, 64


class Change(NamedTuple):
    setting: Setting
    value: float


Edit: TypeAlias = Change | Stroke


class Timeline:
    """`play` is the game after the first `frame` inputs, and after the edits up to that frame.

    An edit belongs to the frame at which it was made, so it never changes how the player got there.
    Going back and playing on from an earlier frame brings all later edits along.

    `outcome` is None while the game can go on. Otherwise it is "goal", "death", or the exception
    that the last input raised.
    """

    def __init__(self, start: Play, edits: Iterable[Edit] = (), inputs: Sequence[Any] = ()) -> None:
        self.start, self.inputs = start, list(inputs)
        self.edits: dict[int, list[Edit]] = {0: list(edits)}
        self.path: list[Point] = []  # the position in each frame, as far as it is known
        self._snapshots = {0: start}  # each from before its frame's edits
        self._restore(0)

    def __copy__(self) -> Timeline:
        twin = Timeline(self.start, inputs=self.inputs)
        twin.edits = {frame: list(edits) for frame, edits in self.edits.items()}
        twin._restore(0)
        twin.seek(self.frame)
        return twin

    @property
    def all_edits(self) -> list[Edit]:
        return self._edits_after(-1)

    def play_on(self, next_input: Any) -> None:
        """Forget what came after this frame, and play one more."""
        if self.outcome is None:
            self.take_over()
            self.inputs.append(next_input)
            self._advance()

    def take_over(self) -> None:
        if self.frame < len(self.inputs):
            self._bring_edits_here()
            del self.inputs[self.frame :]

    def seek(self, frame: int) -> None:
        """Go to a frame, or to where the game ends if that comes first."""
        frame = min(max(frame, 0), len(self.inputs))
        nearest = max(taken for taken in self._snapshots if taken <= frame)
        if not nearest <= self.frame <= frame:
            self._restore(nearest)
        while self.frame < frame and self.outcome is None:
            with self._shared_settings_as_of(self.frame):
                self._advance()

    def edit(self, edit: Edit) -> None:
        """Make an edit at this frame. The inputs that follow are kept, and may lead elsewhere."""
        self._bring_edits_here()
        self._apply([edit])
        self._note([edit])
        _set_shared([edit])

    def latest(self) -> Play:
        """A copy of the game in this frame, with the edits of later frames too."""
        return edited(self.play, self._edits_after(self.frame))

    def changes_shared_settings_midway(self) -> bool:
        return any(map(_is_shared, self._edits_after(0)))

    def _edits_after(self, frame: int) -> list[Edit]:
        return [edit for at in sorted(self.edits) if at > frame for edit in self.edits[at]]

    def _bring_edits_here(self) -> None:
        later = self._edits_after(self.frame)
        self.edits = {at: edits for at, edits in self.edits.items() if at <= self.frame}
        self._snapshots = {at: play for at, play in self._snapshots.items() if at <= self.frame}
        del self.path[self.frame + 1 :]
        self._apply(later)
        self._note(later)

    def _note(self, edits: Iterable[Edit]) -> None:
        """A drag of a slider or the brush becomes one edit."""
        for edit in edits:
            here = self.edits.setdefault(self.frame, [])
            if isinstance(edit, Change):
                here[:] = [old for old in here if old[0] is not edit.setting]
            elif here and isinstance(last := here[-1], Stroke) and last[:3] == edit[:3]:
                edit = edit._replace(points=tuple(dict.fromkeys(last.points + edit.points)))
                here.pop()
            here.append(edit)

    def _restore(self, frame: int) -> None:
        self.play, self.frame, self._is_private = self._snapshots[frame].copy(), frame, False
        self.outcome: str | BaseException | None = None
        self._arrive()

    def _advance(self) -> None:
        self.frame += 1
        try:
            outcome = self.play.step(self.inputs[self.frame - 1])
            self.outcome = outcome if outcome in ("goal", "death") else None
        except (Exception, SystemExit) as error:
            self.outcome = error
        if self.outcome is None and self.frame % _FRAMES_BETWEEN_SNAPSHOTS == 0:
            self._snapshots[self.frame], self._is_private = self.play.copy(), False
            if len(self._snapshots) > _MAX_SNAPSHOTS:  # Thin out the older half.
                for frame in sorted(self._snapshots)[1 : _MAX_SNAPSHOTS // 2 : 2]:
                    del self._snapshots[frame]
        self._arrive()

    def _arrive(self) -> None:
        self.path[self.frame : self.frame + 1] = [self.play.position]
        self._apply(self.edits.get(self.frame, []))

    def _apply(self, edits: Sequence[Edit]) -> None:
        if edits and not self._is_private:
            self.play, self._is_private = private_copy(self.play), True
        _apply(self.play, edits)

    @contextmanager
    def _shared_settings_as_of(self, frame: int) -> Iterator[None]:
        """Settings that are no part of a snapshot have their latest values, but in this block."""
        later = [edit for edit in self._edits_after(frame) if _is_shared(edit)]
        earlier = [edit for at in sorted(self.edits) if at <= frame for edit in self.edits[at]]
        if later:
            _set_shared([Change(edit[0], edit[0].first) for edit in later] + earlier)  # type: ignore[arg-type, union-attr]
        try:
            yield
        finally:
            _set_shared(later)


def private_copy(play: Play) -> Play:
    """A copy that can be edited. A plain copy of an immutable state shares its level."""
    twin = play.copy()
    if twin.state is play.state:
        state, twin.areas = copy.deepcopy((play.state, play.areas))
        twin.replace(state)
    return twin


def edited(play: Play, edits: Sequence[Edit]) -> Play:
    twin = private_copy(play) if edits else play.copy()
    _apply(twin, edits)
    return twin


def _apply(play: Play, edits: Iterable[Edit]) -> None:
    for edit in edits:
        if isinstance(edit, Stroke):
            edit.apply(play.field.level)
        elif not _is_shared(edit):
            play.replace(paths.changed(play.state, edit.setting.path, edit.value))


def _is_shared(edit: Edit) -> bool:
    return isinstance(edit, Change) and edit.setting.owner is not None


def _set_shared(edits: Iterable[Edit]) -> None:
    for edit in edits:
        if isinstance(edit, Change) and _is_shared(edit):
            paths.changed(edit.setting.owner, edit.setting.path, edit.value)

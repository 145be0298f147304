"""A search starts with every short cut, and starts again without any that proves unsafe."""

from __future__ import annotations

from typing import Any, NamedTuple

from pixcol._trace.refusal import UntraceableError


class Caution(NamedTuple):
    """The short cuts that a search does without."""

    # `step` is traced with its real fields, so what is learned holds only for those as they are.
    real_fields: bool = False
    # `step` is not traced at all, for this reason.
    refusal: UntraceableError | None = None
    # Attributes whose values are told apart even where == is not: 0.0 and -0.0, or compare=False.
    exact: frozenset[str] = frozenset()
    # Attributes that `simplify` may not change, because a goal or a death reads them.
    unsimplified: frozenset[str] = frozenset()

    def joined(self, other: Caution) -> Caution:
        return Caution(
            self.real_fields or other.real_fields,
            self.refusal or other.refusal,
            self.exact | other.exact,
            self.unsimplified | other.unsimplified,
        )


class StartAgain(BaseException):
    """Ends an attempt, with the Caution to add. It passes the user's `except Exception`."""

    def __init__(self, **caution: Any) -> None:
        self.caution = Caution(**caution)

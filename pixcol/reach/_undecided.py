"""The error for a question that a search has not settled."""


class Undecided(Exception):
    """A search could not answer. The message says why, and what to try.

    It is raised in place of any "no" that the search has not proved.

    Examples
    --------
    >>> from pixcol import Level, Mask
    >>> from pixcol.platformer import State
    >>> from pixcol.reach import Controller, Undecided
    >>> field = Level(Mask.box(100, 1).shift((0, 9))).field(Mask.box(1, 1))
    >>> found = Controller().explore(State(field, (0, 8)), max_states=50)
    >>> try:
    ...     found.route(lambda state: state.position[0] > 90)
    ... except Undecided:
    ...     print("not known")
    not known
    """

"""Playtest a game: where can the player get to, by which route, and can they get stuck?"""

# Playtesting is explained in _playtest, and the exact search in _exact.

from pixcol.reach._controller import Controller
from pixcol.reach._exploration import Exploration
from pixcol.reach._playtest.result import Fault, Playtest, Window
from pixcol.reach._route import Route
from pixcol.reach._undecided import Undecided

__all__ = ["Controller", "Exploration", "Fault", "Playtest", "Route", "Undecided", "Window"]

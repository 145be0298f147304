"""Find out exactly where a player can get to, by which route, and whether they can get stuck."""

# The exact search is explained in _search.py.

from pixcol.reach._controller import Controller
from pixcol.reach._exploration import Exploration
from pixcol.reach._route import Route
from pixcol.reach._undecided import Undecided

__all__ = ["Controller", "Exploration", "Route", "Undecided"]

"""Find out exactly where a player can get to, by which route, and whether they can get stuck."""

# A state is split into its position and its *mode*, which is all the rest (_states, _modes). What
# a mode does with an input is traced into a decision tree (_learner, _steps), and so are goals and
# deaths (_conditions). C follows those trees from every position (_search, and
# csrc/core/search/reach_*).

from pixcol.reach._controller import Controller
from pixcol.reach._exploration import Exploration
from pixcol.reach._route import Route
from pixcol.reach._search import Undecided

__all__ = ["Controller", "Exploration", "Route", "Undecided"]

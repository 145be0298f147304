"""Playtesting: a search that only calls the game, and tries to see every place in it.

It is the method of Go-Explore (Ecoffet and others), without the learning. The parts, from the
bottom up:

- `copying`, `parts`, `values` and `player` deal with a user's objects. `game` plays a copy frame by
  frame, and says when it meets the goal or dies. `repeats` and `outside` check that it repeats.
- `features` guesses which values are progress, such as a key, and which are timers.
- `archive` keeps some states for each cell of the `grid`, and notes which cell leads to which.
  `search` plays on from the cell that `schedule` chooses. `traps` and `audit` look for soft-locks.
- `planning` plays a route afresh without its wandering, by its `guide` and the player's `gait`, and
  `tidying` takes out needless changes of input. `windows` measures a route's timing, and `easing`
  widens it. `routes` has that done, and the result replayed.
- `session` runs all that in order, and `result` is what the user gets.
"""

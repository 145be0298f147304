"""Playtesting: a search that only calls the game, and tries to see every place in it.

It is the method of Go-Explore (Ecoffet and others), without the learning. The parts, from the
bottom up:

- `copying`, `parts` and `outside` deal with a user's objects: they copy a game, list what is in
  it, and watch the state that it keeps elsewhere.
- `player` and `game` play a copy frame by frame, and say when it meets the goal or dies.
- `features` guesses which attributes are progress, such as a key, and which are timers.
- `archive` keeps some states for each place, `links` notes which place leads to which, and
  `search` plays on from them at random.
- `tidying` shortens what was found, `windows` measures its timing, and `replay` checks it.
- `session` runs all that in order, and `result` is what the user gets.
"""

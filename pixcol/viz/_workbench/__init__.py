"""The workbench: a widget in which to play, tune, paint and playtest a game.

`widget` answers the browser. It plays a `timeline`, which holds the inputs and the edits that
sliders and the brush have made. `arcs`, `search` and `source` read that timeline.
"""

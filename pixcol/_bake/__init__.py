"""Writes a level's collisions, and a movement rule, for a game that cannot import pixcol.

`tiles` works out the collision tiles, and `formats` writes them with their lookup. `movement` adds
the move loop and a rule: a `Rules` from `built_in`, or any other from its decision tree, which
`structure` rearranges and `traced` turns into statements. `languages` spells those in C and Lua.
"""

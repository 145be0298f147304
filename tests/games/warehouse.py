"""A puzzle seen from above, on a grid: push every crate on to a mark. The game is its own player.

In a map, # is a wall, S the start, C a crate and . a mark.
"""

INPUTS = [(1, 0), (-1, 0), (0, 1), (0, -1)]
TWO_CRATES = """
#######
#S    #
# C C #
#  # .#
#.    #
#######
"""


class Game:
    def __init__(self, text=TWO_CRATES):
        rows = text.strip("\n").splitlines()

        def cells(letter):
            return {
                (x, y) for y, row in enumerate(rows) for x, it in enumerate(row) if it == letter
            }

        self.walls, self.crates, self.marks = cells("#"), cells("C"), cells(".")
        ((self.x, self.y),) = cells("S")
        self.moves = 0

    def update(self, way):
        """Returns whether the player moved."""
        ahead, beyond = ((self.x + n * way[0], self.y + n * way[1]) for n in (1, 2))
        if ahead in self.walls or (ahead in self.crates and beyond in self.walls | self.crates):
            return False
        if ahead in self.crates:
            self.crates ^= {ahead, beyond}
        self.x, self.y = ahead
        self.moves += 1
        return True

    def is_solved(self):
        return self.crates == self.marks

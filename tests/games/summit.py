"""A precision platformer at 30 frames a second, with momentum, wall jumps and one dash in the air.

Its classes have slots, and it moves pixel by pixel in a Field. In a map, # is rock, S the start,
E the exit, ^ spikes and + a crystal, which gives the dash back.
"""

from dataclasses import dataclass, field

import numpy as np

from pixcol import Field, Level, Mask

TILE = 8
INPUTS = [(dx, 0, button) for dx in (0, 1, -1) for button in ("", "jump")]
INPUTS += [(dx, dy, "dash") for dx in (0, 1, -1) for dy in (0, -1) if dx or dy]
CHASM = """
####################
#                  #
#                  #
#                  #
#S                E#
####        ########
####^^^^^^^^########
####################
"""
CRYSTALS = """
#######################
#                     #
#                     #
#                     #
#                    E#
#             +   #####
#        +            #
#S                    #
###                   #
###^^^^^^^^^^^^^^^^^^^#
#######################
"""
CHIMNEY = """
################
#              #
#              #
#E             #
###^^^^^^###   #
############   #
#          #   #
#          #   #
#          #   #
#              #
#S             #
####^^^^^^######
################
"""


def approach(value, target, amount):
    return max(value - amount, target) if value > target else min(value + amount, target)


@dataclass(slots=True)
class Climber:
    field: Field
    position: tuple
    speed: list = field(default_factory=lambda: [0.0, 0.0])
    rest: list = field(default_factory=lambda: [0.0, 0.0])
    dashes: int = 1
    dashing: int = 0
    grace: int = 0
    held: str = ""

    def is_blocked(self, dx, dy):
        return self.field.blocked((self.position[0] + dx, self.position[1] + dy))

    def move(self):
        for axis in 0, 1:
            self.rest[axis] += self.speed[axis]
            pixels = round(self.rest[axis])
            self.rest[axis] -= pixels
            way = [0, 0]
            way[axis] = 1 if pixels > 0 else -1
            for _ in range(abs(pixels)):
                if self.is_blocked(*way):
                    self.speed[axis] = self.rest[axis] = 0.0
                    break
                self.position = self.position[0] + way[0], self.position[1] + way[1]


class Game:
    __slots__ = "climber", "crystals", "seconds"

    def __init__(self, text=CHASM):
        grid = np.array([list(row) for row in text.strip("\n").splitlines()])

        def layer(letter):
            return np.kron(grid == letter, np.ones((TILE, TILE), bool))

        level = Level(layer("#"), sensors={"exit": layer("E"), "spikes": layer("^")})
        ((y, x),) = np.argwhere(grid == "S").tolist()
        self.climber = Climber(level.field(Mask.box(6, 5)), (TILE * x + 1, TILE * y + 3))
        # the frames until each comes back
        self.crystals = {(TILE * x, TILE * y): 0 for y, x in np.argwhere(grid == "+").tolist()}
        self.seconds = 0.0

    def update(self, input):
        (dx, dy, button), me = input, self.climber
        self.seconds += 1 / 30
        pressed, me.held = "" if button == me.held else button, button
        on_ground = me.is_blocked(0, 1)
        me.grace = 5 if on_ground else max(me.grace - 1, 0)
        if me.dashing:
            me.dashing -= 1
            if not me.dashing:
                me.speed = [0.4 * speed for speed in me.speed]
        else:
            me.dashes = 1 if on_ground else me.dashes
            me.speed[0] = approach(me.speed[0], 1.1 * dx, 0.55 if on_ground else 0.35)
            fastest = 0.5 if dx and me.is_blocked(dx, 0) else 2.2
            me.speed[1] = min(me.speed[1] + 0.19, fastest)
            wall = me.is_blocked(2, 0) - me.is_blocked(-2, 0)
            if pressed == "jump" and (me.grace or wall):
                me.speed = [me.speed[0] if me.grace else -2.1 * wall, -2.1]
                me.grace = 0
            elif pressed == "dash" and me.dashes:
                speed = 3.2 if dx and dy else 4.5
                me.speed, me.dashes, me.dashing = [dx * speed, dy * speed], 0, 5
        me.move()
        for (x, y), wait in self.crystals.items():
            is_near = abs(me.position[0] - x) < 8 and abs(me.position[1] - y) < 8
            if is_near and not (wait or me.dashes):
                me.dashes, wait = 1, 76
            self.crystals[x, y] = max(wait - 1, 0)

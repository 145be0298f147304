"""A mutable class with a World: fractional speeds, ferries, a saw, coins, a key and a crate.

In a map, # is rock, S the start, E the exit, ^ spikes, o a coin, K a key, D a door and C a crate.
A row of - is the track of a ferry, a column of | that of a lift, and a row of * that of a saw.
"""

import re

import numpy as np

from pixcol import Area, Body, Level, Mask, Rules, Solid, World

TILE = 16
INPUTS = [(dx, jump) for dx in (0, 1, -1) for jump in (False, True)]
FERRY = """
##########################
#                        #
#                  o     #
#S  o                  E #
#####------------#########
#####            #########
#####^^^^^^^^^^^^#########
##########################
"""
DOCKS = """
################################################
#                                              #
# K  o                                         #
#######---------#####|                         #
#                    |                         #
#                    |             #############
#                    |             #           #
#                    |             D           #
#S  o  o     C       |  o  o       D  *****  E #
##########  ############################  ######
##########^^############################^^######
################################################
"""


class Shuttle:
    """Goes back and forth between two points."""

    def __init__(self, member, end, speed):
        self.member, self.start, self.end, self.speed = member, member.position, end, speed

    def steer(self, frame):
        (x, y), (end_x, end_y) = self.start, self.end
        length = end_x - x + end_y - y
        part = 1 - abs(1 - frame * self.speed % (2 * length) / length)
        now = self.member.position
        to = round(x + (end_x - x) * part), round(y + (end_y - y) * part)
        self.member.velocity = to[0] - now[0], to[1] - now[1]


class Game:
    def __init__(self, text=FERRY):
        rows = text.strip("\n").splitlines()
        grid = np.array([list(row) for row in rows])

        def layer(letter):
            return np.kron(grid == letter, np.ones((TILE, TILE), bool))

        def places(letter):
            return [(TILE * x, TILE * y) for y, x in np.argwhere(grid == letter).tolist()]

        def tracks(lines, letter):
            for line, cells in enumerate(lines):
                for found in re.finditer(re.escape(letter) + "+", "".join(cells)):
                    yield TILE * line, TILE * found.start(), TILE * found.end()

        level = Level(layer("#"), sensors={"exit": layer("E"), "spikes": layer("^")})
        self.world = world = World(level)
        self.shuttles = []
        for y, left, right in tracks(grid, "-"):
            ferry = world.add(Solid(Mask.box(32, 4), (left, y), one_way=True))
            self.shuttles.append(Shuttle(ferry, (right - 32, y), 0.8))
        for x, top, bottom in tracks(grid.T, "|"):
            lift = world.add(Solid(Mask.box(24, 4), (x, top), one_way=True))
            self.shuttles.append(Shuttle(lift, (x, bottom - 4), 0.6))
        for y, left, right in tracks(grid, "*"):
            saw = world.add(Area(Mask.disc(12), (left, y + 4), name="saw"))
            self.shuttles.append(Shuttle(saw, (right - 12, y + 4), 1.1))
        for letter, name in ("o", "coin"), ("K", "key"):
            for x, y in places(letter):
                world.add(Area(Mask.disc(8), (x + 4, y + 6), name=name))
        self.doors = [world.add(Solid(Mask.box(TILE, TILE), at)) for at in places("D")]
        self.crates = [Body(world.field(Mask.box(16, 16)), at, pushable=True) for at in places("C")]
        ((x, y),) = places("S")
        self.hero = Body(world.field(Mask.box(10, 14)), (x + 3, y + 2), rule=Rules(step_up=0))
        self.frame = self.coins = self.vy = 0
        self.on_ground, self.won, self.dead = True, False, False

    def update(self, input):
        dx, jump = input
        self.frame += 1
        for shuttle in self.shuttles:
            shuttle.steer(self.frame)
        self.dead |= any(crush.body is self.hero for crush in self.world.step())
        for crate in self.crates:
            crate.move((0, 3))
        self.vy = -4.3 if jump and self.on_ground else min(self.vy + 0.23, 5)
        move = self.hero.move((1.4 * dx, self.vy))
        self.on_ground = move.on_ground and self.vy > 0
        if self.on_ground or (move.on_ceiling and self.vy < 0):
            self.vy = 0
        for area in move.entered:
            self.touch(area)
        self.dead |= "spikes" in move.touched
        self.won |= "exit" in move.touched

    def touch(self, area):
        if area.name == "saw":
            self.dead = True
            return
        self.world.remove(area)
        self.coins += area.name == "coin"
        for door in self.doors if area.name == "key" else ():
            door.enabled = False

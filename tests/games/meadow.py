"""A platformer in the manner of the pygame tutorials, with sprites and groups, and no pixcol.

In a map, # is a wall, S the start, E the exit, K a key and D a door. Falling off is not handled.
"""

import pygame

TILE = 24
INPUTS = [(dx, jump) for dx in (0, 1, -1) for jump in (False, True)]
HILLS = """
#                     #
#                   E #
#                 #####
#            ###      #
#S      ###           #
#####  ######  ########
"""
LOCKED = """
##################
#           #    #
#K          D    #
###         D    #
#    ##  S  D  E #
##################
"""


class Tile(pygame.sprite.Sprite):
    def __init__(self, position, *groups):
        super().__init__(*groups)
        self.image = pygame.Surface((TILE, TILE))
        self.rect = self.image.get_rect(topleft=position)


class Player(pygame.sprite.Sprite):
    def __init__(self, position, walls):
        super().__init__()
        self.frames = [pygame.Surface((16, 22)) for _ in range(4)]
        self.image, self.walls = self.frames[0], walls
        self.rect = self.image.get_frect(topleft=position)
        self.velocity, self.on_ground, self.facing, self.age = pygame.Vector2(), False, 1, 0.0

    def update(self, dx, jump, dt):
        self.age += dt
        self.image, self.facing = self.frames[int(self.age * 8) % 4], dx or self.facing
        self.velocity.x += (dx * 150 - self.velocity.x) * 0.3
        self.velocity.y = -430 if jump and self.on_ground else self.velocity.y + 1700 * dt
        self.rect.x += self.velocity.x * dt
        for wall in pygame.sprite.spritecollide(self, self.walls, False)[:1]:
            self.rect.x = wall.rect.left - 16 if self.velocity.x > 0 else wall.rect.right
            self.velocity.x = 0
        self.rect.y += self.velocity.y * dt
        self.on_ground = False
        for wall in pygame.sprite.spritecollide(self, self.walls, False)[:1]:
            self.on_ground = self.velocity.y > 0
            self.rect.y = wall.rect.top - 22 if self.on_ground else wall.rect.bottom
            self.velocity.y = 0


class Game:
    def __init__(self, text=HILLS):
        self.walls, self.doors, self.keys, self.exits = (pygame.sprite.Group() for _ in range(4))
        groups = {"#": [self.walls], "D": [self.walls, self.doors]}
        groups |= {"K": [self.keys], "E": [self.exits]}
        for y, row in enumerate(text.strip("\n").splitlines()):
            for x, letter in enumerate(row):
                if letter == "S":
                    self.player = Player((TILE * x, TILE * y + 2), self.walls)
                elif letter in groups:
                    Tile((TILE * x, TILE * y), *groups[letter])
        self.clock, self.won = pygame.time.Clock(), False

    def update(self, input):
        self.player.update(*input, 1 / 60)
        if pygame.sprite.spritecollide(self.player, self.keys, True):
            for door in self.doors.sprites():
                door.kill()
        self.won = bool(pygame.sprite.spritecollideany(self.player, self.exits))

"""Runs the game in a pygame window."""

from __future__ import annotations

import os
from collections.abc import Generator
from contextlib import closing
from typing import Any

from pixcol._play import screen
from pixcol._play.game import HEIGHT, MAX_FACTOR, WIDTH, Game, Input
from pixcol._play.keyboard import KEYS
from pixcol._play.player import HERO
from pixcol._play.recording import MAX_FRAMES

_ZOOM = 3
_FINAL_PAUSE_FRAMES = 60


def help_for(game: Game) -> str:
    keys = "Arrows, Z, X and C play"
    if game.player is HERO:
        keys = "Arrows move, Z jumps, Down+Z slides or drops"
    return f"{keys}, the mouse digs, the wheel zooms, Tab shows the field, Esc quits"


def play(game: Game, inputs: list[Input]) -> None:
    """Run the game until the player quits, and append each frame's input to `inputs`."""
    pygame, show_field = _pygame(), False
    codes = {name: getattr(pygame, f"K_{name.upper() if name[1:] else name}") for name in KEYS}
    with closing(_frames(game, help_for(game))) as frames:
        for events in frames:
            if len(inputs) >= MAX_FRAMES:
                break
            # A key or button may be pressed and released within one frame, so its event counts too.
            tapped = {event.key for event in events if event.type == pygame.KEYDOWN}
            clicked = any(
                event.type == pygame.MOUSEBUTTONDOWN and event.button == 1 for event in events
            )
            show_field ^= pygame.K_TAB in tapped
            down = pygame.key.get_pressed()
            held = frozenset(name for name, key in codes.items() if down[key] or key in tapped)
            (left, top), (x, y) = screen.camera(game), pygame.mouse.get_pos()
            mouse = left + x * game.factor // _ZOOM, top + y * game.factor // _ZOOM
            dig = mouse if clicked or pygame.mouse.get_pressed()[0] else None
            inputs.append(Input(game.keyboard.number(held), dig, mouse if show_field else None))
            game.update(inputs[-1])


def watch(game: Game, inputs: list[Input]) -> None:
    """Replay the inputs in a window, until they end or the user quits."""
    with closing(_frames(game, "a replay; the wheel zooms, Esc quits")) as frames:
        for frame, _ in zip(range(len(inputs) + _FINAL_PAUSE_FRAMES), frames, strict=False):
            if frame < len(inputs):
                game.update(inputs[frame])


def _pygame() -> Any:
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    try:
        import pygame
    except ImportError:
        raise ImportError(
            "playing needs pygame-ce: pip install pygame-ce, or pixcol's extra 'play'"
        ) from None
    return pygame


def _zoom_steps(pygame: Any, event: Any) -> int:
    if event.type == pygame.KEYDOWN:
        return {"+": 1, "=": 1, "-": -1}.get(event.unicode, 0)
    return int(event.y) if event.type == pygame.MOUSEWHEEL else 0


def _frames(game: Game, caption: str) -> Generator[list[Any], None, None]:
    """Open the window, and give each frame's events until the user quits. Draws after each."""
    pygame, size = _pygame(), (WIDTH * _ZOOM, HEIGHT * _ZOOM)
    try:
        pygame.display.init()
        window = pygame.display.set_mode(size)
    except pygame.error as error:
        raise ValueError(f"cannot open a window: {error}") from None
    if pygame.display.get_driver() == "offscreen":
        raise ValueError("cannot open a window: there is no display")
    pygame.display.set_caption(f"pixcol: {caption}")
    picture, clock = pygame.Surface((WIDTH, HEIGHT), depth=8), pygame.time.Clock()
    picture.set_palette(screen.PALETTE)
    try:
        while True:
            events = pygame.event.get()
            pressed = [event.key for event in events if event.type == pygame.KEYDOWN]
            if pygame.K_ESCAPE in pressed or any(event.type == pygame.QUIT for event in events):
                return
            closer = sum(_zoom_steps(pygame, event) for event in events)
            game.factor = min(max(game.factor - closer, 1), MAX_FACTOR)
            yield events
            pygame.surfarray.blit_array(picture, screen.draw(game).T)
            pygame.transform.scale(picture.convert(), size, window)
            pygame.display.flip()
            clock.tick(60)
    finally:
        pygame.quit()

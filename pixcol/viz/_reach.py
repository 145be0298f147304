"""Figures of the results of pixcol.reach."""

from __future__ import annotations

from typing import Any

from matplotlib.axes import Axes

from pixcol import Mask, minkowski_sum
from pixcol._base.rects import join
from pixcol._draw import canvas as colors
from pixcol._draw.background import BackgroundLike, to_background
from pixcol._draw.canvas import Layer
from pixcol._draw.figures import draw_place
from pixcol.reach import Exploration, Playtest, Route
from pixcol.viz._axes import panels


def reach(
    exploration: Exploration | Playtest,
    goal: Any = None,
    *,
    background: BackgroundLike | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot where the player can get to. With a goal, also plot the traps and a route.

    The coloured areas are all that the start's collider covers at those positions.

    Parameters
    ----------
    exploration : Exploration or Playtest
        The result of `Controller.explore` or `Controller.playtest`.
    goal : str, Mask or function, optional
        As for `Exploration.route`. If the goal can be reached but there are traps, they are drawn
        with the shortest route into one. Otherwise the shortest route to the goal is drawn.
        A playtest has its own goal, and takes none here.
    background : path, Pillow image or array, optional
        A picture of the level to draw behind it, as for `level`.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default a new figure is created.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on. Their title gives the verdict.

    Raises
    ------
    TypeError
        If `exploration` is neither of those, or a playtest is given a goal.
    Undecided, ValueError
        As for `Exploration.route`.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> from pixcol import Level, Mask, viz
    >>> from pixcol.platformer import State
    >>> from pixcol.reach import Controller
    >>> level = Level([[0, 0, 0]], outside="solid", sensors={"exit": [[0, 0, 1]]})
    >>> found = Controller().explore(State(level.field([[1]]), (0, 0)))
    >>> viz.reach(found, "exit").get_title("left")
    "'exit' can be reached in 2 frames, with no trap"
    >>> plt.close()
    """
    if not isinstance(exploration, Playtest):
        return _plot(_check_exploration(exploration, "exploration")._picture(goal), background, ax)
    if goal is not None:
        raise TypeError("a playtest is drawn with its own goal, so give none here")
    return _plot(exploration._picture(), background, ax)


def reach_difference(
    first: Exploration,
    second: Exploration,
    *,
    labels: tuple[str, str] = ("before", "after"),
    background: BackgroundLike | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot where two explorations of a level differ, such as those of two tunings.

    It compares the pixels that the collider can cover. Two tunings seldom pass through the very
    same positions, even where both can go.

    Parameters
    ----------
    first, second : Exploration
        Results of `Controller.explore`. The level that is drawn is that of `first`.
    labels : (str, str), default ("before", "after")
        What to call the two in the title and the legend.
    background : path, Pillow image or array, optional
        A picture of the level to draw behind it, as for `level`.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default a new figure is created.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on. Their title counts the pixels that only one of them covers.

    Raises
    ------
    TypeError
        If `first` or `second` is not an `Exploration`.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> from pixcol import Level, viz
    >>> from pixcol.platformer import Buttons, State
    >>> from pixcol.reach import Controller
    >>> start = State(Level([[0, 0, 0]], outside="solid").field([[1]]), (1, 0))
    >>> left = Controller(inputs=[Buttons.LEFT]).explore(start)
    >>> right = Controller(inputs=[Buttons.RIGHT]).explore(start)
    >>> viz.reach_difference(left, right, labels=("left", "right")).get_title("left")
    'Pixels reached: 1 only left, and 1 only right'
    >>> plt.close()
    """
    if isinstance(labels, str) or len(labels) != 2:
        raise ValueError(f"labels must be two strings, not {labels!r:.80}")
    before = _covered(_check_exploration(first, "first"))
    after = _covered(_check_exploration(second, "second"))
    lost, gained, field = before.difference(after), after.difference(before), first.start.field
    picture = first._picture()
    region = join(picture.region, second._picture().region)
    (panel,) = panels(ax, region, background=to_background(background, field.level))
    areas = [
        Layer(f"only {labels[0]}", lost, colors.TRAP),
        Layer(f"only {labels[1]}", gained, colors.SPRITE),
        Layer("both", before.difference(lost), colors.REACHED),
    ]
    panel.paint(areas)
    draw_place(panel, field)
    panel.fill(field.collider, colors.START, picture.start.position, label="start")
    counts = f"{lost.count():,} only {labels[0]}, and {gained.count():,} only {labels[1]}"
    title = f"Pixels reached: {counts}"
    return panel.finish(title if first.complete and second.complete else f"{title}; not complete")


def _covered(found: Exploration) -> Mask:
    return minkowski_sum(found.positions, found.start.field.collider)


def route(
    route: Route, *, background: BackgroundLike | None = None, ax: Axes | None = None
) -> Axes:
    """Plot a route: the line that the collider's middle follows, and where it starts and ends.

    Parameters
    ----------
    route : Route
        A route from `pixcol.reach`.
    background : path, Pillow image or array, optional
        A picture of the level to draw behind it, as for `level`.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default a new figure is created.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Raises
    ------
    TypeError
        If `route` is not a `Route`. A search gives None if there is no route.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> from pixcol import Level, viz
    >>> from pixcol.platformer import State
    >>> from pixcol.reach import Controller
    >>> level = Level([[0, 0, 0]], outside="solid", sensors={"exit": [[0, 0, 1]]})
    >>> route = Controller().find_route(State(level.field([[1]]), (0, 0)), "exit")
    >>> viz.route(route).get_title("left")
    'Route of 2 frames from (0, 0) to (2, 0)'
    >>> plt.close()
    """
    return _plot(check_route(route)._picture(), background, ax)


def check_route(value: object) -> Route:
    if value is None:
        raise TypeError("route must be a Route, not None; a search gives None if there is no route")
    if not isinstance(value, Route):
        raise TypeError(f"route must be a Route from pixcol.reach, not {value!r:.80}")
    return value


def _check_exploration(value: object, name: str) -> Exploration:
    if not isinstance(value, Exploration):
        raise TypeError(f"{name} must be a result of Controller.explore, not {value!r:.80}")
    return value


def _plot(picture: Any, background: BackgroundLike | None, ax: Axes | None) -> Axes:
    (panel,) = panels(ax, picture.region, background=to_background(background, picture.level))
    picture.draw(panel)
    return panel.finish(picture.title)

"""Draws a rule's decision tree as small pictures, one for each path through it."""

from __future__ import annotations

import math
import textwrap
from collections import Counter
from itertools import chain, cycle, zip_longest
from typing import Any, NamedTuple

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Rectangle

from pixcol import Level
from pixcol._base.checks import integer
from pixcol._base.errors import counted
from pixcol._base.rects import join
from pixcol._base.types import Point, PointLike, Rect, Rule
from pixcol._core import check_rule, to_point
from pixcol._draw import canvas as colors
from pixcol._trace.moves import has_route
from pixcol._trace.questions import (
    START,
    AtLeast,
    Blocked,
    CanStepDown,
    Down,
    Question,
    Touches,
    evaluate,
)
from pixcol._trace.refusal import UntraceableError, name_of
from pixcol._trace.rule_tree import Scope, trace_rule
from pixcol._trace.tree import Result, Tree, TreeBuilder
from pixcol._trace.wording import action_of, direction_names
from pixcol.viz._axes import add_legend, legend_arrow

_NOT_ASKED, _FREE = "#d5d9e0", "white"
_RISK = "#d62728"
_COLUMNS, _PANEL_INCHES, _MAX_GRID_LINES = 6, 1.25, 40


class _Case(NamedTuple):
    """The answers on one path, and where the step then ends. The step starts at (0, 0)."""

    answers: list[tuple[Blocked | CanStepDown | Touches, bool]]
    end: Point
    action: str = ""
    risk: str = ""  # what can go wrong in a level that gives these answers

    @property
    def outcome(self) -> tuple[Point, str, str]:
        return self.end, self.action, self.risk


def decisions(
    rule: Rule,
    direction: PointLike = (1, 0),
    *,
    delta: PointLike | None = None,
    down: PointLike | None = (0, 1),
    max_cases: int = 24,
) -> list[Axes]:
    """Plot everything that a rule can do with one step, as a small picture for each case.

    No level is given. The rule is traced, as `compile_rule` does it, and each picture shows one
    combination of answers from the field, with where the step then ends. A square stands for one
    position of the collider. It is dark if the collider is blocked there, white if it is free, and
    grey if the outcome does not depend on it.

    Every case is checked, drawn or not. One comes first, in a red frame, if the rule has not looked
    at where the step ends, or at a way there. It can then end inside a wall, or pass through one.

    Parameters
    ----------
    rule : Rule
        A `Rules`, or a function that can be traced and does not depend on where in the level it is.
    direction : (int, int), default (1, 0)
        The step: (1, 0), (-1, 0), (0, 1) or (0, -1).
    delta : (int, int), optional
        The whole move that the step is part of, in pixels. The default is the step alone.
    down : (int, int) or None, default (0, 1)
        The direction of the ground, as for `Level.field`.
    max_cases : int, default 24
        The most cases to draw, from 1 to 240. If there are more, the simplest cases of each outcome
        are drawn, and each picture says how many cases have its outcome.

    Returns
    -------
    list of matplotlib.axes.Axes
        A panel for each case, on a new figure. Its coordinates are relative to the start.

    Raises
    ------
    ValueError
        If the rule cannot be traced or depends on its position, or if a move by `delta` has no step
        in `direction`.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> from pixcol import Rules, viz
    >>> [ax.get_title("left") for ax in viz.decisions(Rules(step_down=0))]
    ['moved', 'climbed 1 px', 'stayed', 'stayed']
    >>> plt.close()
    """
    check_rule(rule)
    step = to_point(direction, "direction")
    whole = step if delta is None else to_point(delta, "delta")
    if step not in direction_names(None):
        raise ValueError(f"direction must be (1, 0), (-1, 0), (0, 1) or (0, -1), not {step}")
    if step[0] * whole[0] + step[1] * whole[1] <= 0:
        raise ValueError(f"a move by delta={whole} has no step in direction={step}")
    limit = integer(max_cases, "max_cases", 1, 240)
    ground = Level([[0]]).field([[1]], down=down).down  # Making a field checks `down`.

    cases = _cases(rule, step, whole, ground)
    shown = _choose(cases, limit, step)
    which = f"One step {direction_names(ground)[step]}"
    if whole != step:
        which += f" of a move by {whole}"
    count = counted(len(cases), "case")
    if len(shown) < len(cases):
        count = f"{len(shown)} of {count}"
    axes = _figure(shown, step, ground, f"{which}: {count}", _summary(cases, shown))
    alike = Counter(case.outcome for case in cases) if len(shown) < len(cases) else Counter()
    for ax, case in zip(axes, shown, strict=True):
        _label(ax, case, alike[case.outcome])
    return axes


def _cases(rule: Rule, step: Point, delta: Point, down: Down) -> list[_Case]:
    try:
        tree = trace_rule(rule, Scope(max(map(abs, delta)), may_use_position=False, down=down))
    except UntraceableError as error:
        advice = "`viz.move` can still draw one of its moves."
        raise error.explained(f"{name_of(rule)} cannot be drawn", advice) from error.__cause__

    def settle(question: Question) -> bool | None:
        if isinstance(question, AtLeast):
            number = evaluate(question.expression, {"dx": delta[0], "dy": delta[1]})
            return bool(number >= question.value)
        return False if question == Blocked(START) else None

    builder = TreeBuilder()
    root = builder.copy(tree, tree.root(step), settle)
    cases = []
    for path, leaf in Tree(tuple(builder.nodes), ()).paths(root):
        assert isinstance(leaf, Result)  # The tracer refuses a rule that can raise in a move.
        answers = [(q, answer) for q, answer in path if not isinstance(q, AtLeast)]
        case = _Case(answers, (leaf.at.x, leaf.at.y))
        action = action_of(step, case.end, down, bool(_squares(case, down).get(step)))
        cases.append(case._replace(action=action, risk=_risk(case, down)))
    return cases


def _risk(case: _Case, down: Down) -> str:
    """It takes each square that the rule did not ask about to be blocked, as `prove` does."""
    squares = _squares(case, down)
    falls = {q.at[:2] for q, answer in case.answers if isinstance(q, CanStepDown) and answer}

    def can_step(at: Point, step: Point) -> bool:
        if step == down:
            return at in falls
        return squares.get((at[0] + step[0], at[1] + step[1])) is False

    if squares.get(case.end) is not False:
        return "can end inside"
    return "" if has_route((0, 0), case.end, 1, can_step) else "can pass through"


def _summary(cases: list[_Case], shown: list[_Case]) -> str:
    """What the reader needs to know of the cases, those that are not drawn included."""
    risky = sum(bool(case.risk) for case in cases)
    if risky:
        verdict = f"Cases that can end inside a wall or pass through something (in red): {risky:,}."
    else:
        verdict = "No case can end inside a wall, or pass through one."
    if len(shown) == len(cases):
        return verdict
    drawn, total = (len({case.outcome for case in some}) for some in (shown, cases))
    rest = "Every outcome is drawn. The cases that are left out are longer ways to the same ones."
    if drawn < total:
        rest = f"{total - drawn:,} of the {total:,} outcomes are left out. Raise max_cases."
    return f"{verdict}\n{rest}"


def _choose(cases: list[_Case], limit: int, step: Point) -> list[_Case]:
    """Takes the simplest cases of each outcome in turn. Lists risks first, and staying last."""

    def order(case: _Case) -> tuple[Any, ...]:
        detour = math.dist(case.end, step)
        return not case.risk, case.end == (0, 0), detour, case.outcome, len(case.answers)

    by_outcome: dict[tuple[Point, str, str], list[_Case]] = {}
    for case in sorted(cases, key=order):
        by_outcome.setdefault(case.outcome, []).append(case)
    in_turn = [case for case in chain(*zip_longest(*by_outcome.values())) if case]
    return sorted(in_turn[:limit], key=order)


def _figure(cases: list[_Case], step: Point, down: Down, title: str, summary: str) -> list[Axes]:
    places = {(0, 0), step}.union(*({case.end, *_squares(case, down)} for case in cases))
    places |= {question.at[:2] for case in cases for question, _ in case.answers}
    window = join(*((x, y, 1, 1) for x, y in places))
    rows = math.ceil(len(cases) / _COLUMNS)
    height = _PANEL_INCHES * float(np.clip(0.5 * window[3] / window[2], 0.7, 1.4)) + 0.5
    size = _COLUMNS * _PANEL_INCHES, rows * height + 1.2
    figure = plt.figure(figsize=size, layout="constrained")
    figure.suptitle(title, x=0.01, ha="left", fontsize=10)
    sensors = (_sensor_name(q) for case in cases for q, _ in case.answers if isinstance(q, Touches))
    sensor_colors = dict(zip(dict.fromkeys(sensors), cycle(colors.SENSORS)))
    legend: dict[str, Artist] = {
        "start": Line2D([], [], color=colors.START, marker="o", linestyle="none"),
        "the step taken": legend_arrow(colors.STOP),
        "blocked": Patch(color=colors.SOLID),
        "free": Patch(facecolor=_FREE, edgecolor=colors.FAINT),
        "either": Patch(color=_NOT_ASKED),
    }
    axes = [figure.add_subplot(rows, _COLUMNS, number + 1) for number in range(len(cases))]
    for ax, case in zip(axes, cases, strict=True):
        _draw_squares(ax, case, down, window)
        legend |= _draw_ground(ax, case, down) | _draw_sensors(ax, case, sensor_colors)
        _draw_step(ax, case)
    columns = len(legend) if len(legend) <= 6 else 4
    heading = {"title": summary, "title_fontsize": 9, "alignment": "left"}
    add_legend(figure, legend, loc="outside lower left", ncols=columns, **heading)
    return axes


def _squares(case: _Case, down: Down) -> dict[Point, bool | None]:
    """Whether each position that the answers speak of is blocked. None is for either."""
    squares: dict[Point, bool | None] = {(0, 0): False}
    for question, answer in case.answers:
        if isinstance(question, Blocked):
            squares[question.at[:2]] = answer
        elif isinstance(question, CanStepDown) and down:
            below = question.at.moved(down)[:2]
            squares[below] = False if answer else squares.get(below)
    return squares


def _draw_squares(ax: Axes, case: _Case, down: Down, window: Rect) -> None:
    left, top, width, height = window
    ax.set(xlim=(left - 0.5, left + width - 0.5), ylim=(top + height - 0.5, top - 0.5))
    ax.set(xticks=[], yticks=[], aspect="equal", anchor="NW", facecolor=_NOT_ASKED)
    ax.spines[:].set_color(colors.FAINT)
    for (x, y), blocked in _squares(case, down).items():
        if blocked is not None:
            color = colors.SOLID if blocked else _FREE
            ax.add_patch(Rectangle((x - 0.5, y - 0.5), 1, 1, facecolor=color))
    if max(width, height) <= _MAX_GRID_LINES:
        style: dict[str, Any] = {"color": colors.FAINT, "linewidth": 0.5}
        ax.vlines(np.arange(1, width) + left - 0.5, *ax.get_ylim(), **style)
        ax.hlines(np.arange(1, height) + top - 0.5, *ax.get_xlim(), **style)


def _draw_ground(ax: Axes, case: _Case, down: Down) -> dict[str, Artist]:
    """Draws the lower edge of each square from which the collider cannot step down."""
    legend: dict[str, Artist] = {}
    for question, answer in case.answers:
        if isinstance(question, CanStepDown) and down and not answer:
            middle, along = np.add(question.at[:2], np.divide(down, 2)), np.divide(down[::-1], 2)
            xs, ys = np.transpose([middle - along, middle + along])
            (legend["ground or platform"],) = ax.plot(
                xs, ys, color=colors.ONE_WAY, linewidth=3.5, solid_capstyle="butt"
            )
    return legend


def _sensor_name(question: Touches) -> str:
    if question.others:
        return "another sensor" if question.names else "a sensor"
    return " or ".join(question.names)


def _draw_sensors(ax: Axes, case: _Case, sensor_colors: dict[str, str]) -> dict[str, Artist]:
    """Marks a corner of the square: the same corner for a sensor in every picture."""
    legend: dict[str, Artist] = {}
    for question, answer in case.answers:
        if isinstance(question, Touches):
            name = _sensor_name(question)
            corner = list(sensor_colors).index(name)
            (legend[f"{'touches' if answer else 'does not touch'} {name}"],) = ax.plot(
                question.at.x + (0.3 if corner % 2 else -0.3),
                question.at.y + (0.3 if corner % 4 > 1 else -0.3),
                "s" if answer else "X",
                color=sensor_colors[name],
                markeredgecolor=colors.INK,
                markeredgewidth=0.5,
            )
    return legend


def _draw_step(ax: Axes, case: _Case) -> None:
    ax.plot(0, 0, "o", color=colors.START, zorder=4)
    if case.end != (0, 0):
        shape = {"arrowstyle": "-|>", "color": colors.STOP, "linewidth": 2, "shrinkB": 0}
        ax.annotate("", case.end, (0, 0), arrowprops=shape)
    ax.set_title(textwrap.fill(case.action, 18), loc="left", fontsize=8)


def _label(ax: Axes, case: _Case, alike: int) -> None:
    lines = [case.risk, f"1 of {alike:,} cases" if alike > 1 else ""]
    color = _RISK if case.risk else plt.rcParams["text.color"]
    ax.set_xlabel("\n".join(filter(None, lines)), loc="left", fontsize=7, labelpad=2, color=color)
    if case.risk:
        ax.spines[:].set(color=_RISK, linewidth=2)

"""viz.decisions, whose pictures are read back and compared with the real rule."""

from itertools import product

import faulty
import good_rules
import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.colors import to_hex

from pixcol import Level, Rules, viz
from pixcol._draw import canvas as colors


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def read(ax, down):
    """A picture's squares, the positions that have ground under them, and its arrow's tip."""
    squares = {
        tuple(round(n + 0.5) for n in patch.get_xy()): to_hex(patch.get_facecolor()) == colors.SOLID
        for patch in ax.patches
    }
    edges = [line.get_xydata() for line in ax.lines if line.get_color() == colors.ONE_WAY]
    grounded = [tuple(edge.mean(axis=0) - np.divide(down, 2)) for edge in edges]
    return squares, grounded, ax.texts[0].xy if ax.texts else (0, 0)


@pytest.mark.parametrize(
    ("rule", "direction", "delta", "down"),
    [
        (good_rules.ledge_assist, (-1, 0), (-1, 0), (0, 1)),
        (good_rules.dash, (1, 0), (6, 0), (0, 1)),
        (Rules(), (0, 1), (0, 2), (-1, 0)),
    ],
)
@pytest.mark.slow
def test_each_step_in_a_level_matches_exactly_one_picture(rule, direction, delta, down):
    axes = viz.decisions(rule, direction, delta=delta, down=down, max_cases=99)
    cases, seen = [read(ax, down) for ax in axes], set()
    solid = np.random.default_rng(0).random((40, 40)) < 0.4
    field = Level(solid).field([[1]], down=down)
    for x, y in product(range(40), repeat=2):
        if not solid[y, x]:
            (end,) = (
                end
                for squares, grounded, end in cases
                if all(field.blocked((x + u, y + v)) == is_on for (u, v), is_on in squares.items())
                and not any(field.can_step((x + u, y + v), down) for u, v in grounded)
            )
            assert rule(field, (x, y), direction, delta) == (x + end[0], y + end[1])
            seen.add(end)
    assert len(seen) > 3


def test_sensors_are_in_the_legend_as_plain_text():
    def sticks(field, position, direction, delta):
        return (
            position if "$\\frac$" in field.touching(position) else (position[0] + 1, position[1])
        )

    figure = viz.decisions(sticks)[0].figure
    figure.canvas.draw()
    labels = {text.get_text() for text in figure.legends[0].get_texts()}
    assert {"touches $\\frac$", "does not touch $\\frac$"} < labels


def test_with_too_many_cases_each_outcome_is_still_drawn():
    axes = viz.decisions(Rules(step_up=2, step_down=0), max_cases=4)
    titles = [ax.get_title("left") for ax in axes]
    assert titles == ["moved", "climbed 1 px", "climbed 2 px", "stayed"]
    assert axes[0].figure.get_suptitle() == "One step right: 4 of 9 cases"
    assert [ax.get_xlabel() for ax in axes] == ["", "1 of 2 cases", "", "1 of 5 cases"]
    assert "No case can end inside" in summary_of(axes) and "Every outcome" in summary_of(axes)


def summary_of(axes):
    return axes[0].figure.legends[0].get_title().get_text()


@pytest.mark.parametrize(
    ("rule", "risk"),
    [
        (faulty.hops_thin_walls, "can pass through"),
        (faulty.climbs_without_looking, "can end inside"),
    ],
)
def test_a_case_that_can_go_wrong_is_drawn_first(rule, risk):
    (ax,) = axes = viz.decisions(rule, max_cases=1)
    assert ax.get_xlabel().startswith(risk)
    assert "(in red)" in summary_of(axes) and "outcomes are left out" in summary_of(axes)


def test_a_sidestep_is_not_called_a_jump():
    def nudges(field, position, direction, delta):
        x, y = position
        if field.can_step(position, direction):
            return x, y - 1
        return (x - 1, y) if field.can_step(position, (-1, 0)) else position

    titles = [ax.get_title("left").replace("\n", " ") for ax in viz.decisions(nudges, (0, -1))]
    assert titles == ["moved", "sidestepped 1 px to the left", "stayed"]


@pytest.mark.parametrize(
    ("rule", "options", "words"),
    [
        (Rules(), {"direction": (1, 1)}, "direction must be"),
        (Rules(), {"delta": (0, 3)}, "has no step"),
        (Rules(), {"max_cases": 0}, "max_cases"),
        (Rules(), {"down": (1, 1)}, "down"),
        (lambda field, at, *_: at if at[1] > 9 else (at[0], at[1] + 1), {}, "cannot be drawn"),
    ],
)
def test_what_cannot_be_drawn_is_refused(rule, options, words):
    with pytest.raises(ValueError, match=words):
        viz.decisions(rule, **options)
    assert not plt.get_fignums()

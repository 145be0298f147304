"""Design collision rules in pytest: draw a case, explain a move, and check or prove a rule."""

from pixcol.testing._compare import Comparison, Difference, compare
from pixcol.testing._explain import Explanation, Step, explain_move, explain_sweep
from pixcol.testing._prove import prove
from pixcol.testing._report import Failure, Report
from pixcol.testing._scene import Scene
from pixcol.testing._verify import verify

__all__ = [
    "Comparison",
    "Difference",
    "Explanation",
    "Failure",
    "Report",
    "Scene",
    "Step",
    "compare",
    "explain_move",
    "explain_sweep",
    "prove",
    "verify",
]

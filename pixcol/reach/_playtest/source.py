"""Writes a route's inputs as Python, to paste into a test."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from itertools import groupby
from typing import Any

_WIDTH = 88


def _is_literal(value: object) -> bool:
    try:
        return repr(ast.literal_eval(repr(value))) == repr(value)
    except (ValueError, SyntaxError):
        return False


def as_source(inputs: Sequence[Any], choices: Sequence[Any]) -> str:
    """An expression for the list. What is no literal is taken from `controller.inputs`."""
    indices = {id(choice): index for index, choice in reversed([*enumerate(choices)])}

    def text(input: Any) -> str:
        if _is_literal(input):
            return repr(input)
        index = indices[id(input)] if id(input) in indices else choices.index(input)
        return f"controller.inputs[{index}]"

    runs = [f"[{item}] * {len([*same])}" for item, same in groupby(map(text, inputs))]
    if len(whole := " + ".join(runs)) <= _WIDTH - 12:
        return whole or "[]"
    lines = [runs[0]]
    for run in runs[1:]:
        if len(lines[-1]) + len(run) + 7 > _WIDTH:
            lines.append(f"+ {run}")
        else:
            lines[-1] += f" + {run}"
    return "(\n" + "".join(f"    {line}\n" for line in lines) + ")"

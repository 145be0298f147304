"""Writes reference.md, beside this file, from the signatures and docstrings."""

import dataclasses
import enum
import inspect
from importlib import import_module
from pathlib import Path

from pixcol import Rules

MODULES = ["", ".pygame", ".platformer", ".gpu", ".testing", ".testing.strategies", ".viz"]


class _Source(str):
    __repr__ = str.__str__


def _call(function):
    def plain(parameter):
        default = parameter.default
        default = _Source("Rules()") if default is ... or default == Rules() else default
        default = _Source(f"Buttons.{default.name}") if isinstance(default, enum.Enum) else default
        return parameter.replace(annotation=parameter.empty, default=default)

    parameters = inspect.signature(function).parameters.values()
    return str(inspect.Signature([plain(p) for p in parameters if p.name != "self"]))


def _summary(thing):
    return " ".join((thing.__doc__ or "").strip().partition("\n\n")[0].split())


def _members(cls):
    ours = [base for base in cls.__mro__ if base.__module__.startswith("pixcol")]
    if issubclass(cls, enum.Enum):
        yield "- " + ", ".join(f"`{name}`" for name in cls.__members__)
        return
    fields = (
        [field.name for field in dataclasses.fields(cls)] if dataclasses.is_dataclass(cls) else []
    )
    if fields:
        yield "- " + ", ".join(f"`{name}`" for name in fields)
    for name in sorted(
        {name for base in ours for name in vars(base) if name[0] != "_"} - {*fields}
    ):
        member = getattr(cls, name)
        call, text = _call(member) if callable(member) else "", _summary(member)
        yield f"- `{name}{call}`" + f": {text}" * bool(text)


# Users get these from pixcol, and do not make them.
_RESULTS = (
    *("Animation", "Bounce", "Buttons", "Comparison", "Crush", "Difference", "Explanation"),
    *("Failure", "Field", "Hits", "Impact", "Move", "Moves", "Passes", "Pending", "Report"),
    *("Step", "Sweep", "Sweeps", "UnavailableError"),
)


def reference():
    lines = ["# Reference", "", "Everything that is public. The other pages explain it.", ""]
    for module in (import_module(f"pixcol{suffix}") for suffix in MODULES):
        lines += [f"## {module.__name__}", ""]
        for name in sorted(module.__all__):
            thing = getattr(module, name)
            call = "" if name in _RESULTS else _call(thing)
            lines += [f"### {name}", "", f"`{name}{call}`: " * bool(call) + _summary(thing), ""]
            if members := list(_members(thing)) if isinstance(thing, type) else []:
                lines += [*members, ""]
    return "\n".join(lines)


if __name__ == "__main__":
    Path(__file__).with_name("reference.md").write_text(reference(), "utf-8")

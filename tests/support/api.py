"""Lists the public API, for the tests of the manual and of the docstrings."""

import dataclasses
from importlib import import_module

PUBLIC_MODULES = [
    "pixcol",
    "pixcol.cli",
    "pixcol.gpu",
    "pixcol.io",
    "pixcol.platformer",
    "pixcol.pygame",
    "pixcol.reach",
    "pixcol.testing",
    "pixcol.testing.strategies",
    "pixcol.viz",
]
PROTOCOLS = {
    *("__array__", "__bool__", "__call__", "__contains__", "__copy__", "__enter__", "__exit__"),
    *("__getitem__", "__iter__", "__len__", "_repr_html_", "_repr_png_"),
}


def public_objects():
    """Yields (dotted name, object) for each public function and class, and each class's members."""
    for module in map(import_module, PUBLIC_MODULES):
        for name in module.__all__:
            value = getattr(module, name)
            yield f"{module.__name__}.{name}", value
            for member in members_of(value) if isinstance(value, type) else ():
                yield f"{module.__name__}.{name}.{member}", getattr(value, member, None)


def members_of(cls):
    ours = [base for base in cls.__mro__ if base.__module__.startswith("pixcol")]
    names = {name for base in ours for name in vars(base)}
    if dataclasses.is_dataclass(cls):
        names |= {field.name for field in dataclasses.fields(cls)}
    return sorted(name for name in names if name in PROTOCOLS or not name.startswith("_"))

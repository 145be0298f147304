"""Writes docstrings.h, a C header with a macro for each docstring in pixcol's stubs.

Editors read a C function's docstring from the stub, and help() reads it from the compiled module.
This header lets the text be written once, in the stub. The macro for `line` is DOC_line, and the
one for `Field.move` is DOC_Field_move. A name that has no docstring gets an empty string.

setup.py calls `write_header`. To compile the binding in another way, run
`python csrc/python/write_entry_points.py pixcol FOLDER`, and pass -IFOLDER.
"""

import ast
import inspect
import sys
from collections.abc import Iterator
from pathlib import Path

# Question marks are escaped because C11 reads "??)" and its like as trigraphs.
ESCAPES = {ord("\n"): "\\n", ord('"'): '\\"', ord("\\"): "\\\\", ord("?"): "\\?"}


def docstrings(scope: ast.Module | ast.ClassDef, prefix: str) -> Iterator[tuple[str, str]]:
    """Yield (macro name, docstring) for each class, function and attribute in `scope`."""
    for node, following in zip(scope.body, [*scope.body[1:], None], strict=True):
        match node, following:
            case (ast.ClassDef(name=name) | ast.FunctionDef(name=name)) as definition, _:
                yield f"{prefix}_{name}", ast.get_docstring(definition) or ""
            case ast.AnnAssign(target=ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                yield f"{prefix}_{name}", inspect.cleandoc(text)
            case ast.AnnAssign(target=ast.Name(name)), _:
                yield f"{prefix}_{name}", ""
        if isinstance(node, ast.ClassDef):
            yield from docstrings(node, f"{prefix}_{node.name}")


def c_string(text: str) -> str:
    """Spell `text` as C string literals of UTF-8, using only ASCII in the source.

    Each line is a literal of its own, because MSVC limits one literal to about 16 kB.
    """

    def escape(byte: int) -> str:
        return ESCAPES.get(byte, chr(byte) if 32 <= byte < 127 else f"\\{byte:03o}")

    lines = text.encode().splitlines(keepends=True) or [b""]
    return " \\\n    ".join('"' + "".join(map(escape, line)) + '"' for line in lines)


def write_header(package: Path, folder: Path) -> None:
    """Write `folder`/docstrings.h from the stub files under `package`."""
    macros: dict[str, str] = {}
    for stub in sorted(package.rglob("*.pyi")):
        for name, text in docstrings(ast.parse(stub.read_bytes()), "DOC"):
            macros[name] = macros.get(name) or text  # A setter or an overload repeats a name.
    lines = ["/* Generated from the stubs by write_entry_points.py. Do not edit. */"]
    lines += [f"#define {name} \\\n    {c_string(text)}" for name, text in macros.items()]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "docstrings.h").write_text("\n".join(lines) + "\n", "ascii")


if __name__ == "__main__":
    write_header(*map(Path, sys.argv[1:]))

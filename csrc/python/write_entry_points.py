"""Writes the binding's entry points from the stubs, so that each call is declared only there.

For this method in the stub of the class `BodyBase`:

    def move(self, velocity: PointLike, *, drop: bool = False) -> Move: ...

it writes the row of the method table, with the signature and the docstring, and a function that
takes the lock, converts the arguments, and calls this function, which is written by hand:

    PyObject *body_move(BodyObject *self, pc_vector velocity, bool drop);

An attribute calls `body_get_rule` and `body_set_rule`, and a function of the module calls
`module_collide`. An attribute that is `Final` never changes, so it needs no lock, and its type
lists it by hand. Underscores at the ends of a name are dropped.

`conversion` says which arguments are converted, by their annotations and by a few names, such as
`velocity`. Each of the others, numbers too, arrives as a borrowed `PyObject *`. That is NULL if it
was omitted and its default is not None, so the C function supplies such a default.

There are two outputs. stubs.h has the prototypes and the macros, and entry_points.h has the rest,
for module.c alone. setup.py calls `write_headers`. To compile the binding in another way, run
`python csrc/python/write_entry_points.py pixcol FOLDER`, and pass -IFOLDER.
"""

import ast
import copy
import inspect
import re
import sys
from pathlib import Path
from typing import NamedTuple

# For these, the type's own file fills in the slot.
SLOTS_BY_HAND = {"__bool__", "__call__", "__contains__", "__eq__", "__hash__"}
# These pass the call on if its first argument holds a stand-in: see rule/stand_ins.h.
FORWARDED = {"field_blocked", "field_can_step", "field_move", "field_sweep", "field_touching"}

BUILT_IN_TYPES = {"bytearray": "ByteArray", "bytes": "Bytes", "list": "List", "tuple": "Tuple"}
# Question marks are escaped because C11 reads "??)" and its like as trigraphs.
ESCAPES = {ord("\n"): "\\n", ord('"'): '\\"', ord("\\"): "\\\\", ord("?"): "\\?"}


class Parameter(NamedTuple):
    name: str
    annotation: str
    default: ast.expr | None = None


def conversion(parameter: Parameter, given: str, classes: set[str]) -> tuple[str, str]:
    """A parameter's C type, and an expression that sets its variable from `given`, or fails."""
    name, annotation, _ = parameter
    label, variable = f'"{name}"', f"{name}_"
    match annotation, name:
        case "bool", _:
            return "bool ", f"parse_flag({given}, &{variable})"
        case "Rect", _:
            return "pc_rect ", f"parse_rect({given}, &{variable})"
        case "PointLike", "velocity":
            return "pc_vector ", f"parse_velocity({given}, {label}, &{variable})"
        case (("Point" | "PointLike"), "direction") | (
            ("Point | None" | "PointLike | None"),
            "down",
        ):
            return "pc_point ", f"parse_{name}({given}, &{variable})"
        case (("Point" | "PointLike"), _):
            kind = "DELTA" if name == "delta" else "WHOLE" if annotation == "Point" else "POSITION"
            return "pc_point ", f"parse_point({given}, {label}, {kind}, &{variable})"
        case "MaskLike", "collider":
            return "MaskObject *", f"({variable} = as_collider({given}))"
        case "MaskLike", _:
            return "MaskObject *", f"({variable} = as_mask({given}, {label}))"
    c_type, check = "PyObject *", ""
    if known := classes & {annotation, f"{annotation}Base"}:
        c_type = f"{annotation}Object *"
        check = f"check_type({given}, {label}, &{known.pop()}_Type) && "
        if annotation == "Field":
            check = f"check_field({given}) && "
    elif match := re.fullmatch(rf"({'|'.join(BUILT_IN_TYPES)})(\[.*\])?", annotation):
        check = f"check_type({given}, {label}, &Py{BUILT_IN_TYPES[match[1]]}_Type) && "
    return c_type, f"{check}({variable} = ({c_type}){given})"


def initial_value(c_type: str, default: ast.expr | None) -> str:
    text = ast.unparse(default) if default else ""
    if c_type.startswith("pc_") and default:
        if c_type != "pc_point " or not isinstance(default, ast.Tuple):
            raise ValueError(f"a {c_type}cannot have the default {text}")
        return "{" + text.strip("()") + "}"
    return {"None": "Py_None", "True": "true"}.get(text, "{0}")


def c_string(text: str) -> str:
    """Spell `text` as C string literals of UTF-8, using only ASCII in the source.

    Each line is a literal of its own, because MSVC limits one literal to about 16 kB.
    """

    def escape(byte: int) -> str:
        return ESCAPES.get(byte, chr(byte) if 32 <= byte < 127 else f"\\{byte:03o}")

    lines = text.encode().splitlines(keepends=True) or [b""]
    return " \\\n    ".join('"' + "".join(map(escape, line)) + '"' for line in lines)


def decorators(function: ast.FunctionDef) -> set[str]:
    return {ast.unparse(decorator).rpartition(".")[2] for decorator in function.decorator_list}


def parameters_of(function: ast.FunctionDef) -> tuple[list[Parameter], int]:
    """The parameters other than `self`, and how many may be given by position."""
    arguments = function.args
    positional = [a for a in arguments.posonlyargs + arguments.args if a.arg not in ("self", "cls")]
    if (
        arguments.vararg
        or arguments.kwarg
        or not all(a.annotation for a in positional + arguments.kwonlyargs)
    ):
        raise ValueError(f"each parameter of {function.name} must be single, and annotated")
    if (every := arguments.defaults + arguments.kw_defaults) != sorted(every, key=bool):
        raise ValueError(f"the required parameters of {function.name} must come first")
    defaults = [None] * (len(positional) - len(arguments.defaults)) + arguments.defaults
    pairs = zip(positional + arguments.kwonlyargs, defaults + arguments.kw_defaults, strict=True)
    return [Parameter(a.arg, ast.unparse(a.annotation), d) for a, d in pairs], len(positional)


def text_signature(name: str, function: ast.FunctionDef) -> str:
    """The start of a docstring, from which `inspect.signature` reads the parameters."""
    arguments = copy.deepcopy(function.args)
    if (first := arguments.posonlyargs or arguments.args) and not first[0].annotation:
        receiver = first.pop(0)
        if function.name != "__new__":
            arguments.posonlyargs.insert(0, ast.arg(f"${receiver.arg}"))
    for argument in arguments.posonlyargs + arguments.args + arguments.kwonlyargs:
        argument.annotation = None
    return f"{name}({ast.unparse(arguments)})\n--\n\n"


class Writer:
    """Collects the lines of the two headers."""

    def __init__(self, classes: set[str]) -> None:
        self.classes = classes
        self.declarations = [
            f"typedef struct {name.removesuffix('Base')}Object {name.removesuffix('Base')}Object;\n"
            f"extern PyTypeObject {name}_Type;"
            for name in sorted(classes)
        ]
        types = ", ".join(f"&{name}_Type" for name in sorted(classes))
        self.definitions = [f"static PyTypeObject *const all_types[] = {{{types}}};"]

    def entry_point(
        self, head: str, target: str, receiver: str, parameters: list[Parameter], start: str = ""
    ) -> None:
        """Define the C function `head`, which calls `target` with the arguments in `found`.

        `receiver` is the C type of `self`, if the target takes one. `start` is a condition that
        fills in `found`, and may use `result`. A function that returns an int is a setter or a
        tp_init, and its target returns a bool.
        """
        returns_int = head.startswith("int ")
        declared = [f"{receiver} *self"] if receiver else []
        passed = [f"({receiver} *)self"] if receiver else []
        before = [f"PyObject *found[{len(parameters)}] = {{0}};"] if parameters else []
        conditions, after = [start or "true"], []
        for i, parameter in enumerate(parameters):
            c_type, converted = conversion(parameter, f"found[{i}]", self.classes)
            declared.append(f"{c_type}{parameter.name}")
            passed.append(f"{parameter.name}_")
            before.append(f"{c_type}{passed[-1]} = {initial_value(c_type, parameter.default)};")
            conditions.append(f"(!found[{i}] || ({converted}))" if parameter.default else converted)
            if parameter.annotation == "MaskLike":
                after.append(f"Py_XDECREF({passed[-1]});")
        call = f"{target}({', '.join(passed)})"
        body = [
            "(void)self;",
            "int result = -1;" if returns_int else "PyObject *result = NULL;",
            *before,
            "BEGIN_LOCK();",
            "if (" + " &&\n        ".join(conditions) + ")",
            f"    result = {call} ? 0 : -1;" if returns_int else f"    result = {call};",
            *after,
            "END_LOCK();",
            "return result;",
        ]
        returned = "bool " if returns_int else "PyObject *"
        self.declarations += [f"{returned}{target}({', '.join(declared) or 'void'});", f"{head};"]
        self.definitions.append("\n    ".join([f"{head}\n{{", *body]) + "\n}")

    def function(self, function: ast.FunctionDef, prefix: str, name: str) -> str:
        """Write a function of the module, or of the class `name`. Return its row in the table."""
        target, entry = f"{prefix}_{function.name.strip('_')}", f"enter_{prefix}_{function.name}"
        parameters, positional = parameters_of(function)
        receiver, flags = f"{name}Object" if name else "", "METH_FASTCALL | METH_KEYWORDS"
        head = f"PyObject *{entry}(PyObject *self, FAST_ARGS)"
        start = f"unpack(&{entry}_signature, args, nargs, kwnames, found)"
        shown = function.name
        if function.name in ("__new__", "__init__"):
            shown, start = name, f"unpack_tuple(&{entry}_signature, args, keywords, found)"
            head = f"int {entry}(PyObject *self, PyObject *args, PyObject *keywords)"
            if function.name == "__new__":
                receiver = "PyTypeObject"
                head = f"PyObject *{entry}(PyTypeObject *self, PyObject *args, PyObject *keywords)"
        if parameters:
            required = sum(parameter.default is None for parameter in parameters)
            names = ", ".join(f'"{parameter.name}"' for parameter in parameters)
            self.definitions.append(
                f"static const signature {entry}_signature = "
                f'{{"{shown}", {required}, {positional}, {{{names}}}}};'
            )
        elif shown == name:
            raise ValueError(f"the constructor of {name} must have a parameter")
        else:
            head = f"PyObject *{entry}(PyObject *self, PyObject *Py_UNUSED(none))"
            start, flags = "", "METH_NOARGS"
        if target in FORWARDED:
            start += f' && !forwarded(&result, self, "{shown}", found[0], args, nargs, kwnames)'
        if "staticmethod" in decorators(function):
            receiver, flags = "", f"{flags} | METH_STATIC"
        elif "classmethod" in decorators(function):
            receiver, flags = "PyTypeObject", f"{flags} | METH_CLASS"
        self.entry_point(head, target, receiver, parameters, start)
        doc = c_string(text_signature(shown, function) + (ast.get_docstring(function) or ""))
        return f'{{"{shown}", (PyCFunction)(void (*)(void)){entry}, {flags}, {doc}}},'

    def attribute(self, name: str, doc: str, setter: str | None, prefix: str, owner: str) -> str:
        """Write an attribute, and return its row. `setter` is the annotation of a new value."""
        get, put = f"enter_{prefix}_get_{name}", f"enter_{prefix}_set_{name}"
        closure, receiver = "void *Py_UNUSED(closure)", f"{owner}Object"
        target = f"{prefix}_%s_{name.strip('_')}"
        self.entry_point(
            f"PyObject *{get}(PyObject *self, {closure})", target % "get", receiver, []
        )
        if setter:
            head = f"int {put}(PyObject *self, PyObject *value, {closure})"
            start = f'check_not_deleted(found[0] = value, "{name}")'
            parameter = Parameter(name.strip("_"), setter)
            self.entry_point(head, target % "set", receiver, [parameter], start)
        return f'{{"{name}", {get}, {put if setter else "NULL"}, {c_string(doc)}, NULL}},'

    def table(self, c_type: str, name: str, rows: list[str]) -> None:
        self.declarations.append(f"extern {c_type} {name}[];")
        self.definitions.append("\n    ".join([f"{c_type} {name}[] = {{", *rows, "{0}};"]))

    def add_class(self, node: ast.ClassDef) -> None:
        """Write a class, and the macro SLOTS_OF_<class>, which starts its PyTypeObject."""
        name = node.name.removesuffix("Base")
        prefix = re.sub(r"(?<=.)([A-Z])", r"_\1", name).lower()
        doc, slots, methods, attributes = ast.get_docstring(node) or "", {}, [], {}
        for item, following in zip(node.body, [*node.body[1:], None], strict=True):
            if isinstance(item, ast.AnnAssign):
                text = following.value.value if isinstance(following, ast.Expr) else ""
                text, annotation = inspect.cleandoc(text), ast.unparse(item.annotation)
                if annotation.startswith("Final["):
                    macro = f"DOC_{node.name}_{item.target.id}"
                    self.declarations.append(f"#define {macro} {c_string(text)}")
                else:
                    attributes[item.target.id] = [text, annotation]
            elif not isinstance(item, ast.FunctionDef) or item.name in SLOTS_BY_HAND:
                continue
            elif "property" in decorators(item):
                attributes[item.name] = [ast.get_docstring(item) or "", None]
            elif "setter" in decorators(item):
                attributes[item.name][1] = parameters_of(item)[0][0].annotation
            elif item.name in ("__new__", "__init__"):
                self.function(item, prefix, name)
                slots[item.name.strip("_")] = f"enter_{prefix}_{item.name}"
                doc = text_signature(node.name, item) + doc
            else:
                methods.append(self.function(item, prefix, name))
        self.table("PyMethodDef", f"{prefix}_methods", methods)
        if attributes:
            rows = [self.attribute(key, *value, prefix, name) for key, value in attributes.items()]
            self.table("PyGetSetDef", f"{prefix}_attributes", rows)
            slots["getset"] = f"{prefix}_attributes"
        if node.bases:
            slots["base"] = f"&{ast.unparse(node.bases[0])}_Type"
        self.declarations += [
            f"void {prefix}_dealloc({name}Object *self);",
            f"void enter_{prefix}_dealloc(PyObject *self);",
        ]
        self.definitions.append(
            f"void enter_{prefix}_dealloc(PyObject *self)\n{{\n"
            f"    BEGIN_LOCK_TO_FREE(self);\n    {prefix}_dealloc(({name}Object *)self);\n"
            "    END_LOCK();\n}"
        )
        slots |= {"basicsize": f"sizeof({name}Object)", "dealloc": f"enter_{prefix}_dealloc"}
        slots |= {"methods": f"{prefix}_methods", "doc": c_string(doc)}
        values = "".join(f", \\\n    .tp_{slot} = {value}" for slot, value in slots.items())
        self.declarations.append(
            f"#define SLOTS_OF_{node.name} .ob_base = {{PyObject_HEAD_INIT(NULL) 0}}{values}"
        )


def write_headers(package: Path, folder: Path) -> None:
    """Write stubs.h and entry_points.h in `folder`, from the stub files under `package`."""
    stubs = [ast.parse(path.read_bytes()) for path in sorted(package.rglob("*.pyi"))]
    nodes = [node for stub in stubs for node in stub.body]
    classes = [node for node in nodes if isinstance(node, ast.ClassDef)]
    writer = Writer({node.name for node in classes})
    for node in classes:
        writer.add_class(node)
    functions = [node for node in nodes if isinstance(node, ast.FunctionDef)]
    rows = [writer.function(function, "module", "") for function in functions]
    writer.table("PyMethodDef", "module_functions", rows)
    folder.mkdir(parents=True, exist_ok=True)
    notice = "/* Generated from the stubs by write_entry_points.py. Do not edit. */"
    for name, lines in ("stubs.h", writer.declarations), ("entry_points.h", writer.definitions):
        (folder / name).write_text("\n".join([notice, *lines, ""]), "ascii")


if __name__ == "__main__":
    write_headers(*map(Path, sys.argv[1:]))

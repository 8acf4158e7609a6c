"""Gathers the source of the functions and classes that some code uses, as one plain file.

A class comes with what it inherits, and without the members that nothing names. Type hints are
dropped, and a docstring keeps its first paragraph.
"""

import ast
import inspect
import re
import sys
import textwrap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple


@dataclass
class Gathered:
    """`names` holds every name and attribute that the code mentions."""

    imports: set[str] = field(default_factory=set)
    definitions: list[str] = field(default_factory=list)
    names: set[str] = field(default_factory=set)


class Piece(NamedTuple):
    """Some source, and the global names of the module that it comes from."""

    text: str
    scope: Mapping[str, Any]


def gather(code: str, chosen: Mapping[str, Any]) -> Gathered:
    """What `code` needs, in the order of first use.

    `chosen` says what its names stand for, and overrides the same names elsewhere. Those that
    it maps to None are the caller's to define.
    """
    found = Gathered()
    while True:  # a member that is taken in may name further members
        known, found = found.names, Gathered(names=set(found.names))
        _follow(Piece(code, chosen), chosen, known, found, set())
        if found.names == known:
            return found


def _follow(
    piece: Piece, chosen: Mapping[str, Any], known: set[str], found: Gathered, done: set[str]
) -> None:
    names, attributes = _mentions(piece.text)
    found.names.update(names, (f".{name}" for name in attributes))
    for name in names:
        value = chosen.get(name, piece.scope.get(name))
        if value is None or name in done:
            continue
        done.add(name)
        if inspect.ismodule(value):
            alias = "" if name == value.__name__ else f" as {name}"
            found.imports.add(f"import {value.__name__}{alias}")
        elif not callable(value):
            found.definitions.append(f"{name} = {value!r}")
        elif _is_standard(value):
            found.imports.add(f"from {value.__module__} import {name}")
        else:
            pieces = list(_class(value, known)) if isinstance(value, type) else [_function(value)]
            text = "\n".join(each.text for each in pieces)
            found.definitions.append(text.replace(f" {value.__name__}(", f" {name}(", 1))
            for each in pieces:
                _follow(each, chosen, known, found, done)


def _is_standard(value: Any) -> bool:
    return value.__module__.partition(".")[0] in sys.stdlib_module_names


@cache
def _mentions(text: str) -> tuple[list[str], set[str]]:
    """The names that it reads, in order, and the attributes."""
    text = textwrap.dedent(text)
    nodes = list(ast.walk(ast.parse(text + " pass" * text.endswith(":"))))
    bound = {node.arg for node in nodes if isinstance(node, ast.arg)}
    names = [node for node in nodes if isinstance(node, ast.Name) and node.id not in bound]
    names.sort(key=lambda node: (node.lineno, node.col_offset))
    return [node.id for node in names], {n.attr for n in nodes if isinstance(n, ast.Attribute)}


def _function(function: Any) -> Piece:
    function = inspect.unwrap(function)
    lines, node = _parsed(function)
    return Piece(_plain(lines, node), function.__globals__)


def _class(cls: type, known: set[str]) -> Iterator[Piece]:
    """Its heading, and then each member that is `known` to be used."""
    family = [each for each in cls.__mro__ if not _is_standard(each)]
    lines, node = _parsed(cls)
    heading = f"class {cls.__name__}{'(NamedTuple)' if issubclass(cls, tuple) else ''}:"
    if summary := (ast.get_docstring(node) or "").partition("\n\n")[0]:
        heading += f'\n    """{summary}"""'
    yield Piece(heading, _scope(cls))

    members: dict[str, Piece] = {}
    for each in reversed(family):
        lines, node = _parsed(each)
        for member in node.body:
            if isinstance(member, ast.AnnAssign):
                name = ast.unparse(member.target)
                text = lines[member.lineno - 1].replace("Floats", "np.ndarray")
            elif isinstance(member, ast.Assign):
                name = ast.unparse(member.targets[0])
                text = lines[member.lineno - 1] if f".{name}" in known else ""
            elif isinstance(member, ast.FunctionDef):
                name = member.name
                used = f".{name}" in known or name == "__init__"
                text = "\n" + _plain(lines, member) if used else ""
            else:
                continue
            members[name] = Piece(text, _scope(each))
    kept = [piece for piece in members.values() if piece.text]
    yield from sorted(kept, key=lambda piece: piece.text.startswith("\n"))


def _scope(cls: type) -> Mapping[str, Any]:
    return vars(sys.modules[cls.__module__])


@cache
def _parsed(definition: Any) -> tuple[list[str], Any]:
    text = textwrap.dedent(inspect.getsource(definition))
    return text.split("\n"), ast.parse(text).body[0]


def _plain(lines: list[str], function: ast.FunctionDef) -> str:
    """The function's lines, with its comments, and without its hints."""
    indent = " " * function.col_offset
    first = min([function.lineno, *(node.lineno for node in function.decorator_list)])
    head = [*lines[first - 1 : function.lineno - 1], _signature(function)]
    if docstring := ast.get_docstring(function):
        summary = docstring.partition("\n\n")[0]
        head.append(textwrap.indent(f'"""{summary}"""', indent + "    "))
        start = function.body[0].end_lineno or 0
    else:
        start = next(i for i in range(function.lineno, len(lines)) if lines[i - 1].endswith(":"))
    nested = [node for node in function.body if isinstance(node, ast.FunctionDef)]
    plain = {node.lineno - 1: _signature(node) for node in nested}
    body = "\n".join(plain.get(i, lines[i]) for i in range(start, function.end_lineno or 0))
    # A value is only named before it is returned in order to give it a type.
    body = re.sub(r"(?m)^( +)(\w+): \w+ = (.+)\n +return \2$", r"\1return \3", body)
    return "\n".join([*head, re.sub(r"(?m)^( +[\w.]+): \w+ = ", r"\1 = ", body)])


def _signature(function: ast.FunctionDef) -> str:
    for argument in ast.walk(function.args):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    return f"{' ' * function.col_offset}def {function.name}({ast.unparse(function.args)}):"

"""Writes the page's types for what travels between it and the server, from the Python structs that describe it."""

import argparse
import importlib
import inspect
import json
import pkgutil
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Final, Literal, get_origin

import msgspec
from msgspec import inspect as shapes

from terrasweep import protocol
from terrasweep.balance import Balance
from terrasweep.classic.rules import Rules

_TARGET: Final = Path(__file__).resolve().parents[1] / "src/terrasweep/web/kit/net/wire.d.ts"
_HEADER: Final = "// What travels between the page and the server. Do not edit: `make format` writes it from Python.\n"
_PAGE_ONLY: Final = (Balance, Rules)
"""The structs outside `protocol` that the page reads."""
_SCALARS: Final[dict[type, str]] = {
    shapes.BoolType: "boolean",
    shapes.FloatType: "number",
    shapes.IntType: "number",
    shapes.NoneType: "null",
    shapes.StrType: "string",
}


class Declarations:
    """TypeScript declarations by name. Describing a type declares the structs and named tuples in it."""

    def __init__(self) -> None:
        self._texts: dict[str, str] = {}
        self._owners: dict[str, object] = {}
        self._choices: dict[str, str] = {}

    def __str__(self) -> str:
        return "\n".join([_HEADER, *(text for _, text in sorted(self._texts.items()))])

    def name_choice(self, name: str, literal: object) -> None:
        """Declares a `Literal`, which later types then refer to by its name."""
        values = self.describe(shapes.type_info(literal))
        if values != name:
            self._declare(name, literal, f"export type {name} = {values};\n")
            self._choices[values] = name

    def describe(self, shape: shapes.Type) -> str:
        match shape:
            case shapes.Metadata():
                return self.describe(shape.type)
            case shapes.UnionType():
                return " | ".join(map(self.describe, shape.types))
            case shapes.LiteralType():
                values = " | ".join(map(json.dumps, shape.values))
                return self._choices.get(values, values)
            case shapes.ListType() | shapes.VarTupleType():
                item = self.describe(shape.item_type)
                return f"({item})[]" if "|" in item else f"{item}[]"
            case shapes.TupleType():
                return f"[{', '.join(map(self.describe, shape.item_types))}]"
            case shapes.DictType():
                return f"{{ [key: string]: {self.describe(shape.value_type)} }}"
            case shapes.NamedTupleType():
                items = ", ".join(f"{field.name}: {self.describe(field.type)}" for field in shape.fields)
                return self._declare(shape.cls.__name__, shape.cls, f"export type {shape.cls.__name__} = [{items}];\n")
            case shapes.StructType() if not shape.array_like:
                name, doc = shape.cls.__name__, shape.cls.__doc__
                comment = f"/** {' '.join(doc.split())} */\n" if doc else ""
                fields = "".join(f"  {field};\n" for field in self._fields(shape))
                return self._declare(name, shape.cls, f"{comment}export interface {name} {{\n{fields}}}\n")
        if type(shape) not in _SCALARS:
            raise TypeError(f"There is no TypeScript for {shape} yet.")
        return _SCALARS[type(shape)]

    def _fields(self, struct: shapes.StructType) -> Iterator[str]:
        """A field with a default is optional where the server omits it, and in a request.

        Requests are the structs that forbid unknown fields.
        """
        omits_defaults = struct.cls.__struct_config__.omit_defaults
        if struct.tag_field:
            yield f"{struct.tag_field}: {json.dumps(struct.tag)}"
        for field in struct.fields:
            is_optional = not field.required and (omits_defaults or struct.forbid_unknown_fields)
            kind = self.describe(field.type)
            if omits_defaults and field.default is None:
                kind = kind.removesuffix(" | null")
            yield f"{field.encode_name}{'?' if is_optional else ''}: {kind}"

    def _declare(self, name: str, owner: object, text: str) -> str:
        if self._owners.setdefault(name, owner) != owner:
            raise TypeError(f"Two types that travel are called {name}.")
        self._texts[name] = text
        return name


def wire_types() -> str:
    modules = [module.name for module in pkgutil.iter_modules(protocol.__path__, f"{protocol.__name__}.")]
    members = [member for name in modules for member in inspect.getmembers(importlib.import_module(name))]
    public = [(name, value) for name, value in members if not name.startswith("_")]
    declarations = Declarations()
    for name, value in public:
        if get_origin(value) is Literal:
            declarations.name_choice(name, value)
    structs = [value for _, value in public if inspect.isclass(value) and issubclass(value, msgspec.Struct)]
    for shape in shapes.multi_type_info([*structs, *_PAGE_ONLY]):
        declarations.describe(shape)
    return str(declarations)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if the file is out of date")
    options = parser.parse_args()
    if not options.check:
        _TARGET.write_text(wire_types(), "utf-8")
    elif _TARGET.read_text("utf-8") != wire_types():
        sys.exit(f"{_TARGET.name} no longer matches the Python structs. Run `make format`.")

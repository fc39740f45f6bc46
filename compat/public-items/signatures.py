"""Writes the types and bounds of rustdoc's JSON as text that a move or a rename inside cannot change.

Type parameters are numbered, bounds are sorted wherever they were written, and an item that users
cannot name is written as `{hidden}`.
"""

import re
from collections.abc import Callable
from typing import Any

Json = Any


def variant(value: Json) -> tuple[str, Json]:
    """The name and the contents of an enum as serde writes it."""
    return (value, None) if isinstance(value, str) else next(iter(value.items()))


class Scope:
    """The generic parameters in force, and the means to name an item by its id."""

    def __init__(self, name_of: Callable[[int], str], *generics: Json) -> None:
        self.name_of = name_of
        self.generics = generics
        self.parameters: dict[str, str] = {}
        for parameter in (parameter for each in generics for parameter in each["params"]):
            prefix = "'l" if "lifetime" in parameter["kind"] else "T"
            number = sum(name.startswith(prefix) for name in self.parameters.values())
            self.parameters[parameter["name"]] = f"{prefix}{number}"

    def within(self, generics: Json) -> "Scope":
        return Scope(self.name_of, *self.generics, generics)

    def parameter(self, name: str) -> str:
        return self.parameters.get(name, name)

    def path(self, path: Json) -> str:
        name = self.name_of(path["id"])
        if name == "typenum::UTerm":
            return "typenum::U0"
        text = name if name == "{hidden}" else name + self.arguments(path["args"])
        # Rustdoc sometimes spells a number such as `U16` out in bits.
        if bits := re.fullmatch(r"typenum::UInt<typenum::U(\d+), typenum::B([01])>", text):
            return f"typenum::U{2 * int(bits[1]) + int(bits[2])}"
        return text

    def arguments(self, arguments: Json) -> str:
        if arguments is None:
            return ""
        kind, inner = variant(arguments)
        if kind == "parenthesized":
            return f"({self.types(inner['inputs'])}){self.result(inner['output'])}"
        parts = [self.term(argument) for argument in inner["args"]]
        for constraint in inner["constraints"]:
            kind, binding = variant(constraint["binding"])
            text = f" = {self.term(binding)}" if kind == "equality" else f": {self.sum(binding)}"
            parts.append(constraint["name"] + text)
        return f"<{', '.join(parts)}>" if parts else ""

    def term(self, term: Json) -> str:
        kind, inner = variant(term)
        if kind == "type":
            return self.type(inner)
        return self.parameter(inner if kind == "lifetime" else inner["expr"])

    def types(self, types: Json) -> str:
        return ", ".join(map(self.type, types))

    def result(self, output: Json) -> str:
        return f" -> {self.type(output)}" if output else ""

    def type(self, type_: Json) -> str:
        kind, inner = variant(type_)
        match kind:
            case "resolved_path":
                return self.path(inner)
            case "generic" | "primitive":
                return self.parameter(inner)
            case "tuple":
                return f"({self.types(inner)})"
            case "slice":
                return f"[{self.type(inner)}]"
            case "array":
                return f"[{self.type(inner['type'])}; {self.parameter(inner['len'])}]"
            case "borrowed_ref":
                lifetime = f"{self.parameter(inner['lifetime'])} " if inner["lifetime"] else ""
                return f"&{lifetime}{'mut ' * inner['is_mutable']}{self.type(inner['type'])}"
            case "raw_pointer":
                return f"*{'mut' if inner['is_mutable'] else 'const'} {self.type(inner['type'])}"
            case "impl_trait":
                return f"impl {self.sum(inner)}"
            case "dyn_trait":
                return "dyn " + " + ".join(self.path(each["trait"]) for each in inner["traits"])
            case "function_pointer":
                return "fn" + self.signature(inner["sig"])
            case "qualified_path":
                return f"{self.type(inner['self_type'])}::{inner['name']}{self.arguments(inner['args'])}"
        raise ValueError(f"rustdoc gave a kind of type that is not known here: {kind}")

    def signature(self, signature: Json) -> str:
        inputs = (("self: " * (name == "self")) + self.type(type_) for name, type_ in signature["inputs"])
        return f"({', '.join(inputs)}){self.result(signature['output'])}"

    def bound(self, bound: Json) -> str:
        kind, inner = variant(bound)
        if kind == "trait_bound":
            return "?" * (inner["modifier"] == "maybe") + self.path(inner["trait"])
        return self.parameter(inner) if kind == "outlives" else "use<..>"

    def sum(self, bounds: Json) -> str:
        return " + ".join(sorted(set(map(self.bound, bounds))))

    def declaration(self) -> str:
        """The innermost parameters, with their defaults."""
        parts = []
        for parameter in self.generics[-1]["params"]:
            kind, inner = variant(parameter["kind"])
            text = self.parameter(parameter["name"])
            if kind == "const":
                text = f"const {text}: {self.type(inner['type'])}"
            if default := inner.get("default"):
                text += f" = {default if kind == 'const' else self.type(default)}"
            if not inner.get("is_synthetic"):
                parts.append(text)
        return f"<{', '.join(parts)}>" if parts else ""

    def where(self) -> str:
        """Every bound in force, one at a time."""
        found: set[str] = set()
        for generics in self.generics:
            for parameter in generics["params"]:
                inner, name = variant(parameter["kind"])[1], self.parameter(parameter["name"])
                found.update(f"{name}: {self.parameter(each)}" for each in inner.get("outlives", []))
                if not inner.get("is_synthetic"):
                    found.update(f"{name}: {self.bound(each)}" for each in inner.get("bounds", []))
            for kind, inner in map(variant, generics["where_predicates"]):
                if kind == "bound_predicate":
                    found.update(f"{self.type(inner['type'])}: {self.bound(each)}" for each in inner["bounds"])
                else:
                    name = self.parameter(inner["lifetime"])
                    found.update(f"{name}: {self.parameter(each)}" for each in inner["outlives"])
        return " where " + " and ".join(sorted(found)) if found else ""

"""Lists what users of the given packages can rely on, one fact a line, from rustdoc's JSON."""

import json
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

from signatures import Json, Scope, variant

# The other auto traits are unstable, so no user can name them.
AUTO_TRAITS = {"core::Send", "core::Sync", "core::Unpin", "core::UnwindSafe", "core::RefUnwindSafe"}
# Users name these crates' items through ours, so their major versions are part of the interface.
PUBLIC_DEPENDENCIES = {"aead", "aes", "cipher"}


def is_hidden(item: Json) -> bool:
    return "doc(hidden)" in json.dumps(item["attrs"])


class Workspace:
    """The JSON of several crates. An item is known by its crate and its id there."""

    def __init__(self, crates: dict[str, Json]) -> None:
        self.crates = crates
        self.defined = {
            (tuple(entry["path"]), entry["kind"]): (crate, int(id_))
            for crate, data in crates.items()
            for id_, entry in data["paths"].items()
            if entry["crate_id"] == 0 and id_ in data["index"]
        }
        self.exports = [each for crate, data in crates.items() for each in self.walk(crate, crate, data["root"])]
        self.public = {self.find(crate, id_) for _, crate, id_ in self.exports}

    def item(self, crate: str, id_: int) -> Json:
        return self.crates[crate]["index"][str(id_)]

    def shown(self, crate: str, ids: list[int]) -> list[Json]:
        items = (self.item(crate, id_) for id_ in ids if id_ is not None)
        return [item for item in items if not is_hidden(item)]

    def find(self, crate: str, id_: int) -> tuple[str, int] | None:
        """Where an item is defined, if that is in the workspace."""
        data = self.crates[crate]
        if data["index"].get(str(id_), {}).get("crate_id") == 0:
            return crate, id_
        entry = data["paths"].get(str(id_))
        return entry and self.defined.get((tuple(entry["path"]), entry["kind"]))

    def name_of(self, crate: str, id_: int) -> str:
        path = self.crates[crate]["paths"].get(str(id_), {}).get("path")
        if path and path[0] not in self.crates:
            return "::".join(path[:1] + path[1:][-1:])
        home = self.find(crate, id_)
        return self.item(*home)["name"] if home and home in self.public else "{hidden}"

    def walk(self, prefix: str, crate: str, module: int) -> Iterator[tuple[str, str, int]]:
        """Every documented path under a module, with the item at its end."""
        for item in self.shown(crate, self.item(crate, module)["inner"]["module"]["items"]):
            use = item["inner"].get("use")
            id_, name = (use["id"], use["name"]) if use else (item["id"], item["name"])
            home, is_glob = self.find(crate, id_), use and use["is_glob"]
            if home and is_hidden(self.item(*home)) and "doc(inline)" not in json.dumps(item["attrs"]):
                continue
            if not (is_glob and home):
                yield f"{prefix}::{'*' if is_glob else name}", crate, id_
            if home and "module" in self.item(*home)["inner"]:
                yield from self.walk(prefix if is_glob else f"{prefix}::{name}", *home)

    def lines(self) -> Iterator[str]:
        for path, crate, id_ in self.exports:
            if home := self.find(crate, id_):
                facts = self.facts(home[0], self.item(*home), self.scope(home[0]))
            else:
                facts = iter([f"use {self.name_of(crate, id_)}"])
            yield from (f"{path}: {fact}" for fact in facts)

    def scope(self, crate: str) -> Scope:
        return Scope(lambda id_: self.name_of(crate, id_))

    def facts(self, crate: str, item: Json, scope: Scope) -> Iterator[str]:
        kind, inner = variant(item["inner"])
        if isinstance(inner, dict) and "generics" in inner:
            scope = scope.within(inner["generics"])
        match kind:
            case "module" | "macro":
                yield kind
            case "constant":
                yield f"const {scope.type(inner['type'])} = {inner['const']['value']}"
            case "static" | "assoc_const":
                yield f"{kind} {scope.type(inner['type'])}"
            case "type_alias" | "assoc_type":
                bounds = f": {scope.sum(inner['bounds'])}" if inner.get("bounds") else ""
                value = f" = {scope.type(inner['type'])}" if inner["type"] else ""
                yield f"type{scope.declaration()}{bounds}{value}"
            case "function":
                name = "unsafe fn" if inner["header"]["is_unsafe"] else "fn"
                yield f"{name}{scope.declaration()}{scope.signature(inner['sig'])}{scope.where()}"
                if inner["header"]["is_const"]:
                    yield "is const"
            case "struct_field":
                yield f"field {scope.type(inner)}"
            case "struct" | "enum" | "variant":
                yield from self.data_facts(crate, item, scope)
            case "trait":
                yield from self.trait_facts(crate, inner, scope)
            case _:
                raise ValueError(f"rustdoc gave a kind of item that is not known here: {kind}")

    def members(self, crate: str, ids: list[int], scope: Scope) -> Iterator[str]:
        for member in self.shown(crate, ids):
            yield from (f"{member['name']}: {fact}" for fact in self.facts(crate, member, scope))

    def data_facts(self, crate: str, item: Json, scope: Scope) -> Iterator[str]:
        kind, inner = variant(item["inner"])
        yield kind if kind == "variant" else f"{kind}{scope.declaration()}{scope.where()}"
        shape = inner if kind == "enum" else variant(inner["kind"])[1] or []
        if isinstance(shape, dict):
            ids = shape.get("variants", shape.get("fields"))
            has_private = shape.get("has_stripped_variants") or shape.get("has_stripped_fields")
        else:
            ids, has_private = shape, None in shape
        yield from self.members(crate, ids, scope)
        # Users can match on such a type in full, so one more field or variant would break them.
        if not has_private and "non_exhaustive" not in item["attrs"]:
            yield f"has only ({', '.join(member['name'] for member in self.shown(crate, ids))})"
        yield from self.impl_facts(crate, inner.get("impls", []))

    def trait_facts(self, crate: str, trait: Json, scope: Scope) -> Iterator[str]:
        supertraits = f": {scope.sum(trait['bounds'])}" if trait["bounds"] else ""
        yield f"{'unsafe ' * trait['is_unsafe']}trait{scope.declaration()}{supertraits}{scope.where()}"
        if trait["is_dyn_compatible"]:
            yield "is dyn-compatible"
        yield from self.members(crate, trait["items"], scope)
        # Users can implement a trait that is not sealed, so one more required item would break them.
        if "{hidden}" not in supertraits:
            default = {"function": "has_body", "assoc_const": "value", "assoc_type": "type"}
            members = ((each["name"], *variant(each["inner"])) for each in self.shown(crate, trait["items"]))
            required = sorted(name for name, kind, inner in members if not inner[default[kind]])
            yield f"requires only ({', '.join(required)})"
        yield from self.impl_facts(crate, trait["implementations"])

    def impl_facts(self, crate: str, ids: list[int]) -> Iterator[str]:
        for impl in (item["inner"]["impl"] for item in self.shown(crate, ids)):
            if impl["blanket_impl"] or impl["is_negative"]:
                continue
            scope = self.scope(crate).within(impl["generics"])
            owner = scope.type(impl["for"])
            if impl["trait"] is None:
                yield from (f"impl {owner}: {fact}" for fact in self.members(crate, impl["items"], scope))
                continue
            trait = scope.path(impl["trait"])
            is_unstable = trait == "core::StructuralPartialEq" or impl["is_synthetic"] and trait not in AUTO_TRAITS
            if is_unstable or "{hidden}" in (trait, owner):
                continue
            yield f"impl {trait} for {owner}{scope.where()}"
            # The trait fixes the signatures of its methods, but not its types.
            types = [each["id"] for each in self.shown(crate, impl["items"]) if "assoc_type" in each["inner"]]
            yield from (f"impl {trait} for {owner}: {fact}" for fact in self.members(crate, types, scope))


def manifest_lines(package: Json) -> Iterator[str]:
    name, features = package["name"], package["features"]

    def turned_on(feature: str) -> set[str]:
        return {each for next_ in features.get(feature, []) for each in {next_} | turned_on(next_)}

    for feature in features:
        yield f"{name}: feature {feature}"
        for other in turned_on(feature):
            if other in features or other.startswith("aead/"):
                yield f"{name}: feature {feature} turns on {other}"
    yield f"{name}: needs Rust {package['rust_version']}"
    for dependency in package["dependencies"]:
        if dependency["kind"] is None and dependency["name"] in PUBLIC_DEPENDENCIES:
            major = ".".join(dependency["req"].lstrip("^").split(".")[:2])
            yield f"the crates use {dependency['name']} {major}"


def documented(folder: Path, packages: list[Json], features: str) -> set[str]:
    # The JSON is unstable, and hidden items are needed to follow a re-export through them.
    flags = "-Zunstable-options --output-format=json --document-hidden-items --cap-lints=allow"
    command = ["cargo", "doc", "-q", "--locked", "--no-deps", "--lib", features, f"--target-dir={folder}"]
    command += [f"--package={package['name']}" for package in packages]
    subprocess.run(command, check=True, env=os.environ | {"RUSTC_BOOTSTRAP": "1", "RUSTDOCFLAGS": flags})
    names = [target["name"] for package in packages for target in package["targets"] if "lib" in target["kind"]]
    crates = {name: json.loads((folder / "doc" / f"{name}.json").read_text()) for name in names}
    return set(Workspace(crates).lines())


def listing() -> set[str]:
    """The facts about every published package of the workspace in the current folder."""
    metadata = json.loads(subprocess.check_output(["cargo", "metadata", "--no-deps", "--format-version=1"]))
    packages = [package for package in metadata["packages"] if package["publish"] != []]
    folder = Path(metadata["target_directory"])
    always = documented(folder, packages, "--no-default-features")
    with_features = documented(folder, packages, "--all-features")
    manifests = {line for package in packages for line in manifest_lines(package)}
    return always | {f"(with features) {line}" for line in with_features - always} | manifests

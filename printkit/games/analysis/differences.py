"""Says which version of a design a result is about, and what differs between two versions."""

import json
import re
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NotRequired, TypedDict

import msgspec

from printkit.core.errors import Finding
from printkit.core.fields import plain
from printkit.design.items import COUNT_FIELDS, NAME_FIELDS, Item, item_name
from printkit.design.model import Design
from printkit.games.analysis.stats import stats, telling_fields


class Provenance(TypedDict):
    """`set` holds the `--set` values by key."""

    design: str
    version: str | None
    set: dict[str, Any]


def provenance(design: Design) -> Provenance:
    """Which design this is, and how `--set` changed it."""
    version = design.game.version
    return {
        "design": design.name,
        "version": None if version is None else str(version),
        "set": json.loads(json.dumps(dict(design.overrides), default=str)),
    }


def without_paths(design: Design, message: str) -> str:
    """A message as a report may hold it. Reports get passed on, so files go by their place in the design."""
    typed_folder = Path(design.file).parent
    for folder, stand_in in ((design.folder, ""), (typed_folder, ""), (Path.home(), "~/")):
        # The current folder and the root have no name to hide.
        if folder.name:
            # Python's own messages double the backslashes of a Windows path.
            names = [re.escape(name) for name in re.split(r"[\\/]", str(folder))]
            pattern = r"(?<![\w\\/.-])" + r"[\\/]+".join([*names, ""])
            message = re.sub(pattern, stand_in, message)
    return message


def reading_warnings(design: Design) -> list[Finding]:
    """What was found in reading it, such as a row left out. Translations bear on no figure."""
    findings = design.findings.get(design.languages[0], ())
    return unaccepted(design, (finding for finding in findings if not finding.code.startswith("translation")))


def unaccepted(design: Design, findings: Iterable[Finding]) -> list[Finding]:
    """Merged as a build's are, and without the warnings that the design's `allow` lists accept."""
    # This loads every layer type, which a simulation's workers do not need.
    from printkit.faces.proofing.findings import summarised

    return summarised(design, findings)


def setting(key: str, value: Any) -> str:
    """As `--set` takes it."""
    if value is None:
        return f"{key}="
    if isinstance(value, str) and re.fullmatch(r"(?!(?:true|false|inf|nan)$)[^\W\d][\w-]*", value):
        return f"{key}={value}"
    return f"{key}={json.dumps(value, ensure_ascii=False, separators=(',', '='), default=str)}"


def provenance_note(about: Provenance) -> str:
    """The design, its version and its changes, as a sentence."""
    version = f", version {about['version']}" if about["version"] else ""
    changes = ", ".join(setting(*pair) for pair in about["set"].items())
    return f"{about['design']}{version}{f', with {changes}' if changes else ''}."


# What differs between two designs: their items, the spreads of their fields, and their keys.


class ItemChange(TypedDict):
    """`fields` holds each changed field as `[old, new]`."""

    component: str
    id: str
    name: str
    copies: int
    fields: NotRequired[dict[str, list[Any]]]


class Differences(TypedDict):
    """`spreads` holds pieces by component, field and value, and `keys` the design's own: `[old, new]`."""

    added: list[ItemChange]
    removed: list[ItemChange]
    changed: list[ItemChange]
    spreads: dict[str, dict[str, dict[str, list[int]]]]
    keys: dict[str, list[Any]]


def differences(old: Design, new: Design) -> Differences:
    """All that `compare` can tell without playing."""
    found: Differences = {
        "added": [],
        "removed": [],
        "changed": [],
        "spreads": _spreads(old, new),
        "keys": _changed(*(dict(_keys(msgspec.to_builtins(side.source))) for side in (old, new))),
    }
    languages = [code for code in old.languages[1:] if code in new.languages]
    for name in {**old.components, **new.components}:
        before = old.components[name].items if name in old.components else ()
        after = new.components[name].items if name in new.components else ()
        formers = former_items(before, after)
        kept = set(formers.values())
        found["removed"] += [_entry(name, item) for item in before if item not in kept]
        for item in after:
            if item not in formers:
                found["added"].append(_entry(name, item))
            elif fields := _changed_fields(formers[item], item, languages):
                found["changed"].append({**_entry(name, item), "fields": fields})
    return found


def _entry(component: str, item: Item) -> ItemChange:
    return {"component": component, "id": item.id, "name": item_name(component, item), "copies": item.copies}


def former_items(before: Sequence[Item], after: Sequence[Item]) -> dict[Item, Item]:
    """For each item of the new side, the old one that it was, if any.

    With no `id` field an id is a row's place, which shifts as rows are added, so items go by their fields.
    """
    formers: dict[Item, Item] = {}

    def pair(key: Callable[[Item], Hashable], fit: Callable[[Item, Item], bool] = lambda *_: True) -> None:
        taken = set(formers.values())
        free = defaultdict[Hashable, deque[Item]](deque)
        for item in before:
            if item not in taken:
                free[key(item)].append(item)
        for item in after:
            if item not in formers and (alike := free.get(key(item))) and fit(alike[0], item):
                formers[item] = alike.popleft()

    if not before or not after:
        return formers
    shared = [field for field in before[0].fields if field in after[0].fields and field not in COUNT_FIELDS]
    if "id" in shared:
        pair(lambda item: item.id)
        return formers

    def held(item: Item, fields: Sequence[str] = shared) -> tuple[str, ...]:
        return tuple(plain(item.fields.get(field)) for field in fields)

    def mostly_alike(old: Item, new: Item) -> bool:
        return 2 * sum(map(str.__eq__, held(old), held(new))) >= len(shared)

    pair(held)
    for field in [field for field in NAME_FIELDS if field in shared] or shared[:1]:
        if field in NAME_FIELDS or len({held(item, [field]) for item in before}) == len(before):
            pair(lambda item: held(item, [field]))  # noqa: B023
    pair(lambda item: item.position, mostly_alike)
    return formers


def _changed_fields(old: Item, new: Item, languages: Sequence[str]) -> dict[str, list[Any]]:
    fields = _changed(old.fields, new.fields)
    for code in languages:
        translated = _changed(old.fields_in(code), new.fields_in(code))
        fields |= {f"{name}_{code}": pair for name, pair in translated.items() if name not in fields}
    if old.copies != new.copies and fields.keys().isdisjoint(COUNT_FIELDS):
        fields["copies"] = [old.copies, new.copies]
    return fields


def _changed(old: Any, new: Any) -> dict[str, list[Any]]:
    """A number is the same however it is typed, and an empty cell is the same as none."""
    pairs = {key: [_as_json(old.get(key)), _as_json(new.get(key))] for key in {**old, **new}}
    return {key: pair for key, pair in pairs.items() if plain(pair[0]) != plain(pair[1])}


def _as_json(value: Any) -> Any:
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, int | float):
        return value + 0
    return list(map(_as_json, value)) if isinstance(value, list | tuple) else plain(value)


def _keys(value: Any, key: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        for name, inner in value.items():
            # Items are compared one by one.
            if not (name == "items" and key.startswith("components.") and key.count(".") == 1):
                yield from _keys(inner, f"{key}.{name}" if key else name)
    elif isinstance(value, list | tuple) and any(isinstance(inner, dict) for inner in value):
        for index, inner in enumerate(value):
            yield from _keys(inner, f"{key}[{index}]")
    else:
        yield key, value


def _spreads(old: Design, new: Design) -> dict[str, dict[str, dict[str, list[int]]]]:
    before, after = (stats(side)["components"] for side in (old, new))
    found: dict[str, dict[str, dict[str, list[int]]]] = {}
    for name in [name for name in before if name in after]:
        for field in telling_fields(before[name]):
            was = before[name]["fields"][field]
            now = after[name]["fields"].get(field)
            if now is not None and now != was:
                spread = {value: [was.get(value, 0), now.get(value, 0)] for value in {**was, **now}}
                found.setdefault(name, {})[field] = spread
    return found

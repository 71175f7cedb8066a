"""What differs between two designs: their items, the spreads of their fields, and their keys."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any, NotRequired, TypedDict

import msgspec

from printkit.analysis.stats import stats, telling_fields
from printkit.design.columns import COUNT_FIELDS
from printkit.design.items import Item
from printkit.design.model import Design
from printkit.design.naming import NAME_FIELDS, item_name
from printkit.values.fields import plain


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
    found: Differences = {
        "added": [],
        "removed": [],
        "changed": [],
        "spreads": _spreads(old, new),
        "keys": _changed(*(dict(_keys(msgspec.to_builtins(side.source))) for side in (old, new))),
    }
    languages = [code for code in old.languages[1:] if code in new.languages]
    for name in {**old.components, **new.components}:
        before, after = (
            side.components[name].items if name in side.components else () for side in (old, new)
        )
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
        taken, free = set(formers.values()), defaultdict[Hashable, deque[Item]](deque)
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
    pairs = {key: [_as_json(side.get(key)) for side in (old, new)] for key in {**old, **new}}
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
            was, now = before[name]["fields"][field], after[name]["fields"].get(field)
            if now is not None and now != was:
                spread = {value: [was.get(value, 0), now.get(value, 0)] for value in {**was, **now}}
                found.setdefault(name, {})[field] = spread
    return found

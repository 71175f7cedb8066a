"""Items in words, for reports and the terminal."""

from collections.abc import Sequence

from printkit.design.columns import COUNT_FIELDS
from printkit.design.items import Item
from printkit.errors import shorten
from printkit.language.catalogues import column_suffix
from printkit.values.fields import plain

NAME_FIELDS = ("name", "title")


def is_clerical(field: str, languages: Sequence[str]) -> bool:
    """Does it only translate another field, or count copies?"""
    return field in COUNT_FIELDS or field.endswith(tuple(map(column_suffix, languages)))


def item_name(component: str, item: Item) -> str:
    """What people would call it: its name or title, or else its id, or else its first short fields."""
    for field in NAME_FIELDS:
        if name := shorten(plain(item.fields.get(field))):
            return name
    if "id" in item.fields:
        return f"{component} {item.id}"
    texts = (plain(value) for field, value in item.fields.items() if field not in COUNT_FIELDS)
    return " ".join([component, *[text for text in texts if 0 < len(text) <= 12][:3]])


def item_details(item: Item, languages: Sequence[str]) -> str:
    """What a player would read on it, besides its name."""
    return "; ".join(
        f"{field}: {shorten(plain(value), 200)}"
        for field, value in item.fields.items()
        if plain(value) and field not in ("id", *NAME_FIELDS) and not is_clerical(field, languages)
    )

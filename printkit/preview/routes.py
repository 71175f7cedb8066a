"""The page's questions and orders → the session's answers. None means that there is no such thing."""

import re
from collections.abc import Mapping

import msgspec

from printkit.preview.galleries import TABS
from printkit.preview.session import Session
from printkit.preview.words import page_words

_PLACES = re.compile(r"[0-9]{1,9}(,[0-9]{1,9}){0,499}")


class _Order(msgspec.Struct, forbid_unknown_fields=True):
    game: str = ""
    key: str = ""
    value: str = ""
    lang: str = ""
    only: tuple[tuple[str, str], ...] = ()
    file: str | None = None


def answer(session: Session, path: str, asked: Mapping[str, str]) -> object:
    """For a GET, which changes nothing."""
    tab, lang, words, name, find = (asked.get(key, "") for key in ("tab", "lang", "words", "name", "find"))
    if path == "/review":
        return session.review()
    if path == "/words":
        return page_words(words)
    if path == "/shelf" and session.shelf:
        return {"games": session.shelf.games(words)}
    if path == "/galleries" and tab in TABS:
        return session.ask(lambda snapshot: snapshot.overview(tab, lang, words, find), {"galleries": []})
    if path == "/rows":
        return session.ask(lambda snapshot: snapshot.rows(), {})
    if not _PLACES.fullmatch(asked.get("places", "")):
        return None
    places, lines = list(map(int, asked["places"].split(","))), asked.get("lines", "").split(",")
    if path == "/tiles" and tab in TABS:
        return session.ask(lambda snapshot: snapshot.tiles(tab, lang, words, name, places, lines), {})
    if path == "/fault":
        return session.ask(lambda snapshot: {"lang": snapshot.language_of_fault(lang, name, places[0])}, {})
    return None


def obey(session: Session, path: str, body: bytes) -> object:
    """For a POST. Raises `ValueError` for an order that is not well formed."""
    order = msgspec.json.decode(body, type=_Order)
    if path == "/open":
        return {} if session.open_game(order.game) else None
    if path == "/choose":
        return {} if session.choose(order.key, order.value) else None
    if path == "/make":
        return session.make(order.lang, order.only, order.file)
    return None

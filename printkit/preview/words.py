"""The page's own words, which are data: templates/languages/<code>/preview.toml."""

from functools import lru_cache
from typing import Any

from printkit.core import resources
from printkit.language.catalogues import Language, load_language
from printkit.language.phrases import Phrases


def _spoken() -> list[str]:
    """English first."""
    codes = [path.parent.name for path in resources.TEMPLATES.glob("languages/*/preview.toml")]
    return sorted(codes, key=lambda code: (code != "en", code))


@lru_cache(maxsize=16)
def page_language(wishes: str) -> Language:
    """The first that the page speaks of a list such as `de-AT,fa-IR,en`."""
    spoken = _spoken()
    codes = (wish.partition("-")[0].lower() for wish in wishes.split(","))
    return load_language(next((code for code in codes if code in spoken), spoken[0]))


def page_phrases(wishes: str) -> Phrases:
    return Phrases(page_language(wishes), "preview")


def page_words(wishes: str) -> dict[str, Any]:
    language = page_language(wishes)
    return {
        "code": language.code,
        "direction": language.direction,
        "digits": language.digits,
        "spoken": [(code, load_language(code).name) for code in _spoken()],
        "phrases": language.phrases["preview"],
    }

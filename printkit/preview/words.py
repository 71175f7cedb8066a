"""The page's own words, which are data: templates/languages/<code>/preview.toml."""

from functools import lru_cache
from typing import Any

from printkit.core import resources
from printkit.language.catalogues import Language, load_language
from printkit.language.phrases import Phrases


def spoken_languages() -> list[str]:
    """The codes of the page's languages, English first."""
    codes = [path.parent.name for path in resources.TEMPLATES.glob("languages/*/preview.toml")]
    return sorted(codes, key=lambda code: (code != "en", code))


@lru_cache(maxsize=16)
def page_language(wishes: str) -> Language:
    """The first that the page speaks of a list such as `de-AT,fa-IR,en`."""
    spoken = spoken_languages()
    for wish in wishes.split(","):
        code = wish.partition("-")[0].lower()
        if code in spoken:
            return load_language(code)
    return load_language(spoken[0])


def page_phrases(wishes: str) -> Phrases:
    """For the phrases that hold a value, which the server words."""
    return Phrases(page_language(wishes), "preview")


def page_words(wishes: str) -> dict[str, Any]:
    """All that the page needs to speak a language."""
    language = page_language(wishes)
    return {
        "code": language.code,
        "direction": language.direction,
        "digits": language.digits,
        "spoken": [(code, load_language(code).name) for code in spoken_languages()],
        "phrases": language.phrases["preview"],
    }

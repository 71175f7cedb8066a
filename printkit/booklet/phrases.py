"""The words that a booklet adds to its author's text: page numbers, and the letters of a key."""

from collections.abc import Sequence

from printkit.core.errors import Finding
from printkit.faces.drawing import RenderContext
from printkit.language.catalogues import NO_BREAK, load_language
from printkit.language.phrases import MissingPhrase, Phrases

# In place of a page's number. The back cover has none, since blank pages go before it in the folding form.
BACK_COVER = 0
# So many pages in a row are given as a range.
_SHORTEST_RANGE = 3


class PageWords:
    """One language's wording. A phrase that its catalogue lacks is printed in English, with a warning."""

    def __init__(self, context: RenderContext) -> None:
        self._context = context
        self._phrases = Phrases(context.language, "booklet")

    def reference(self, page: int) -> str:
        """Such as "page 6", which is never broken over two lines."""
        if page == BACK_COVER:
            return self._say("back_cover")
        return self._say("page", page=page).replace(" ", NO_BREAK)

    def numbers(self, pages: Sequence[int], main: int) -> list[tuple[str, int]]:
        """The words and the first page of each number or range. The `main` page joins no range."""
        runs: list[list[int]] = []
        for page in sorted({*pages, main} - {BACK_COVER}):
            if runs and runs[-1][-1] == page - 1 and main not in (page, page - 1):
                runs[-1].append(page)
            else:
                runs.append([page])
        words = []
        for run in runs:
            if len(run) >= _SHORTEST_RANGE:
                text = self._say("page_range", first=run[0], last=run[-1])
                words.append((text.replace(" ", NO_BREAK), run[0]))
            else:
                words += [(self._context.language.show(page), page) for page in run]
        if BACK_COVER in (*pages, main):
            words.append((self._say("back_cover"), BACK_COVER))
        return words

    def comma(self) -> str:
        return self._say("comma")

    def alphabet(self) -> list[str]:
        """The language's letters in their order."""
        return self._say("alphabet").split()

    def _say(self, key: str, **values: int) -> str:
        try:
            return self._phrases(key, **values)
        except MissingPhrase as missing:
            message = f'English is printed, as there is no translation. Add {key} = "…" under [booklet].'
            self._context.note(Finding("warning", missing.place, message, "translation-missing"))
            return Phrases(load_language("en"), "booklet")(key, **values)

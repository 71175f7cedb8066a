"""The bundled games, which the page offers when it is given no design."""

from typing import Any

from msgspec.structs import replace

from printkit.core import resources
from printkit.core.errors import InputError
from printkit.design.model import Design
from printkit.faces.drawing import RenderContext
from printkit.graphics.formats.svg import svg_page
from printkit.graphics.scene import Page
from printkit.preview.subject import Subject
from printkit.preview.words import page_language, page_phrases

_COVER = (120.0, 90.0)


class Shelf:
    """Holds the games that the flags suit. Raises `InputError` if they suit none."""

    def __init__(self, subject: Subject) -> None:
        self.designs: dict[str, Design] = {}
        self.covers: dict[str, str] = {}
        refusals = []
        for name in resources.bundled_names():
            try:
                design = self.subject(subject, name).load()
                design.pick_languages(subject.lang)
                subject.settings(design)
            except InputError as refusal:
                refusals.append(refusal)
            else:
                self.designs[name] = design
                self.covers[f"/covers/{name}.svg"] = _cover(design)
        if not self.designs:
            raise refusals[0]

    @staticmethod
    def subject(subject: Subject, name: str) -> Subject:
        """By its path, since a folder of the same name would win over a bundled name."""
        return replace(subject, source=str(resources.DESIGNS / name))

    def games(self, words: str) -> list[dict[str, Any]]:
        say, code = page_phrases(words), page_language(words).code
        games = []
        for name, design in self.designs.items():
            game, lang = design.game, code if code in design.languages else design.languages[0]
            least, most = design.player_range
            facts = [say("player_range", least=least, n=most)]
            facts += [say(key, n=value) for key in ("age", "minutes") if (value := getattr(game, key))]
            games.append(
                {
                    "name": name,
                    "title": design.title(lang),
                    "tagline": design.text(game.tagline or "", lang, "game.tagline"),
                    "facts": facts,
                    "cover": f"/covers/{name}.svg",
                }
            )
        return games


def _cover(design: Design) -> str:
    lang = design.languages[0]
    file = design.text(design.game.cover or "", lang, "game.cover")
    nodes = (RenderContext(design, lang).picture(file, (0, 0, *_COVER), "cover"),) if file else ()
    return svg_page(Page(*_COVER, nodes))

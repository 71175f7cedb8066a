"""What every section of one language's guide works from: its phrases, its files and their names."""

import re
from collections.abc import Iterable, Sequence

from printkit.booklet.blocks import Block, Figures, Listing, Paragraph, Picture, Table
from printkit.job.job import Job
from printkit.job.printouts import Printout
from printkit.language.counting import NO_BREAK
from printkit.language.phrases import Phrases
from printkit.outputs.guide.files import GuideFile, guide_files
from printkit.outputs.pack.plan import Pack
from printkit.text.spans import Span

_NAMED_FILES = 4
# Noncharacters, so that no name in a design is taken for a command or a picture.
COMMAND, PICTURE = "\ufdd0", "\ufdd1"
# The last word of a sentence this long is kept with the one before it, so that it never stands alone.
_LAST_WORD = re.compile(r"(?s)^(.{50,}) (\S{1,14})$")


class Wording:
    """With a `pack`, the reader may have no other files, so things go by their names and not by those."""

    def __init__(self, job: Job, lang: str, booklets: Sequence[Printout], pack: Pack | None) -> None:
        self.job, self.lang, self.booklets, self.pack = job, lang, booklets, pack
        self.say = Phrases(job.edition(lang).language, "guide", COMMAND)
        self.show = job.edition(lang).language.show
        self.marks = job.settings.sheet_options().marks
        self.listed = guide_files(job, lang, booklets, pack)
        # Those to print at home.
        self.files = [file for file in self.listed if not file.for_shop]

    def having(self, *kinds: str) -> list[GuideFile]:
        return [file for file in self.files if file.kind in kinds]

    def path(self, path: str) -> str:
        """Word joiners keep it on one line."""
        return self.say.apart(re.sub("([-/])", "\\1\u2060", path))

    def name(self, file: GuideFile) -> str:
        if self.pack is None:
            return self.path(file.printout.path)
        own = file.stack.component.name if file.stack and file.stack.component else ""
        title = own and self.say.apart(self.job.design.name_of(own, self.lang) or own)
        return title if file.kind == "pieces" else self.say(f"name_{file.kind}", name=title)

    def named(self, files: Iterable[GuideFile]) -> str:
        names = [self.name(file) for file in files]
        return self.say.listed(names if len(names) <= _NAMED_FILES else [*names[: _NAMED_FILES - 1], "…"])

    def steps(self, **concerned: Sequence[GuideFile]) -> list[str]:
        """Each of these phrases that concerns any file."""
        return [self.say(key, files=self.named(files)) for key, files in concerned.items() if files]

    def table(self, columns: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
        header = tuple(words(self.say(f"column_{key}")) for key in columns)
        aligns = tuple("center" if key in ("sheets", "cuts") else "start" for key in columns)
        return Table(0, header, tuple(tuple(map(words, row)) for row in rows), aligns)


def words(text: str, pictures: Sequence[Picture] = ()) -> Paragraph:
    """Commands are bold, and each `PICTURE` in the text shows the next of the `pictures`."""
    named = {str(at): picture for at, picture in enumerate(pictures)}
    icons = (Span("", icon=name, aspect=each.width / each.height) for name, each in named.items())
    spans: list[Span] = []
    for at, part in enumerate(_LAST_WORD.sub(rf"\1{NO_BREAK}\2", text).split(COMMAND)):
        for run in filter(None, re.split(f"({PICTURE})", part)):
            spans.append(next(icons, Span("")) if run == PICTURE else Span(run, bold=at % 2 == 1))
    return Paragraph(0, tuple(spans), named)


def bullets(items: Iterable[str | Paragraph], first: int | None = None) -> list[Block]:
    """Nothing, if there are no items."""
    made = tuple((words(item) if isinstance(item, str) else item,) for item in items)
    return [Listing(0, first, made)] if made else []


def figures(shown: Iterable[tuple[Picture, str]]) -> Figures:
    pictures, captions = zip(*shown, strict=True)
    return Figures(0, pictures, tuple(map(words, captions)))

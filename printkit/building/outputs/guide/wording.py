"""The phrases of one guide, its names for files and things, and the blocks that it is set in."""

import re
from collections.abc import Iterable, Sequence

from printkit.booklet.blocks import Block, Figures, Listing, Paragraph, Picture, Table
from printkit.building.outputs.copy_plan import Batch, CopyPlan, PrintFile
from printkit.graphics.text.markup import Span
from printkit.language.catalogues import NO_BREAK
from printkit.language.phrases import Phrases

_MOST_NAMES = 4
# Noncharacters, so that no name in a design is taken for a command or a picture.
COMMAND = "\ufdd0"
PICTURE = "\ufdd1"
# The last word of a sentence this long is kept with the one before it, so that it never stands alone.
_LAST_WORD = re.compile(r"(?s)^(.{50,}) (\S{1,14})$")


class Wording:
    """Words a plan for one reader.

    The reader of the guide `in_zip` has only the zip's files, and may never have seen a terminal. That
    guide uses the zip's numbered names, and names the choices on printkit's page in place of flags.
    """

    def __init__(self, plan: CopyPlan, *, in_zip: bool) -> None:
        self.plan = plan
        self.build = plan.build
        self.lang = plan.lang
        self.in_zip = in_zip
        self._language = plan.build.context(plan.lang).language
        self.say = Phrases(self._language, "guide", COMMAND)
        self.show = self._language.show

    def advice(self, key: str, choice: str = "", /, **values: object) -> str:
        """A phrase that names a flag, or its twin for the page. `choice` is the key of the page's label."""
        if not self.in_zip:
            return self.say(key, **values)
        if choice:
            values["choice"] = Phrases(self._language, "preview")(choice)
        return self.say(f"{key}_page", **values)

    def path(self, path: str) -> str:
        """A file's name, with word joiners that keep it on one line."""
        return self.say.isolated(re.sub("([-/])", "\\1\u2060", path))

    def file(self, file: PrintFile) -> str:
        """The name under which the reader finds a file."""
        return self.path(file.zip_name if self.in_zip else file.path)

    def files(self, files: Iterable[PrintFile]) -> str:
        """Their names as a list, with none left out."""
        return self.say.listed(map(self.file, files))

    @property
    def names_things(self) -> bool:
        """Are batches called by what they hold? They are when the reader does not print their own PDFs."""
        return self.plan.pack is not None or self.plan.tool == "cricut"

    def name(self, batch: Batch) -> str:
        """What the guide calls a batch."""
        if not self.names_things:
            return self.path(batch.printout.path)
        title = ""
        if batch.stack and batch.stack.component:
            key = batch.component.name
            title = self.say.isolated(self.build.design.name_of(key, self.lang) or key)
        return title if batch.kind == "pieces" else self.say(f"name_{batch.kind}", name=title)

    def named(self, batches: Iterable[Batch]) -> str:
        """Their names as a list, which is cut short if there are many."""
        names = [self.name(batch) for batch in batches]
        if len(names) > _MOST_NAMES:
            names[_MOST_NAMES - 1 :] = ["…"]
        return self.say.listed(names)

    def steps(self, stage: str) -> list[str]:
        """The plan's steps of one stage."""
        lines = []
        for action, batches in self.plan.steps[stage]:
            if action == "finish_backs":
                lines.append(self.advice(action, "duplex_fold", files=self.named(batches)))
            else:
                lines.append(self.say(action, files=self.named(batches)))
        return lines

    def table(self, columns: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
        """A table whose `columns` are the ends of the keys of their headings."""
        header = tuple(words(self.say(f"column_{key}")) for key in columns)
        aligns = tuple("center" if key in ("sheets", "cuts", "page") else "start" for key in columns)
        return Table(0, header, tuple(tuple(map(words, row)) for row in rows), aligns)


def words(text: str, pictures: Sequence[Picture] = ()) -> Paragraph:
    """A paragraph in which commands are bold, and each `PICTURE` shows the next of the `pictures`."""
    named = {str(at): picture for at, picture in enumerate(pictures)}
    icons = (Span("", icon=name, aspect=each.width / each.height) for name, each in named.items())
    spans: list[Span] = []
    for at, part in enumerate(_LAST_WORD.sub(rf"\1{NO_BREAK}\2", text).split(COMMAND)):
        is_command = at % 2 == 1
        for run in re.split(f"({PICTURE})", part):
            if run == PICTURE:
                spans.append(next(icons, Span("")))
            elif run:
                spans.append(Span(run, bold=is_command))
    return Paragraph(0, tuple(spans), named)


def bullets(items: Iterable[str | Paragraph], first: int | None = None) -> list[Block]:
    """A list, numbered from `first` if that is given. Nothing, if there are no items."""
    entries = []
    for item in items:
        paragraph = words(item) if isinstance(item, str) else item
        entries.append((paragraph,))
    return [Listing(0, first, tuple(entries))] if entries else []


def figures(shown: Iterable[tuple[Picture, str]]) -> Figures:
    """A row of pictures, each with its caption."""
    pictures, captions = zip(*shown, strict=True)
    return Figures(0, pictures, tuple(map(words, captions)))

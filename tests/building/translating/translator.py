"""A translator who knows only the PO format."""

import re
import shutil
import string

from babel.messages.pofile import read_po, write_po

import printkit
from printkit.building.translating.report import language_report
from printkit.core import resources
from tests.reading import page_texts

CYRILLIC = str.maketrans(string.ascii_letters, "абцдефгхийклмнопярстувшжъзАБЦДЕФГХИЙКЛМНОПЯРСТУВШЖЪЗ")
HEBREW = str.maketrans(string.ascii_letters, "אבגדהוזחטיכלמנסעפצקרשתךםןף" * 2)
CARDS = '[components.cards]\nshape = "rect"\nsize = "poker"\n'
_KEPT = re.compile(r"(\{\w+\}|:[a-z]+:|`[^`]+`|%n|\[\^\w\])")


def made_up(text, letters=CYRILLIC):
    return "".join(part if at % 2 else part.translate(letters) for at, part in enumerate(_KEPT.split(text)))


def give_phrases(folder, lang):
    """Keeps the guide's and the box's hundreds of phrases out of a PO file, where they only cost time."""
    (folder / "languages" / lang).mkdir(parents=True, exist_ok=True)
    for name in ("guide.toml", "box.toml"):
        shutil.copy(resources.TEMPLATES / "languages/en" / name, folder / "languages" / lang)


def catalog(folder, lang):
    with (folder / f"languages/{lang}.po").open("rb") as file:
        return read_po(file, abort_invalid=True)


def entries(folder, lang):
    return [entry for entry in catalog(folder, lang) if entry.id]


def own_texts(folder, lang):
    """Without printkit's phrases."""
    return [entry.id for entry in entries(folder, lang) if not re.fullmatch(r"\w+\.\w+", entry.context or "")]


def fill(folder, lang, chosen=None, letters=CYRILLIC):
    """Every empty entry gets the translation in `chosen`, or a made-up one."""
    found = catalog(folder, lang)
    for entry in (entry for entry in found if entry.id):
        if entry.id in (chosen or {}):
            entry.string = chosen[entry.id]
        elif entry.pluralizable and not entry.string[0]:
            entry.string = [made_up(entry.id[1], letters)] * found.num_plurals
        elif not entry.string:
            entry.string = made_up(entry.id, letters)
    with (folder / f"languages/{lang}.po").open("wb") as file:
        write_po(file, found)


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), "utf-8")


def printed(folder, lang, name="cards"):
    """The words of one file of a build."""
    if name == "rules":
        built = printkit.rules(folder, folder / "out", lang=lang)
    else:
        built = printkit.build(folder, folder / "out", lang=lang, box=False)
    (file,) = (file for file in built.files if re.fullmatch(rf"{name}(-{lang})?\.pdf", file))
    return " ".join(" ".join(page_texts(built.folder / file)).split())


def report(folder, lang):
    found = language_report(printkit.load(folder), [lang])
    return found.findings, found.figures[lang]

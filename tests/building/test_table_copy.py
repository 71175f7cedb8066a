"""A designer edits, builds, exports and reprints in any order, and keeps one printed copy on the table.

The copy is modelled from the finished PDFs alone: a card is the words that stand inside its outline.
"""

import json
import shutil
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import pdfplumber
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

import printkit
from tests import reading

DESIGN = """
[game]
players = [2, 3]
version = "1.{version}"
[rules]
target = {target}
[components.cards]
shape = "rect"
size = [40, 30]
table = "cards.csv"
front = [{{ type = "text", text = "{{{{ name }}}} {{{{ cost }}}}", size = "8pt" }}]
back = [{{ type = "fill", fill = "navy" }}]
[components.coins]
shape = "rect"
size = [30, 20]
count = "{{{{ players }}}}"
front = [{{ type = "text", text = "Coin", size = "8pt" }}]
"""
MM = 72 / 25.4
rows = st.tuples(st.sampled_from(["Elf", "Orc", "Imp"]), st.integers(1, 2), st.integers(1, 3))
options = st.fixed_dictionaries(
    {}, optional={"paper": st.sampled_from(["a4", "letter"]), "duplex": st.sampled_from(["long", "none"])}
)


class Game(NamedTuple):
    """Each row is a name, a cost and a count."""

    rows: tuple = (("Elf", 1, 2), ("Orc", 1, 1))
    target: int = 10
    version: int = 0


class Card(NamedTuple):
    component: str
    id: str
    copy: int
    words: str
    has_back: bool


def printed_cards(folder):
    for file in json.loads((folder / "manifest.json").read_bytes())["files"]:
        with pdfplumber.open(folder / file["path"]) as pdf:
            for piece in file["pieces"]:
                if piece["side"] == "front":
                    across, down = zip(*piece["outline"], strict=True)
                    box = [MM * edge for edge in (min(across), min(down), max(across), max(down))]
                    words = pdf.pages[piece["page"] - 1].within_bbox(box).extract_text()
                    yield Card(file["component"], piece["id"], piece["copy"], words, file["duplex"] != "none")


class TableCopy(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.root = Path(tempfile.mkdtemp())
        self.design, self.home = self.root / "game", self.root / "output/game"
        (self.design / "rules").mkdir(parents=True)
        (self.design / "rules/en.md").write_text("Score {{ rules.target }} points.\n")
        self.games = [Game()]
        self.save()
        self.users_files = {}

    def teardown(self):
        shutil.rmtree(self.root)

    def save(self):
        game = self.games[-1]
        (self.design / "design.toml").write_text(DESIGN.format(**game._asdict()))
        lines = [",".join(map(str, row)) for row in game.rows]
        (self.design / "cards.csv").write_text("\n".join(["name,cost,count", *lines, ""]))

    def edit(self, **changes):
        self.games.append(self.games[-1]._replace(**changes))
        self.save()

    def build(self, players=None, **options):
        """None if one of the user's files is in the way, which the user then moves."""
        try:
            return printkit.build(
                printkit.load(self.design, players=players), self.root / "output", **options
            )
        except printkit.InputError as error:
            named = [path for path in self.users_files if str(path) in error.where]
            assert named, error
            for path in named:
                moved = path.rename(self.root / f"kept-{len(list(self.root.iterdir()))}.pdf")
                self.users_files[moved] = self.users_files.pop(path)
            return None

    def print_all(self, built, players):
        self.cards, self.players = list(printed_cards(built.folder)), players
        self.booklet = " ".join(reading.page_texts(built.folder / "rules-en-booklet.pdf"))
        self.last_printed, self.last_is_on_table = built.number, True

    @initialize(players=st.integers(2, 3), options=options)
    def first_copy(self, players, options):
        self.print_all(self.build(players, box=False, **options), players)

    @rule(row=rows, at=st.integers(0, 3), how=st.sampled_from(["insert", "replace", "delete"]))
    def edit_the_table(self, row, at, how):
        before = self.games[-1].rows
        at %= len(before)
        after = (*before[:at], *([] if how == "delete" else [row]), *before[at + (how != "insert") :])
        self.edit(rows=after or (row,))

    @rule(points=st.integers(10, 11), version=st.integers(0, 1))
    def edit_the_design(self, points, version):
        self.edit(target=points, version=version)

    @precondition(lambda self: len(self.games) > 1)
    @rule()
    def undo(self):
        self.games.pop()
        self.save()

    @rule(players=st.integers(2, 3), options=options, prints=st.booleans())
    def full_build(self, players, options, prints):
        built = self.build(players, box=False, **options)
        if built and prints:
            self.print_all(built, players)
        elif built and built.number != self.last_printed:
            self.last_is_on_table = False

    @rule(formats=st.sampled_from(["png", "svg", "tts"]))
    def export(self, formats):
        self.build(format=formats, dpi=10, box=False)

    @rule(name=st.sampled_from(["cards.pdf", "notes.txt", "reprint/cards.pdf", "svg/cards-01.svg"]))
    def write_or_annotate(self, name):
        path = self.home / name
        path.parent.mkdir(exist_ok=True)
        with path.open("ab") as file:
            file.write(b"% mine\n")
        self.users_files[path] = path.read_bytes()

    @rule(options=options, prints=st.booleans(), says_which=st.booleans())
    def reprint(self, options, prints, says_which):
        # After a build that was only looked at, the user must say which one is on the table.
        since = f"build-{self.last_printed}" if says_which or not self.last_is_on_table else None
        built = self.build(changed=True, since=since, **options)
        if built is None:
            return
        if since and built.number:
            self.last_is_on_table = True
        if built.number is not None and built.number == self.last_printed:
            # The same reprint once more: it is on the table already.
            self.assert_is_the_game(self.cards, self.booklet, options)
            return

        def is_thrown(card):
            name = card.words.split()[0]
            return any(card[:3] == old[:3] and name in (old.names or [name]) for old in built.discard)

        cards = [card for card in self.cards if not is_thrown(card)] + list(printed_cards(built.folder))
        booklet = self.booklet
        if "rules-en-booklet.pdf" in built.files:
            booklet = " ".join(reading.page_texts(built.folder / "rules-en-booklet.pdf"))
        self.assert_is_the_game(cards, booklet, options)
        if prints and built.number:
            self.cards, self.booklet, self.last_printed = cards, booklet, built.number

    def assert_is_the_game(self, cards, booklet, options):
        game = self.games[-1]
        wanted = Counter({"Coin": self.players})
        for name, cost, count in game.rows:
            wanted[f"{name} {cost}"] += count
        assert Counter(card.words for card in cards) == wanted
        assert f"Score {game.target} points" in booklet
        if options.get("duplex") == "long":
            assert all(card.has_back for card in cards if card.component == "cards")

    @invariant()
    def no_file_of_the_users_is_lost(self):
        assert {path: path.read_bytes() for path in self.users_files} == self.users_files


TestTableCopy = TableCopy.TestCase
TestTableCopy.settings = settings(max_examples=8, stateful_step_count=25)

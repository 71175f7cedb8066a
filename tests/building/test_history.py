"""`--changed` after ordinary sequences of builds, exports and edits."""

import json
from pathlib import Path

import pytest

import printkit
from tests import reading

DESIGN = """
    [game]
    players = [2, 4]
    languages = ["en", "bg"]
    version = "{version}"
    [rules]
    target = {target}
    [components.cards]
    shape = "rect"
    size = "poker"
    table = "cards.csv"
    front = [{{ type = "text", text = "{{{{ name }}}} {{{{ rules.mark or '' }}}}" }}]
    back = [{{ type = "fill", fill = "{back}" }}]
    [components.coins]
    shape = "circle"
    size = 20
    count = "{{{{ players }}}}"
    front = [{{ type = "fill", fill = "gold" }}]
""".replace("target = {target}", 'target = {target}\n    mark = ""')
RULES = "# Goal\n\nScore {{ rules.target }}.\n"


@pytest.fixture
def edit(write_design):
    def edit(orc="Orc", orc_bg="Орк", version="1.0", target=10, back="navy", rules=False):
        files = {"cards.csv": f"name,name_bg\nElf,Елф\n{orc},{orc_bg}\nImp,Дух\n"}
        if rules:
            files |= {"rules/en.md": RULES, "rules/bg.md": RULES}
        return write_design(DESIGN.format(version=version, target=target, back=back), files)

    return edit


@pytest.fixture
def build(run):
    def build(design, *flags):
        code, out, err = run("build", design, *flags, "--json")
        assert code == 0, err
        return json.loads(out)["designs"][0]

    return build


QUICK = ("--lang", "en", "--no-box")


def printed(result):
    return {each["path"]: each["pieces"] for each in result["printouts"]}


def thrown(result):
    return [(each["path"], each["id"], *each["names"]) for each in result["discard"]]


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "command",
    ["build --format tts", "build --format png,svg,dxf --dpi 20", "build --format svg --changed", "check"],
)
def test_exports_and_checks_leave_the_pdfs_and_their_record(edit, build, run, tmp_path, command):
    build(edit(), *QUICK, "--pack")
    before = contents(tmp_path / "output/game")
    del before[Path(".printkit-files.json")]
    name, *flags = command.split()
    assert run(name, edit(orc="Ogre"), *flags).code == 0
    assert before.items() <= contents(tmp_path / "output/game").items()
    result = build(edit(orc="Ogre"), "--changed")
    assert (printed(result), thrown(result)) == ({"cards.pdf": 1}, [("cards.pdf", "2", "Orc")])


def test_a_build_leaves_other_formats_and_languages_and_names_them(edit, build, run, tmp_path):
    build(edit(rules=True), "--no-box", "--format", "pdf,png", "--dpi", 20)
    before = contents(tmp_path / "output/game")
    out = run("build", edit(rules=True), *QUICK).out
    assert contents(tmp_path / "output/game").keys() == before.keys()
    assert (
        "not brought up to date: cards-bg.pdf, guide-bg.pdf, rules-bg-booklet.pdf, rules-bg.pdf, png/" in out
    )
    # The Bulgarian copy is still that of the first build.
    assert thrown(build(edit(orc_bg="Трол", rules=True), "--changed", "--lang", "bg")) == [
        ("cards-bg.pdf", "2", "Орк")
    ]
    # cards.pdf is about to be Bulgarian, so the English guide would mislead.
    removed = build(edit(rules=True), "--no-box", "--lang", "bg")["removed"]
    assert [name for name in removed if "/" not in name] == ["cards-bg.pdf", "guide-en.pdf"]


def test_changed_says_what_it_compared_with_and_since_picks_another(edit, build, run):
    assert build(edit(), *QUICK)["number"] == 1
    assert build(edit(), *QUICK)["number"] == 1
    design = edit(orc="Ogre", version="1.1")
    assert build(design, *QUICK)["number"] == 2
    out = run("build", design, "--changed").out
    assert "Compared with build 2 (version 1.1; A4; en; 4 players)" in out
    assert "Nothing to reprint" in out and "--since 1  for build 1 (version 1.0;" in out
    for since in ("1", "1.0", "v1.0", "build-1"):
        result = build(design, "--since", since)
        assert (result["number"], thrown(result)) == (3, [("cards.pdf", "2", "Orc")])
    code, _, err = run("build", design, "--since", "7")
    assert code == 2 and "build 1 (version 1.0" in err


def test_a_number_that_is_also_a_version_is_refused(edit, build, run):
    build(edit(version="2"), *QUICK)
    build(edit(orc="Ogre", version="3"), *QUICK)
    assert "Write build-2 or v2" in run("build", edit(), "--since", "2").err
    assert printed(build(edit(), "--since", "v2")) == {}


@pytest.mark.parametrize("first_reprint", ["--changed", "--only=cards:2"])
def test_an_undone_edit_is_reprinted_too(edit, build, first_reprint):
    build(edit(), *QUICK)
    build(edit(orc="Ogre"), first_reprint)
    for _ in range(2):
        result = build(edit(), "--changed")
        assert (result["number"], printed(result)) == (3, {"cards.pdf": 1})
        assert thrown(result) == [("cards.pdf", "2", "Orc", "Ogre")]
    assert printed(build(edit(), "--since", "3")) == {}


def test_reprinting_a_damaged_card_is_no_change(edit, build):
    build(edit(), *QUICK, "--paper", "letter")
    assert build(edit(version="2"), "--only", "cards:2")["number"] is None


def test_a_changed_rule_reprints_the_booklet_even_after_rules_has_run(edit, build, run, tmp_path):
    build(edit(rules=True), *QUICK)
    design = edit(target=15, rules=True)
    assert run("rules", design).code == 0
    result = build(design, "--changed")
    assert (list(printed(result)), result["replaced"]) == (["rules-en-booklet.pdf"],) * 2
    assert "Score 15" in " ".join(reading.page_texts(tmp_path / "output/game/reprint/rules-en-booklet.pdf"))
    assert printed(build(edit(rules=True), "--since", "1", "--paper", "letter")) == {}


def test_a_new_title_reprints_the_box_and_the_tuck_box(edit, build):
    tucked = ("--set", "components.cards.print.tuckbox=true")
    build(edit(), "--lang", "en", *tucked)
    assert printed(build(edit(), "--changed", "--paper", "letter")) == {}
    result = build(edit(), "--changed", "--set", "game.name=Renamed")
    assert sorted(printed(result)) == sorted(result["replaced"]) == ["box.pdf", "cards-tuckbox.pdf"]


def test_changed_keeps_the_options_of_the_build_unless_a_flag_is_given(edit, build, tmp_path):
    flags = "--paper letter --lang bg --players 2 --ink low --set rules.mark=X --no-box --duplex short"
    build(edit(), *flags.split())
    result = build(edit(orc_bg="Трол"), "--changed")
    ((printout,),) = (result["printouts"],)
    assert (printout["paper"], printout["lang"], printout["duplex"]) == ("Letter", "bg", "short")
    assert printout["pieces"] == len(result["discard"]) == 1
    assert "Трол X" in reading.page_texts(tmp_path / "output/game/reprint/cards.pdf")[0]
    result = build(edit(), "--since", "1", "--players", "4", "--paper", "a5")
    assert [(each["path"], each["pieces"], each["paper"]) for each in result["printouts"]] == [
        ("coins.pdf", 2, "A5")
    ]


def test_a_lost_card_is_reprinted_to_match_the_copy(edit, build, run, tmp_path):
    flags = "--paper letter --lang bg --ink low --set rules.mark=X --no-box --duplex manual"
    build(edit(), *flags.split())
    result = build(edit(), "--only", "cards:2")
    (printout,) = result["printouts"]
    assert (printout["paper"], printout["lang"], printout["duplex"]) == ("Letter", "bg", "manual")
    assert (result["number"], result["options_of"]["number"]) == (None, 1)
    assert "Орк X" in reading.page_texts(tmp_path / "output/game/reprint/cards.pdf")[0]
    out = run("build", edit(), "--only", "cards:2", "--paper", "a5").out
    assert "With the options of build 1 (version 1.0; Letter; bg; 4 players; low ink" in out
    assert reading.page_sizes(tmp_path / "output/game/reprint/cards.pdf")[0][0] < 211


def test_a_paper_of_ones_own_size_is_kept(edit, build):
    build(edit(), *QUICK, "--paper", "8x10in")
    assert build(edit(orc="Ogre"), "--changed")["printouts"][0]["paper"] == "203.2 × 254 mm"


def test_one_cell_of_a_later_language_is_one_card(edit, build):
    build(edit(), "--no-box")
    for flags in (["--lang", "bg"], []):
        result = build(edit(orc_bg="Трол"), "--changed", *flags)
        assert (list(printed(result).values()), thrown(result)) == ([1], [("cards-bg.pdf", "2", "Орк")])


def test_backs_that_were_left_out_are_offered_and_otherwise_ignored(edit, build):
    build(edit(), *QUICK, "--duplex", "none")
    assert printed(build(edit(back="teal"), "--changed")) == {}
    (printout,) = build(edit(), "--changed", "--duplex", "long")["printouts"]
    assert (printout["path"], printout["pieces"], printout["duplex"]) == ("cards.pdf", 3, "long")


def test_exported_cut_files_fit_the_pdfs_beside_them(edit, build, tmp_path):
    flags = ("--paper", "letter", "--players", "2", "--marks", "silhouette", *QUICK)
    build(edit(), *flags)
    before = contents(tmp_path / "output/game/cut")
    build(edit(), "--format", "dxf")
    assert contents(tmp_path / "output/game/cut") == before


@pytest.mark.parametrize("only", [(), ("--only", "cards")])
def test_a_preset_exports_what_fits_and_names_the_rest(edit, build, tmp_path, only):
    result = build(edit(), "--preset", "tgc-poker", *only)
    images = sorted(path.name for path in (tmp_path / "output/game/png").glob("*.png"))
    assert images == ["cards-1-front.png", "cards-2-front.png", "cards-3-front.png", "cards-back.png"]
    named = [each["message"] for each in result["findings"] if each["code"] == "preset-left-out"]
    assert len(named) == (not only) and all("coins is a circle" in message for message in named)


def test_the_history_stays_small_and_remembers_each_version(edit, tmp_path, monkeypatch):
    monkeypatch.setattr("printkit.building.history._MOST_BUILDS", 5)
    for number in range(8):
        design = edit(orc=f"Orc {number}", version="1.1" if number else "1.0")
        printkit.build(design, tmp_path, lang="en", box=False)
    records = json.loads((tmp_path / "game/.printkit-history.json").read_bytes())["records"]
    assert [record["number"] for record in records] == [1, 4, 5, 6, 7, 8]

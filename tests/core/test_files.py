import errno
import os
import sys
from pathlib import Path

import pytest

import printkit
from printkit.core.errors import InputError
from printkit.core.files import MissingFile, find_file, read_text, read_toml


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Всеки играч тегли по една карта от тестето и я слага пред себе си", name)
        for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1251")
    ]
    + [("نحوه گرفتن کارت از دسته و گذاشتن آن در برابر خود", "cp1256"), ("Règles – l’été", "cp1252")],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_text_as_notepad_saves_it(tmp_path, text, encoding, line_end):
    path = tmp_path / "a"
    path.write_bytes(f'# Game\nname = """\n{text}\n"""\n'.replace("\n", line_end).encode(encoding))
    assert read_toml(path, "a") == {"name": text + "\n"}


def test_a_booklet_s_name_settles_its_code_page(tmp_path):
    (tmp_path / "tr.md").write_bytes("# Kılıç".encode("cp1254"))
    assert read_text(tmp_path / "tr.md", "tr.md") == "# Kılıç"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("name = “Elves”", "straight quotes"),
        ('file = "art\\coin.svg"', "backslash"),
        ('file = "C:\\Users"', "backslash"),
        ("size = 45mm", "with a unit is text"),
        ("size = [63mm, 88mm]", "with a unit is text"),
        ("shape = hex", "text needs quotes"),
        ("fill = #BE4628", "Quote the colour"),
        ("bold = True", "lower case"),
        ("size = 2,5", "decimal point"),
        ("size =", "no value"),
        ("text = {{ title }}", "a template is text"),
        ('name = "Elves', "quote is not closed"),
        ("```", "code block"),
        ("name: 1", "key = value"),
        ("a = 2", "already set"),
        ("[game]", "already defined"),
        ("[rules", "name is not closed"),
        ("x = [1 2]", "comma or ]"),
        pytest.param(
            "x = { a = 1",
            "own line",
            marks=pytest.mark.skipif(sys.version_info >= (3, 15), reason="TOML 1.1 lets a table go on"),
        ),
        ("име = 1", "needs quotes"),
        ("x\xa0= 1", "invisible"),
        ('x = "a "b" c"', "inside quotes"),
    ],
)
def test_toml_slips_get_their_line_and_a_remedy(tmp_path, line, words):
    (tmp_path / "a").write_text(f"[game]\na = 1\n{line}\nz = 1\n", "utf-8")
    with pytest.raises(InputError) as caught:
        read_toml(tmp_path / "a", "design.toml")
    assert caught.value.where == "design.toml, line 3"
    assert words in caught.value.message


def test_compact_path_data_is_not_taken_for_a_long_key(tmp_path):
    (tmp_path / "a").write_text('d = "M0,1' + ".5" * 200 + '"')
    assert len(read_toml(tmp_path / "a", "a")["d"]) == 404


def test_names_inside_the_folder(write_design):
    folder = write_design("", {"art/a b.svg": ""})
    for name in ("art/a b.svg", "art\\a b.svg", "./art/../art/a b.svg"):
        assert find_file(folder, name) == folder.resolve() / "art" / "a b.svg"
    for name in ("", "art", ".", "a\0b", "x" * 999):
        with pytest.raises(ValueError, match=r"file|name"):
            find_file(folder, name)


@pytest.mark.parametrize(
    ("asked", "meant"),
    [
        ("art/fox.png", "Art/Fox.PNG"),
        ("fox.png", "Art/Fox.PNG"),
        ("Art/fox.jpg", "Fox.PNG"),
        ("Art/FOXX.png", "Fox.PNG"),
    ],
)
def test_a_missing_file_s_likely_name_is_given(write_design, asked, meant):
    folder = write_design("", {"Art/Fox.PNG": "", "Art/hen.png": ""})
    if (folder / asked).exists():
        pytest.skip("this file system overlooks case")
    with pytest.raises(MissingFile, match=f'Did you mean "{meant}"'):
        find_file(folder, asked)


@pytest.fixture
def outside(tmp_path):
    """A folder beside the design's, whose name starts the same."""
    (folder := tmp_path / "game-private").mkdir()
    (folder / "t.csv").write_text("a\nprivate")
    (folder / "en.toml").write_text('name = "private"')
    return folder


def link(path, target):
    try:
        path.symlink_to(target, target.is_dir())
    except OSError:
        pytest.skip("this account may not make links")


def test_paths_cannot_leave_the_folder(refusal, outside):
    for name in (
        "../game-private/t.csv",
        "..\\game-private\\t.csv",
        outside / "t.csv",
        "C:t.csv",
        "file:t.csv",
    ):
        assert "outside the design's folder" in refusal(f"table = '{name}'")


@pytest.mark.parametrize(
    ("name", "target", "keys"),
    [("t.csv", "t.csv", 'table = "t.csv"'), ("data", "", 'table = "data/t.csv"'), ("languages", "", "")],
)
def test_links_cannot_leave_the_folder(write_design, refusal, outside, name, target, keys):
    link(write_design("") / name, outside / target)
    assert "outside the design's folder" in refusal(keys)


def test_the_design_file_itself_cannot_be_a_link_to_outside(tmp_path, outside):
    (folder := tmp_path / "game").mkdir()
    link(folder / "design.toml", outside / "en.toml")
    for given in (folder, folder / "design.toml"):
        with pytest.raises(InputError, match="outside the design's folder"):
            printkit.load(given)


def test_links_inside_the_folder_work_and_loops_do_not_hang(write_design, load, refusal):
    folder = write_design("", {"real.csv": "a\n1"})
    link(folder / "t.csv", folder / "real.csv")
    link(folder / "loop.csv", folder / "loop.csv")
    assert load('table = "t.csv"').components["cards"].pieces == 1
    assert "loop.csv" in refusal('table = "loop.csv"')


@pytest.mark.parametrize(("may_read", "remedy"), [(True, "Close it"), (False, "permissions")])
def test_a_table_that_excel_has_locked_is_not_blamed_on_permissions(refusal, monkeypatch, may_read, remedy):
    real_open = Path.open

    def open_as_windows(path, mode="r", *args, **options):
        if path.name == "t.csv" and mode == "rb":
            raise PermissionError(errno.EACCES, "Permission denied")
        return real_open(path, mode, *args, **options)

    monkeypatch.setattr(Path, "open", open_as_windows)
    monkeypatch.setattr(os, "access", lambda path, mode: may_read)
    message = refusal('table = "t.csv"', files={"t.csv": "a\n1"})
    assert message.startswith("t.csv: cannot be read") and remedy in message

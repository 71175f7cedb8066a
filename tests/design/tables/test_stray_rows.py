"""No row is dropped or added unannounced."""

import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font

import printkit
from printkit.core.errors import InputError
from tests.design.tables.workbooks import ods, ods_cell, ods_row, raw_ods, unzipped, xlsx, zipped
from tests.reading import page_texts

FRONT = 'front = [{ type = "text", text = "{{ title }}" }]\n'
DECK = "title,count\nImp,2\nOrc,5\n"
RICH = "title,kind,cost,count\nImp,foe,1,2\nOrc,foe,4,5\n"


@pytest.fixture
def read(load):
    """The titles that print, and the code and row of each warning."""

    def read(table, keys="", head=""):
        design = load(f'table = "t"\n{FRONT}{keys}', head, {"t": table})
        titles = " ".join(str(item.fields["title"]) for item in design.components["cards"].items)
        findings = design.findings.get("en", ())
        return titles, [f"{found.code} {found.where.rpartition(' ')[2]}" for found in findings]

    return read


LEFT_OUT = {
    "total": (DECK + "Total,7\n", [4]),
    "longer label": (DECK + "Cards in total:,7\n", [4]),
    "Bulgarian": (DECK + "Общо карти,7\n", [4]),
    "Persian": (DECK + "جمع كل,۷\n", [4]),
    "German": (DECK + "Summe,7\n", [4]),
    "German checkboxes": ("title,rare\nImp,WAHR\nOrc,FALSCH\n,FALSCH\n", [4]),
    "average": (RICH + "Average,,2.5,\n", [4]),
    "average below a total": (DECK + "Total,7\nMean,3.5\n", [5, 4]),
    "notes below": (DECK + "TOTAL,7\n,\nSecond draft,\nAsk Sam,\n", [4, 6, 7]),
    "total on top": ("title,count\nTotal,7\nImp,2\nOrc,5\n", [2]),
    "subtotals": ("title,count\nImp,2\nSubtotal,2\nOrc,5\nSubtotal,5\nGrand total,7\n", [3, 5, 6]),
    "beside an average": (RICH + "Total,,2.5,7\n", [4]),
    "label in another column": (RICH + ",Total,,7\n", [4]),
    "empty counts": ("title,count\nImp,\nOrc,5\nTotal,6\n", [4]),
    "note": (DECK + "\nNote: print twice\n", [5]),
    "checkboxes": ("title,rare\nImp,TRUE\nOrc,FALSE\n,FALSE\n,FALSE\n", [4, 5]),
    "checkbox amid": ("title,rare\nImp,TRUE\n,FALSE\nOrc,FALSE\n", [3]),
    "formulas": ("title,worth,rare\nImp,2,no\nOrc,0,yes\n,0,no\n", [4]),
    "total below filler": ("title,count,rare\nImp,2,TRUE\nOrc,5,TRUE\n,,FALSE\nTotal,7,\n", [4, 5]),
    "filler below a total": ("title,set,n,rare\nImp,,2,TRUE\nOrc,b,5,TRUE\n,Total,7,\n,,,FALSE\n", [5, 4]),
    "header": ("title,kind\nImp,a\n\nTitle, KIND\nOrc,b\n", [4]),
    "header, turned": ("title,kind\nImp,a\nkind,title\nOrc,b\n", [3]),
    "XLSX": (xlsx(A=[["title", "count"], ["Imp", 2], ["Orc", 5], ["Sum", 7], [None, None, "hm"]]), [5, 4]),
    "ODS": (ods(A=[["title", "count"], ["Imp", 2], ["title", "count"], ["Orc", 5], ["Total", 7]]), [3, 5]),
}


@pytest.mark.parametrize("name", LEFT_OUT)
def test_a_row_that_is_left_out_is_named(read, name):
    table, rows = LEFT_OUT[name]
    assert read(table) == ("Imp Orc", [f"row-left-out {row}" for row in rows])


@pytest.mark.parametrize("kept", ["[4]", "true"])
def test_a_key_keeps_it(read, kept):
    table = "title,count\nAdd,1\nNegate,1\nSum,2\n"
    assert read(table) == ("Add Negate", ["row-left-out 4"])
    assert read(table, f"keep_rows = {kept}") == ("Add Negate Sum", [])
    assert read("title,rare\nA,TRUE\nB,TRUE\n,FALSE\n", f"keep_rows = {kept}") == ("A B ", [])
    assert read("title,kind\nA,a\nB,b\ntitle,kind\n", f"keep_rows = {kept}") == ("A B title", [])
    assert read(DECK + ",7\n", f"keep_rows = {kept}") == ("Imp Orc ", [])


@pytest.mark.parametrize(
    ("table", "titles"),
    [
        (DECK + "Total,9\n", "Imp Orc Total"),
        (DECK + "Total War,7\nElf,1\n", "Imp Orc Total War Elf"),
        (DECK + "Deck size:,7\n", "Imp Orc Deck size:"),
        (RICH + "All,,,7\n", "Imp Orc All"),
        (RICH + "SPELLS,,,\nZap,spell,1,1\n", "Imp Orc SPELLS Zap"),
    ],
)
def test_a_doubtful_row_prints_with_a_warning(read, table, titles):
    assert read(table) == (titles, ["doubtful-row 4"])
    assert read(table, "keep_rows = [4]") == (titles, [])


@pytest.mark.parametrize(
    "table",
    [
        DECK + "Elf,7\n",
        DECK + "Total Eclipse,1\n",
        DECK + "Elf,\n",
        DECK + "Mean,3\n",
        "title,count\nImp,1\nOrc,1\nElf,2\nBat,4\n",
        "title,worth\nImp,1\nOrc,2\nElf,3\nBat,6\n",
        "title,rare\nImp,TRUE\n,TRUE\n,FALSE\n",
        "title,worth\nImp,1\n,0\nOrc,2\n",
        'title,text\nImp,"Draw, then\nstop, or pass\nand pay 1,000"\nOrc,"a\nb"\n',
        'title,text,cost\n"Big\nImp",Hide,1\n',
        "title, text, more\nBig Imp, run away, now\n",
        "Deck,,\ntitle,kind,text\nImp,a,b\nOrc,c,d\n",
    ],
)
def test_ordinary_rows_raise_no_alarm(read, table):
    assert read(table)[1] == []


@pytest.mark.parametrize(
    ("table", "titles", "warning"),
    [
        ('title,text\nImp,"Hide\nOrc,Hit\nElf,Jump 2"\nBat,Fly\n', "Imp Bat", "swallowed-rows 2"),
        ('title;a;b\nImp;1;2\nOrc;"x;2\nElf;y";3\n', "Imp Orc", "swallowed-rows 3"),
        ("title,text,\nImp,Hide,\nOrc,Hit hard, then run\n", "Imp Orc", "lost-text 3"),
        ("title,text,lore\nImp,Hide,Shy\nOrc,Hit hard, then run\n", "Imp Orc", "split-text 3"),
    ],
)
def test_quotes_that_are_astray_or_missing(read, table, titles, warning):
    assert read(table) == (titles, [warning])


def test_notes_beside_a_narrow_table_are_not_its_header(read):
    assert read(xlsx(A=[["Title"], ["Imp", "old", "art"], ["Orc", "new", "ok"], ["Elf", "a", "b"]])) == (
        "Imp Orc Elf",
        [],
    )
    assert read("Title,,\nImp,old,art\nOrc,new,ok\nElf,a,b\n")[0] == "Imp Orc Elf"


def test_a_merged_cell_belongs_to_all_its_rows(load, printed):
    def merge(book):
        for area in ("A2:A3", "B2:B4", "D3:D4"):
            book["A"].merge_cells(area)

    rows = [
        ["id", "kind", "title", "count"],
        ["a", "foe", "Imp", 1],
        [None, None, "Orc", 3],
        ["c", None, "Elf"],
    ]
    cards = load('table = "t"', files={"t": xlsx(merge, A=rows)}).components["cards"]
    assert [(item.id, item.fields["kind"], item.copies) for item in cards.items] == [
        ("a", "foe", 1),
        ("2", "foe", 3),
        ("c", "foe", 3),
    ]
    spanned = ods_row(ods_cell("a") + ods_cell("foe", 'table:number-rows-spanned="2"'))
    book = raw_ods(spanned, ods_row(ods_cell("b") + "<table:covered-table-cell/>"), ods_row(ods_cell("c")))
    content = unzipped(book)["content.xml"].decode().replace(ods_cell("v"), ods_cell("v") + ods_cell("w"))
    assert [row["w"] for row in printed(zipped({"content.xml": content}))] == ["foe", "foe", ""]


def test_hidden_rows_print_with_a_warning(read):
    book = xlsx(
        lambda book: setattr(book["A"].row_dimensions[3], "hidden", True), A=[["title"], ["A"], ["B"]]
    )
    assert read(book) == ("A B", ["hidden-row 3"])
    assert read(book, "keep_rows = [3]") == ("A B", [])
    assert read(book, 'where = "row != 3"') == ("A", [])
    filtered = ods_row(ods_cell("B")).replace(
        "<table:table-row ", '<table:table-row table:visibility="filter" '
    )
    assert read(raw_ods(ods_row(ods_cell("A")), filtered), 'fields.title = "{{ v }}"')[1] == ["hidden-row 3"]


def test_a_row_that_is_struck_through_prints_with_a_warning(read):
    def strike(book):
        book["A"]["A3"].font, book["A"]["A2"].font = Font(strike=True), Font(strike=False, bold=True)

    assert read(xlsx(strike, A=[["title"], ["A"], ["B"]])) == ("A B", ["hidden-row 3"])


def test_a_sum_of_the_counts_is_doubted_whatever_its_label(read):
    assert read(DECK + "Elf,1\nDeck size,8\n")[1] == ["doubtful-row 5"]


def test_a_row_that_no_component_takes_for_an_empty_cell_is_named(read):
    table, base = "title,set\nImp,base\nOrc,promo\nElf,\n", "where = \"set == 'base'\"\n"
    other = base + '[components.more]\nextends = "cards"\nwhere = "set %s"'
    assert read(table, base) == read(table, other % "== 'promo'") == ("Imp", ["row-not-chosen 4"])
    assert read(table, other % "!= 'base'") == ("Imp", [])
    assert read("title,set\nImp,base\nOrc,\nElf,\n", base) == ("Imp", [])


def test_names_count_as_read_in_groups_and_styles(load):
    head = """
    styles.spell = { when = "kind == 'spell'" }
    groups.face.layers = [{ type = "text", text = "{{ title }} {{ amount }}", style = "spell" }]
    """
    table = "Card,,Cost,Other\ntitle,kind,amount,x\nImp,spell,2,1\nOrc,spell,3,1\nElf,Spell,1,1\n"
    design = load('table = "t"\nfront = [{ type = "group", use = "face" }]', head, {"t": table})
    assert [(found.code, found.where) for found in design.findings["en"]] == [("mixed-spelling", "t, row 5")]


@pytest.mark.parametrize(
    ("row", "code"),
    [
        ("Elf,guest,2O", "text-as-number"),
        ("Elf,guest,l", "text-as-number"),
        ("Elf,gest,1", "mixed-spelling"),
        ("Elf,geust,1", "mixed-spelling"),
        ("Вoдач,guest,1", "mixed-spelling"),
        ("Wоlf,guest,1", "mixed-spelling"),
        ("Elf,quest,X", ""),
        ("Elf,gust,*", ""),
        ("Вълк%nВие 2x HP-та,guest,I", ""),
    ],
)
def test_slips_of_the_finger(read, row, code):
    table = "title,kind,cost\n" + "Imp,guest,1\n" * 3 + row
    keys = "fields.calm = \"{{ kind == 'guest' or kind == 'gust' }}\""
    assert read(table, keys)[1] == [f"{code} 5"] * bool(code)


def test_warnings_stay_for_another_number_of_players(load):
    design = load('table = "t"', "game.players = [2, 4]", {"t": DECK + "Total,7\n"})
    assert [found.code for found in design.for_players(2).findings["en"]] == ["row-left-out"]


def test_a_hebrew_table_in_its_code_page_prints(load):
    keys, table = (
        'table = "t"\n' + FRONT,
        "title\nזאב\nשועל גדול\nכל שחקן לוקח קלף אחד מן הערימה\n".encode("cp1255"),
    )
    design = load(keys, 'game.languages = ["he"]', {"t": table})
    built = printkit.build(design, design.folder / "out", box=False)
    assert {"זאב", "שועל", "גדול"} <= set(page_texts(built.folder / "cards.pdf")[0].split())


def test_a_picture_in_a_cell_is_not_blamed_on_a_formula(refusal):
    parts = unzipped(xlsx(A=[["title", "art"], ["Imp", "#VALUE!"]]))
    sheet = "xl/worksheets/sheet1.xml"
    placed = zipped(parts | {sheet: parts[sheet].replace(b't="e"', b't="e" vm="1"')})
    for book in (placed, xlsx(A=[["title", "art"], ["Imp", '=IMAGE("imp.png")']])):
        assert "row 2: the cell in column B holds a picture" in refusal(book)
        assert "formula" not in refusal(book)


def test_a_code_page_that_could_be_wrong_is_named(read, load):
    table = "title\nKılıç\n".encode("cp1254")
    (finding,) = load('table = "t"', files={"t": table}).findings["en"]
    assert finding.code == "code-page" and "components.cards.encoding" in finding.message
    assert "read as windows-125" in finding.message
    assert read(table, 'encoding = "windows-1254"') == ("Kılıç", [])
    assert read("title\nDon’t – stop\n".encode("cp1252")) == ("Don’t – stop", [])
    long = ("title\n" + "Стар вълк\n" * 9).encode("cp1251")
    assert read(long, head='game.languages = ["en", "bg"]')[1] == []


def test_a_table_s_key_with_no_effect_is_named(read, load):
    assert (
        read(DECK, 'sheet = "A"')[1]
        == read(xlsx(A=[["title"], ["A"]]), 'delimiter = ";"')[1]
        == ["no-effect t"]
    )
    assert load("header_row = 2").findings["en"][0].where.endswith("cards.header_row")


PONDS = (
    "title,kind,cost,text,image\nOtter,beast,2,Take a fish.,otter\nHeron,bird,3,Take two.,heron\n"
    "Pike,fish,4,Empty a pool.,pike\n"
)
UNLIKE = {
    "key": (PONDS + ",,,,\n,,,,\nKinds:,symbol:,colour:,,\n,,,,\nbeast,paw,,,\nbird,wing,,,\n", [7, 9, 10]),
    "key with no heading": (PONDS + "\nbeast,paw,,,\n", [6]),
    "figures": (PONDS + "\nbeasts,1,,,\nbirds,1,,,\n", [6, 7]),
    "second header": (PONDS + "\nToken,Colour,Shape,,\n", [6]),
    "units": ("title,cost,weight\n(text),(gold),(kg)\nImp,1,2\nOrc,3,2.5\n", [2]),
    "bare units": ("title,cost,weight\n,gold,kg\nImp,1,2\nOrc,3,2.5\n", [2]),
    "signs for units": ("title,text,cost,share\n,,$,%\nImp,Hide,1,2\nOrc,Hit,3,2\n", [2]),
    "units over words": ("title,text\n[short],[long]\nImp,Hide\nOrc,Hit\n", [2]),
    "header in another language": ("title,cost,power\nИме,Цена,Сила\nImp,1,2\nOrc,3,2\n", [2]),
    "comments": ("title,cost\nFox,1\n#Hen,2\n// Cat,3\n", [3, 4]),
    "comment on an id": ("id,title\n1,Fox\n#2,Hen\n3,Cat\n", [3]),
}


@pytest.mark.parametrize("name", UNLIKE)
def test_a_row_that_is_unlike_the_others_is_named(read, name):
    table, rows = UNLIKE[name]
    assert read(table)[1] == [f"doubtful-row {row}" for row in rows]
    assert read(table, f"keep_rows = {rows}")[1] == []


@pytest.mark.parametrize(
    "table",
    [
        PONDS + "\nRain,event,,Fill a pool.,rain\nFrost,event,,Skip a turn.,\n",
        PONDS + "\nReed,land,0,,\n",
        PONDS + "Reed,land,,,\n",
        PONDS.replace("\n", "\n\n"),
        "title,cost,power\nMimic,X,*\nImp,1,2\nOrc,3,2\n\nBolt,1-2,2d6\n",
        "title,kind,cost,power\nReed,land,,\nImp,foe,1,2\nOrc,foe,3,2\n",
        "title,text\n#1,Hide\n#2,Hit\nJoker,Laugh\n",
        'title,text\n+2 Sword,Hit\n¡Olé!,Dodge\n"""Lucky"" Jim",Roll\n...Oops,Fall\nImp,(none)\n',
        "title,text\nA,High\n2,Low\n3,Low\nK,High\n\nJoker,Any\n",
        "colour,title\n#BE4628,Imp\nred,Orc\nblue,Elf\n",
    ],
)
def test_pieces_may_differ(read, table):
    assert read(table)[1] == []


def test_a_row_of_units_with_no_count_is_not_blamed_on_its_count(read):
    with pytest.raises(InputError, match=r"row 2, .*unlike the others"):
        read("title,cost,count\n(text),(gold),-\nImp,1,2\nOrc,3,2\n")


@pytest.mark.parametrize(
    ("header", "numbers", "is_named"),
    [
        ("#", [3, 2, 4], True),
        ("No.", [2, 2, 1], True),
        ("Supply", [2, 2, 4], True),
        ("#", [1, 2, 3], False),
        ("#", [2, 3, 1], False),
        ("#", [101, 102, 110], False),
        ("#", [1, 2, 3, 1, 2, 3], False),
        ("$", [3, 2, 4], False),
        ("Cost", [3, 2, 4], False),
    ],
)
def test_a_column_of_copies_under_another_header(load, header, numbers, is_named):
    table = f"{header},title\n" + "".join(f"{number},Imp\n" for number in numbers)
    findings = load(f'table = "t"\n{FRONT}', files={"t": table}).findings.get("en", ())
    said = [found.message.partition(",")[0] for found in findings]
    assert said == [f'"{header}" looks like a number of copies'] * is_named


def test_struck_text_is_named_in_any_column_with_a_header(read):
    def strike(book):
        sheet = book["A"]
        sheet["B3"].font = sheet["C2"].font = Font(strike=True)
        sheet["B4"] = CellRichText("Big ", TextBlock(InlineFont(strike=True), "old"), " Cat")

    book = xlsx(strike, A=[["id", "title"], [1, "Fox", "done"], [2, "Hen"], [3, "Cat"]])
    assert read(book)[1] == ["hidden-row 3", "hidden-row 4"]


def test_struck_text_in_an_ods_file(read):
    def style(name, line="", parent=""):
        properties = f'<style:text-properties style:text-line-through-style="{line}"/>' if line else ""
        return (
            f'<style:style style:name="{name}" style:parent-style-name="{parent}">{properties}</style:style>'
        )

    book = raw_ods(
        ods_row(ods_cell("A", 'table:style-name="plain"')),
        ods_row(ods_cell("B", 'table:style-name="struck"')),
        ods_row(ods_cell('C <text:span text:style-name="struck">old</text:span>')),
        ods_row(ods_cell("D", 'table:style-name="heir"')),
    )
    own = style("plain", "none", "Cut") + style("struck", "solid") + style("heir", parent="Cut")
    content = unzipped(book)["content.xml"].decode().replace("<office:body>", own + "<office:body>")
    book = zipped({"content.xml": content, "styles.xml": f"<styles>{style('Cut', 'solid')}</styles>"})
    assert read(book, 'fields.title = "{{ v }}"')[1] == ["hidden-row 3", "hidden-row 4", "hidden-row 5"]


@pytest.mark.parametrize(
    ("row", "code"),
    [
        ("Elf,guest.,1", "mixed-spelling"),
        ("Elf,ｇｕｅｓｔ,1", "mixed-spelling"),
        ("Elf,guest,02-Jan", "text-as-number"),
        ("Elf,guest,2024-01-02", "text-as-number"),
        ("???? ????,guest,1", "code-page"),
        ("???,guest,1-2", ""),
        ("What????,guest,?", ""),
    ],
)
def test_cells_that_were_changed_in_typing_or_saving(read, row, code):
    table = "title,kind,cost\n" + "Imp,guest,1\n" * 3 + row
    assert read(table, "fields.calm = \"{{ kind == 'guest' }}\"")[1] == [f"{code} 5"] * bool(code)

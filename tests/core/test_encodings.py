"""Which page chardet takes a word or two for changes with its release, so no test here depends on that."""

import pytest

from printkit.core.files import Undecodable, decode

ENGLISH = "Wolf,Draw a card and then discard one\n"
PASSAGES = {
    "bg": ("cp1251", "Всеки играч тегли по една карта от тестето и я слага пред себе си с лицето нагоре"),
    "fa": ("cp1256", "هر بازیکن در نوبت خود یک کارت از دسته برمی‌دارد و آن را رو به بالا روی میز می‌گذارد"),
    "el": ("cp1253", "Κάθε παίκτης τραβάει μία κάρτα από την τράπουλα και την αφήνει ανοιχτή στο τραπέζι"),
    "he": ("cp1255", "כל שחקן לוקח בתורו קלף אחד מן הערימה ומניח אותו על השולחן כשפניו כלפי מעלה"),
    "tr": (
        "cp1254",
        "Sırası gelen şövalye kılıcını çeker, üç kartı açık bırakır ve düşmanını dışarı çıkarır",
    ),
}


def saved(text, encoding):
    """Windows-1256 has only the Arabic yeh."""
    return text.replace("ی", "ي").encode(encoding)


@pytest.mark.parametrize("lang", PASSAGES)
def test_a_passage_below_pages_of_english_is_read_in_its_language_s_page(lang):
    encoding, passage = PASSAGES[lang]
    text = ENGLISH * 3000 + f"{passage},Pass\n"
    assert decode(saved(text, encoding), languages=["en", lang]).text == text


@pytest.mark.parametrize("lang", ["bg", "fa"])
def test_a_translation_beside_english_is_not_outvoted(lang):
    encoding, passage = PASSAGES[lang]
    text = "".join(f"{word},{ENGLISH}" for word in passage.split())
    assert decode(saved(text, encoding)).text == text
    assert decode(saved(text, encoding), languages=["en", lang]) == (text, "")


@pytest.mark.parametrize(
    ("lang", "word", "encoding"),
    [
        ("en", "Елф", "cp1251"),
        ("bg", "СЛОН", "cp1251"),
        ("fa", "گرگ", "cp1256"),
        ("de", "Größe", "cp1252"),
        ("cs", "Kůň", "cp1250"),
    ],
)
def test_a_page_that_is_taken_from_one_word_is_named_with_what_it_gives(lang, word, encoding):
    text, guess = decode(word.encode(encoding), languages=[lang])
    assert f'which gives "{text}"' in guess
    assert decode(word.encode(encoding), encoding) == (word, "")


@pytest.mark.parametrize(
    ("lang", "text", "encoding"),
    [("en", "Château £5 2×3", "cp1252"), ("bg", "Café", "cp1252"), ("cs", "Řeka", "cp1250")],
)
def test_lone_accents_are_latin(lang, text, encoding):
    assert decode(text.encode(encoding), languages=[lang]).text == text


def test_utf_8_with_a_stray_byte_is_never_misread_in_silence():
    data = PASSAGES["bg"][1].encode() + b"\ncaf\xe9\n"
    try:
        said = decode(data, languages=["bg"]).guess
    except Undecodable as error:
        said = str(error)
    assert said.startswith(("the file was read as", "line 2 is not UTF-8"))

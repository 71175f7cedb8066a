from html.parser import HTMLParser

import pytest

from tests.games.analysis.decks import CARDS, MARKET


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.texts.append(data)

    def bars(self):
        return [attrs for tag, attrs in self.tags if tag == "rect"]


@pytest.mark.parametrize("command", ["stats hexged", "odds heckmeck", "simulate heckmeck --games 20 --trace"])
def test_a_report_is_self_contained_and_repeatable(run, tmp_path, command):
    for name in ("a.html", "new folder/b.html"):
        assert run(*command.split(), "--report", name).code == 0
    assert (tmp_path / "a.html").read_bytes() == (tmp_path / "new folder/b.html").read_bytes()
    page = Page(tmp_path / "a.html")
    assert len(page.bars()) > 10
    assert not any(tag == "script" or {"src", "href"} & attrs.keys() for tag, attrs in page.tags)


def test_bars_are_to_scale_and_text_stays_text(run, tmp_path, write_design):
    run("stats", write_design(MARKET, {"cards.csv": CARDS}), "--report", "a.html")
    page = Page(tmp_path / "a.html")
    assert {"<b>{{ 7*7 }} & [red]", "Market <i>: statistics"} <= set(page.texts)
    assert not {"b", "i"} & {tag for tag, _ in page.tags}
    widths = [float(bar["width"].rstrip("%")) for bar in page.bars()[:4]]
    assert widths == pytest.approx([500 / 7, 400 / 7, 400 / 7, 100], abs=0.01)


def test_only_a_metric_that_varies_gets_a_chart(run, tmp_path):
    run("simulate", "hexged", "--variant", "blitz", "--players", 2, "--games", 20, "--report", "out.html")
    page = (tmp_path / "out.html").read_text(encoding="utf-8")
    assert "<h3>Turns in a game" in page and "<h3>Highest score" not in page

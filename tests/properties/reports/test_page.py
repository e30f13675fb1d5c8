import os
import re
import shutil
import subprocess
from html.parser import HTMLParser

import numpy as np
import pytest
from matplotlib.colors import to_rgb
from matplotlib.image import imread

from properties import InputError
from properties.core.text import visible
from properties.reports.figures import PALETTE, SHADES

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.texts.append(data.strip())

    def all(self, name):
        return [attributes for tag, attributes in self.tags if tag == name]


@pytest.fixture
def written(report, tmp_path):
    report.write_report(tmp_path / "page.html")
    return tmp_path / "page.html"


def test_the_page_needs_nothing_else_and_keeps_text_as_text(written, hostile):
    html = written.read_text(encoding="utf-8")
    page = Page(html)
    links = [v for _, given in page.tags for k, v in given.items() if k.endswith(("src", "href"))]
    assert all(link.startswith(("data:", "#")) for link in links)
    assert not re.search(r"url\((?!#)|@import", html) and not page.all("script")
    assert [image["alt"] for image in page.all("img")] == [
        *("read as ceil(ln(d)) <= d", "for integer d ≥ 3"),
        *("read as theta < sqrt(d)", "for integer d ≥ 3"),
    ]
    assert len(page.all("svg")) == 2
    assert "_$\\nope{$" in page.texts
    order = [page.texts.index(text) for text in ("1 refuted", "too-hard", "halving", "mass")]
    assert order == sorted(order)
    assert page.texts.index(visible(hostile), order[0]) < order[1]
    assert re.search(r"Seed 7\. pacspec \d.*numpy \d", html)


def test_a_notebook_gets_a_table(report):
    page = Page(report._repr_html_())
    assert len(page.all("tr")) == len(report.results)
    assert not page.all("img") and not page.all("html")


def test_a_report_never_replaces_data(report, tmp_path):
    with pytest.raises(InputError, match=r"must end in \.html"):
        report.write_report(tmp_path / "data.csv")


@pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not installed")
def test_a_browser_draws_the_verdicts_the_witness_and_the_figures(written, tmp_path, hostile):
    flags = [
        *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
        *("--disable-background-networking", "--disable-component-update"),
        *("--window-size=1000,2400", "--dump-dom"),
    ]
    flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    flags += [f"--user-data-dir={tmp_path / 'profile'}", f"--screenshot={tmp_path / 'page.png'}"]
    browser = subprocess.run(
        [CHROMIUM, *flags, written.as_uri()], capture_output=True, timeout=120, check=True
    )
    page = Page(browser.stdout.decode())
    assert visible(hostile) in page.texts
    assert not any("onerror" in attributes for _, attributes in page.tags)
    pixels = imread(tmp_path / "page.png")[..., :3]

    def top_of(color):
        rows = (np.abs(pixels - to_rgb(color)) < 0.01).all(axis=2).sum(axis=1) > 3
        assert rows.any(), color
        return rows.argmax()

    assert top_of("#c62828") < top_of(SHADES["positive"]) < top_of(PALETTE[0])

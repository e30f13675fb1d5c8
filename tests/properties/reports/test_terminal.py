import pytest

from properties import Report
from properties.reports.document import Command, Document, Entries, Span, Table, number
from properties.reports.terminal import to_text
from properties.reports.views import view


def shown(*blocks, **options):
    return to_text(Document("run", "it", 0, blocks), **options).splitlines()[2:]


def test_a_report_reads_at_80_columns_and_ends_in_its_count(report):
    lines = str(report).splitlines()
    assert lines[0].endswith("(seed 7)")
    at = lines.index("proved     halving")
    assert lines[at + 1 : at + 4] == [
        "  read as ceil(ln(d)) <= d",
        "  for integer d ≥ 3",
        "  over sphere",
    ]
    assert "1 refuted, 1 undecided, 1 refuted as recorded, 1 proved" in str(report)
    assert all(len(line) <= 80 for line in lines if line.startswith(" "))


def test_users_text_cannot_steer_the_terminal(report):
    text = str(report)
    assert "\x1b" not in text and "\u202e" not in text
    assert text.count("[/bold]") == 5
    assert r"\x1b[2J\u202e" in text


def test_a_name_cannot_forge_a_verdict():
    forged = Entries("s", "S", ("verdict", "id"), [("refuted", "a\nproved  b")])
    assert shown(forged) == ["refuted  a\\nproved  b"]


def test_a_command_stays_on_one_line():
    command = "pacspec replay " + "long/" * 30 + "w.json"
    entry = Entries("s", "S", "abcd", [("refuted", "id", "word " * 30, Command(command))])
    *wrapped, last = shown(entry)
    assert last == f"  {command}"
    assert len(wrapped) == 3


def test_a_crowded_table_breaks_no_number_and_no_name():
    name = "some/long/path/to/a/file.py:learner"
    rows = [(name, 10**12, Span(100_000, 200_000), 0.5)] * 2
    table = Table("t", "T", ("learner", "all labels", "the middle half of runs", "rate"), rows)
    assert len(shown(table, width=100)) == 5
    lines = shown(table, width=45)
    assert max(map(len, lines)) <= 45
    assert lines.count(name) == 1
    assert lines[-1].split() == ["1,000,000,000,000", "100,000–200,000", "0.5"]


def test_colour_comes_only_on_request(report):
    assert "\x1b[1;31mrefuted" in to_text(view(report, full=False), color=True)


def test_an_empty_report_says_so():
    assert str(Report("audit", "none.toml", 0, ())).endswith("nothing was evaluated")


@pytest.mark.parametrize(
    ("value", "text"),
    [(1234.5678, "1,235"), (0.012345, "0.0123"), (3e9, "3e+09"), (float("inf"), "∞"), (7, "7")],
)
def test_numbers(value, text):
    assert number(value) == text

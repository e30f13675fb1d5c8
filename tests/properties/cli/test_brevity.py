"""By default `check` and `verify` say little, except about what needs attention."""

from pathlib import Path

QUICK = "--problem coin.json --epsilon 0.1 --delta 0.1 --effort 0.01 --jobs 0"
TWO_PROPERTIES = """
from hypothesis import strategies as st
from properties import holds_for

@holds_for(st.booleans())
def is_a_flag(flag):
    return flag in (0, 1)

@holds_for(st.booleans())
def is_set(flag):
    "A flag is always set."
    return flag
"""


def headlines(ran):
    verdicts = ("supported", "refuted", "skipped")
    return [line.split()[:2] for line in ran.out.splitlines() if line.startswith(verdicts)]


def test_check_gives_a_line_for_each_suite_and_a_refutation_in_full(pacspec):
    Path("two.py").write_text(TWO_PROPERTIES)
    ran = pacspec("check facts two.py --effort 0.02 --jobs 0")
    assert headlines(ran) == [["supported", "facts"], ["refuted", "two.py"], ["refuted", "is-set"]]
    assert "2 properties: 1 refuted, 1 supported" in ran.out and "always set." in ran.out
    (replay,) = (line.strip() for line in ran.out.splitlines() if "pacspec replay" in line)
    assert pacspec(replay).status == 1
    assert ["supported", "is-a-flag"] in headlines(pacspec("check two.py --verbose"))
    assert "neighbour.py has no property" in pacspec("check neighbour.py").err


def test_verify_gives_a_line_for_each_promise_that_it_tested(pacspec):
    brief, verbose = (pacspec(f"verify mine.py:first {QUICK} {flag}") for flag in ("", "--verbose"))
    assert headlines(brief)[0] == ["supported", "excess-error-within-epsilon"]
    tested = [line for line in headlines(verbose) if line[0] != "skipped"]
    assert sorted(headlines(brief)) == sorted(tested) != sorted(headlines(verbose))
    assert not any(line.startswith(" ") for line in brief.out.splitlines())

import gc
import pkgutil

import pytest

from properties import Verdict
from properties.core.search import Search


def pytest_collection_finish():
    """The imported libraries live to the end, so the collector need not scan them again."""
    gc.freeze()


@pytest.fixture
def plant(monkeypatch):
    """plant("module:name", spoil) replaces that object with spoil(the real one) for one test."""

    def replace(target, spoil):
        owner, _, name = target.replace(":", ".").rpartition(".")
        owner = pkgutil.resolve_name(owner)
        monkeypatch.setattr(owner, name, spoil(getattr(owner, name)))

    return replace


@pytest.fixture
def assert_caught():
    """The property is refuted by a wrong value, not by a crash, and its witness replays."""

    def caught(member):
        # Most faults show with a fraction of the default effort, and all must with the whole.
        for search in (Search(effort=0.25), Search()):
            result = member.examine(search)
            if result.verdict is Verdict.REFUTED:
                break
        assert result.verdict is Verdict.REFUTED, result.evidence
        assert "it raised" not in result.evidence
        assert member.recheck(result.witness, search).verdict is Verdict.REFUTED

    return caught

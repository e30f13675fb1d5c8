import os
import stat

import pytest

from properties import InputError
from properties.core.files import require_writable, require_writable_directory, write_whole
from properties.core.witnesses import make_witness, read_witness, save_witnesses


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path, monkeypatch):
    path = tmp_path / "page.html"
    write_whole(path, "θ")

    def disk_full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(InputError, match=r"page\.html: No space left"):
        write_whole(path, "new")
    assert path.read_bytes() == "θ".encode()
    assert list(tmp_path.iterdir()) == [path]


def test_a_link_and_its_permissions_survive_a_write(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch(0o600)
    link.symlink_to(real)
    write_whole(link, b"new")
    assert link.is_symlink()
    assert (real.read_bytes(), stat.S_IMODE(real.stat().st_mode)) == (b"new", 0o600)


@pytest.mark.parametrize("name", ["missing/page.html", "file/page.html", "folder", "x" * 300])
def test_an_unwritable_path_is_refused(tmp_path, name):
    (tmp_path / "file").touch()
    (tmp_path / "folder").mkdir()
    with pytest.raises(InputError, match="cannot write"):
        require_writable(tmp_path / name)


def test_asking_creates_nothing(tmp_path):
    require_writable(tmp_path / "page.html")
    require_writable_directory(tmp_path / "new" / "deeper")
    assert not any(tmp_path.iterdir())
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="cannot write"):
        require_writable_directory(tmp_path / "file" / "deeper")


def test_a_witness_replaces_only_a_witness_of_its_own_id(tmp_path):
    (tmp_path / "a-b.json").write_text('{"positive": [1], "hypotheses": [[1]]}')
    ids = ["a/b", "a-b", "引理", "定理", "a/b", "定理"]
    paths = [save_witnesses([make_witness("claim", id)], tmp_path)[0] for id in ids]
    assert [read_witness(path)["id"] for path in paths] == ids
    assert len(set(paths)) == 4
    assert "positive" in (tmp_path / "a-b.json").read_text()

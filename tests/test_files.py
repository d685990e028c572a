import errno
import os
import subprocess
import sys

import pytest

from geoopt_gui.files import replacing
from geoopt_gui.problems import Problem, ProblemError


@pytest.mark.parametrize(
    ("number", "code"), [(errno.ENOSPC, "disk-full"), (errno.EACCES, "not-writable")]
)
def test_a_failed_write_names_its_cause_and_leaves_only_the_old_file(tmp_path, number, code):
    path = tmp_path / "results.xlsx"
    path.write_bytes(b"old")
    with pytest.raises(ProblemError) as raised, replacing(path) as temporary:
        temporary.write_bytes(b"half")
        raise OSError(number, "")
    assert raised.value.problem.code == code
    assert [(each.name, each.read_bytes()) for each in tmp_path.iterdir()] == [(path.name, b"old")]


def test_what_a_killed_write_left_goes_with_the_next_write(tmp_path):
    script = (
        "import os, sys; from geoopt_gui.files import replacing\n"
        "with replacing(sys.argv[1]), replacing(sys.argv[2]), replacing(sys.argv[3]): os._exit(1)"
    )
    paths = [tmp_path / name for name in ("again.xlsx", "old.dxf", "in progress.docx")]
    subprocess.run([sys.executable, "-c", script, *paths], check=False)
    (users := tmp_path / ".~lock.notes.txt").touch()
    for path in (*tmp_path.glob("*.dxf"), users):
        os.utime(path, (0, 0))
    with replacing(paths[0]):
        pass
    assert sorted(path.suffix for path in tmp_path.iterdir()) == [".docx", ".txt", ".xlsx"]
    assert paths[0].exists()


def test_a_scanners_momentary_lock_costs_no_file(tmp_path, monkeypatch):
    replace, locked = os.replace, iter([True, True, False])

    def replace_when_free(source, target):
        if next(locked):
            raise PermissionError(errno.EACCES, "in use")
        replace(source, target)

    monkeypatch.setattr(os, "replace", replace_when_free)
    with replacing(tmp_path / "a.txt") as temporary:
        temporary.write_bytes(b"new")
    assert (tmp_path / "a.txt").read_bytes() == b"new"


@pytest.mark.skipif(sys.platform == "win32", reason="needs modes and pipes")
def test_a_private_file_stays_private_and_a_pipe_is_not_replaced(tmp_path):
    (tmp_path / "a").touch(0o600)
    with replacing(tmp_path / "a"):
        pass
    assert (tmp_path / "a").stat().st_mode & 0o777 == 0o600
    os.mkfifo(tmp_path / "b")
    with pytest.raises(ProblemError, match="device"), replacing(tmp_path / "b"):
        pass
    assert (tmp_path / "b").is_fifo()


def test_a_missing_folder_is_named(tmp_path):
    with (
        pytest.raises(ProblemError, match="folder does not exist"),
        replacing(tmp_path / "a" / "b"),
    ):
        pass


def test_a_problem_names_its_cell_as_excel_does():
    assert str(Problem("code", "Wrong.", sheet="数据", row=4, column=27)) == "数据!AB5: Wrong."


def test_a_protected_folder_that_says_not_found_is_not_called_missing(tmp_path):
    with pytest.raises(ProblemError, match="Controlled folder"), replacing(tmp_path / "a.txt"):
        raise FileNotFoundError(errno.ENOENT, "")

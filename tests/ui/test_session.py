import errno
import os

import pytest

from geoopt_gui.files import replacing
from geoopt_gui.ground.panel import Panel
from geoopt_gui.ground.site import Site
from geoopt_gui.progress import Progress, as_job
from geoopt_gui.project.file import load_project
from geoopt_gui.ui.preferences import recent_files


def writing(path):
    def write():
        with replacing(path) as temporary:
            temporary.write_bytes(b"exported")

    return as_job("", write)


@pytest.fixture
def edited(session, idle, cases_file):
    session.open_file(cases_file)
    idle()
    assert not session.modified
    session.update(level=0.8)
    return session


def test_saving_asks_where_only_the_first_time(edited, idle, user, tmp_path):
    path = tmp_path / "mine.geoopt"
    user.files.append(path)
    for level in (0.8, 0.7):
        edited.update(level=level)
        edited.save()
        idle()
        assert (load_project(path).level, edited.modified) == (level, False)
    assert recent_files()[0] == path


def test_an_edit_made_during_a_save_is_still_unsaved(edited, idle, user, tmp_path):
    user.files.append(tmp_path / "mine.geoopt")
    edited.save()
    edited.update(level=0.5)
    idle()
    assert edited.modified


def test_saving_does_not_wait_for_a_long_job(qtbot, edited, user, tmp_path):
    def endless():
        while True:
            yield Progress(0)

    edited.run(endless(), print)
    user.files.append(tmp_path / "mine.geoopt")
    edited.save()
    qtbot.waitUntil(lambda: not edited.modified, timeout=30_000)
    assert edited.busy


@pytest.mark.parametrize(
    ("answer", "replaced", "saved"), [(None, 0, 0), ("discard", 1, 0), ("save", 1, 1)]
)
def test_unsaved_work_is_asked_about_before_it_is_replaced(
    edited, idle, user, cases_file, tmp_path, answer, replaced, saved
):
    user.answers.append(answer)
    user.files.append(tmp_path / "mine.geoopt")
    edited.open_file(cases_file)
    idle()
    assert "cases" in user.questions[0]
    assert (edited.project.level != 0.8, (tmp_path / "mine.geoopt").exists()) == (replaced, saved)


def test_a_first_table_joins_an_unsaved_mine_plan(session, idle, cases_file):
    session.update(site=Site((Panel("A"),)))
    session.open_file(cases_file)
    idle()
    assert session.project.dataset and session.project.site.panels and session.modified


@pytest.mark.parametrize("name", ["broken.geoopt", "broken.xlsx", "absent.csv"])
def test_a_failed_open_leaves_the_project_untouched(edited, idle, tmp_path, name):
    project, problems = edited.project, []
    edited.reported.connect(problems.append)
    if name.startswith("broken"):
        (tmp_path / name).write_bytes(b"PK\x03\x04 cut short")
    edited.open_file(tmp_path / name)
    idle()
    assert edited.project is project
    assert len(problems) == 1 and problems[0].code != "unexpected"


def test_a_full_disk_gets_another_try(edited, idle, user, tmp_path, monkeypatch):
    def full_once(descriptor):
        monkeypatch.setattr(os, "fsync", fsync)
        raise OSError(errno.ENOSPC, "full")

    fsync = os.fsync
    monkeypatch.setattr(os, "fsync", full_once)
    user.files.append(tmp_path / "mine.geoopt")
    user.answers.append("again")
    edited.save()
    idle()
    assert "disk is full" in user.questions[0]
    assert not edited.modified


def test_a_failed_export_can_go_elsewhere(session, idle, user, tmp_path):
    user.files += [tmp_path / "gone" / "out.xlsx", tmp_path / "out.xlsx"]
    user.answers.append("elsewhere")
    session.export("", "", "out.xlsx", writing)
    idle()
    assert (tmp_path / "out.xlsx").read_bytes() == b"exported"


@pytest.mark.parametrize("answer", [None, "replace"])
def test_an_export_asks_before_replacing_the_imported_file(edited, idle, user, cases_file, answer):
    user.files.append(cases_file)
    user.answers.append(answer)
    edited.export("", "", "out.csv", writing)
    idle()
    assert "imported" in user.questions[0]
    assert (cases_file.read_bytes() == b"exported") == (answer == "replace")

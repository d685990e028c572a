import errno
import os
from threading import Event

import pandas as pd
import pytest

from geoopt_gui.export.sheets import write_workbook
from geoopt_gui.export.table import ExportTable
from geoopt_gui.files import replacing
from geoopt_gui.ground.panel import Panel
from geoopt_gui.ground.site import Site
from geoopt_gui.progress import LAST_CHANCE, Progress, as_job
from geoopt_gui.project.file import load_project, save_project
from geoopt_gui.studies import STUDIES
from geoopt_gui.studies.thresholds import STANDARD
from geoopt_gui.ui.preferences import recent_files
from geoopt_gui.ui.session import Session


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


def test_a_save_asks_before_it_destroys_another_windows_work(
    session, idle, qtbot, user, make_project, tmp_path
):
    path = tmp_path / "mine.geoopt"
    save_project(make_project(trained=False), path)
    other = Session()
    for each in (session, other):
        each.open_file(path)
        qtbot.waitUntil(lambda each=each: each.file.path == path, timeout=30_000)
    other.edit(lambda project: project.with_model(make_project().chosen))
    other.save()
    qtbot.waitUntil(lambda: not other.modified, timeout=30_000)
    other.shut_down()

    session.update(level=0.5)
    user.answers.append("elsewhere")
    user.files.append(tmp_path / "second.geoopt")
    session.save()
    idle()
    assert "another window" in user.questions[0]
    assert len(load_project(path).models) == 1
    assert load_project(tmp_path / "second.geoopt").level == 0.5


@pytest.mark.parametrize("too_late", [False, True])
def test_stopping_an_export_tells_the_truth(session, qtbot, idle, user, tmp_path, too_late):
    path, reached, go_on, said = tmp_path / "out.xlsx", Event(), Event(), []
    path.write_bytes(b"old")

    def write(path):
        for event in write_workbook(path, [ExportTable("A", pd.DataFrame({"a": [1]}))]):
            yield event
            if (event is LAST_CHANCE) if too_late else (event.fraction == 0.95):
                reached.set()
                go_on.wait(30)

    session.informed.connect(said.append)
    session.exported.connect(lambda _path: said.append("written"))
    user.files.append(path)
    session.export("", "", path.name, write)
    qtbot.waitUntil(reached.is_set, timeout=30_000)
    session.stop()
    go_on.set()
    idle()
    assert said == ["written" if too_late else f"Stopped. {path} was not written."]
    assert (path.read_bytes() != b"old") == too_late
    assert list(tmp_path.iterdir()) == [path]


def test_another_studys_table_starts_a_clean_project(session, idle, user):
    rows = (("Indicator", "I", "II"), ("Depth", "<5", ">5"))
    session.update(study="groundwater", thresholds={STANDARD: rows}, site=Site((Panel("A"),)))
    user.answers.append("discard")
    session.open_file(STUDIES["seismic"].sample_path)
    idle()
    project = session.project
    assert (project.study, project.thresholds, project.site.panels) == ("seismic", {}, ())
    assert not session.history.earlier


@pytest.mark.parametrize(("answer", "models"), [("new", 0), ("here", 1)])
def test_another_table_of_the_study_may_keep_the_models(
    session, idle, user, make_project, cases_file, answer, models
):
    session.start_on(before := make_project())
    user.answers.append(answer)
    session.open_file(cases_file)
    idle()
    assert session.project.dataset is not before.dataset
    assert len(session.project.models) == models

from openpyxl import load_workbook


def test_a_sample_is_marked_as_a_demonstration_and_listed_as_recent(window, session, idle):
    window.page("start").cards["slope"].sample.click()
    idle()
    assert (session.project.study, window.workspace.current) == ("slope", "train")
    for key in ("data", "results", "start"):
        page = window.page(key)
        assert window.workspace.heading.demonstration.isVisible()
    assert [link.text() for link in page.recent] == ["slope.xlsx"]


def test_my_own_table_is_no_demonstration(window, session, idle, user, cases_file):
    user.files.append(cases_file)
    window.page("start").cards["custom"].own.click()
    idle()
    assert (session.project.study, window.workspace.current) == ("custom", "data")
    assert not window.workspace.heading.demonstration.isVisible()


def test_a_template_is_saved(window, idle, user, tmp_path):
    user.files.append(tmp_path / "blank.xlsx")
    window.page("start").cards["subsidence"].template.click()
    idle()
    assert "blank.xlsx" in window.workspace.reply.text
    rows = load_workbook(tmp_path / "blank.xlsx").active.values
    assert any("Mining depth H (m)" in row for row in rows)

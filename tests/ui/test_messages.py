from PySide6.QtWidgets import QApplication

from geoopt_gui.problems import Problem
from geoopt_gui.ui.widgets.notices import Notice


def test_one_strip_shows_the_worst_first_and_never_moves_the_page(window, session, follow):
    page, strip = window.page("train"), window.status.strip
    QApplication.processEvents()
    place = page.mapTo(window, page.rect().topLeft()), page.size()
    gaps = [Problem("gap", "A gap.", row=row, column=0) for row in range(30)]
    long = Problem("bad", "Something is wrong. " * 60, "error")
    page.problems.show_problems([Problem("aside", "An aside.", "notice"), *gaps, long])
    QApplication.processEvents()
    assert (page.mapTo(window, page.rect().topLeft()), page.size()) == place
    assert [(it.severity, it.count) for it in strip.messages] == [
        ("error", 1),
        ("warning", 30),
        ("notice", 1),
    ]
    assert strip.headline.text().endswith("…")

    follow("Messages (32)")
    whole, listed, _aside = (it.text for it in strip.list.findChildren(Notice))
    assert whole == long.message and listed.endswith("Further messages: 10")
    window.page("data")
    assert not strip.messages and not strip.list.isVisible()


def test_a_reply_comes_first_until_it_is_dismissed(window, session, follow):
    window.page("train").problems.say("Standing.", "error")
    session.report(Problem("reply", "A reply.", "notice"))
    assert window.status.strip.headline.text() == "A reply."
    follow("Dismiss")
    assert window.status.strip.headline.text() == "Standing."

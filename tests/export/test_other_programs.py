"""What Excel and Word need of a file, beyond its being valid."""

from zipfile import ZipFile

import docx
import pandas as pd

from geoopt_gui.export.report.document import Document
from geoopt_gui.export.sheets import write_workbook
from geoopt_gui.export.table import Chart, ExportTable
from geoopt_gui.progress import finish
from geoopt_gui.project.report import Cover


def test_a_legend_does_not_lie_over_its_plot(tmp_path):
    frame = pd.DataFrame({"x": [1, 2], "a": [3, 4], "b": [5, 6]})
    table = ExportTable("t", frame, charts=(Chart("lines", "t", 0, [1, 2], "y"),))
    finish(write_workbook(tmp_path / "a.xlsx", [table]))
    with ZipFile(tmp_path / "a.xlsx") as book:
        chart = book.read("xl/charts/chart1.xml").decode()
    assert 'overlay val="0"' in chart[chart.index("legend>") : chart.rindex("legend>")]


def test_a_report_does_not_open_in_compatibility_mode(tmp_path):
    document = Document("Title", Cover())
    document.heading("1", 1)
    (tmp_path / "a.docx").write_bytes(document.content())
    settings = docx.Document(tmp_path / "a.docx").settings.element
    assert settings.xpath(".//*[@w:name='compatibilityMode']/@w:val") == ["15"]

"""Write each study's synthetic sample to samples/, in each language."""

import numpy as np
import pandas as pd

from geoopt_gui.export.sheets import write_workbook
from geoopt_gui.export.table import AS_IT_IS, ExportTable
from geoopt_gui.i18n import LANGUAGES, N_, _, set_language
from geoopt_gui.progress import finish
from geoopt_gui.studies import STUDIES
from geoopt_gui.studies.study import Sample, Study, heading, level_words

SEED = 0
WARNING = N_("SYNTHETIC demonstration data, not for design. No row is a real case.")


def sample_sheet(study: Study, sample: Sample) -> ExportTable:
    columns = {}
    for key, values in sample.draw(np.random.default_rng(SEED)).items():
        column = study.columns[key]
        words = np.array(level_words(column))
        columns[heading(column)] = words[values.astype(int) - 1] if column.levels else values
    frame = pd.DataFrame(columns)
    names = [_("Demo {number:02}").format(number=number) for number in frame.index + 1]
    frame.insert(0, _("Case name"), names)
    formats = dict.fromkeys(columns, AS_IT_IS)
    return ExportTable(_("Cases"), frame, (_(WARNING), _(sample.recipe)), formats)


def main() -> None:
    for study in STUDIES.values():
        if study.sample and study.sample_path:
            finish(write_workbook(study.sample_path, [sample_sheet(study, study.sample)]))


if __name__ == "__main__":
    for language in LANGUAGES:
        set_language(language)
        main()

"""The catalogue itself. When one of these fails, run scripts/update_translations.py."""

import re
from dataclasses import replace
from string import Formatter

import pytest
from numpy.testing import assert_array_equal

from geoopt_gui.cli import COMMANDS, main
from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.export.ground.plan import part_table
from geoopt_gui.export.sheets import write_workbook
from geoopt_gui.ground.imports import buildings
from geoopt_gui.ground.imports.panels import columns as panel_columns
from geoopt_gui.ground.imports.plan import read_plan
from geoopt_gui.ground.imports.survey.headings import heading_of
from geoopt_gui.ground.imports.survey.reading import read_station
from geoopt_gui.ground.panel import Mining
from geoopt_gui.ground.site import Site
from geoopt_gui.ground.surveys.survey import COMPONENTS
from geoopt_gui.i18n import LANGUAGES, _, name_list, prose, sample_file, set_language
from geoopt_gui.progress import finish
from geoopt_gui.studies import STUDIES
from geoopt_gui.tables.reading import open_table
from scripts.update_translations import MO, ROOT, compiled, translations, updated_catalogue

CHINESE = translations()
HAN = re.compile("[\u4e00-\u9fff]")


@pytest.fixture(scope="module")
def catalogue():
    return updated_catalogue()


def test_every_string_is_translated_and_none_is_left_over(catalogue):
    assert [it.id for it in catalogue if it.id and not it.string] == []
    assert [text for text in CHINESE if text not in catalogue] == []


def test_the_compiled_catalogue_is_current(catalogue):
    assert MO.read_bytes() == compiled(catalogue)


def placeholders(text):
    fields = {field[1:] for field in Formatter().parse(text) if field[1] is not None}
    return fields, set(re.findall(r"%(?:\(\w+\))?[rs]|SYNTHETIC", text)), text.count("&")


def test_translations_keep_placeholders_shortcut_letters_and_the_synthetic_mark():
    assert [en for en, zh in CHINESE.items() if placeholders(en) != placeholders(zh)] == []


def test_translations_are_chinese_with_its_own_punctuation():
    worded = {en: zh for en, zh in CHINESE.items() if re.search("[a-z]{3}", fixed_part(en))}
    assert [en for en, zh in worded.items() if not HAN.search(zh)] == []
    assert [zh for zh in worded.values() if re.search(f"{HAN.pattern}[.:;?]", zh)] == []


def fixed_part(text):
    return " ".join(field[0] for field in Formatter().parse(text))


def test_lists_and_sentences_are_joined_as_each_language_does():
    assert (name_list("ab"), prose(["A.", "B."])) == ("a, b", "A. B.")
    set_language("zh_CN")
    assert (name_list("ab"), prose(["甲。", "乙。"])) == ("a、b", "甲。乙。")


def test_a_columns_chinese_name_is_known_in_english_too():
    columns = [*panel_columns.COLUMNS, *buildings.COLUMNS]
    columns += [column for study in STUDIES.values() for column in study.columns.values()]
    set_language("zh_CN")
    names = [(_(it.label).split()[0], it.aliases) for it in columns]
    assert [name for name, aliases in names if HAN.search(name) and name not in aliases] == []
    assert [heading_of(it.caption).kind for it in COMPONENTS.values()] == list(COMPONENTS)


@pytest.mark.parametrize("key", [key for key, study in STUDIES.items() if study.sample])
def test_a_sample_holds_the_same_cases_in_each_language(key):
    found = []
    for language in LANGUAGES:
        set_language(language)
        path = STUDIES[key].sample_path
        set_language("en")
        found.append(Dataset.suggest(finish(open_table(path))))
    english, chinese = found
    assert HAN.search(chinese.roles[1].header)
    assert chinese.study == key and chinese.cases.synthetic
    assert (chinese.cases.x == english.cases.x).all() and (chinese.cases.y == english.cases.y).all()


def test_the_chinese_sample_plan_reads_in_english_as_the_same_plan():
    set_language("zh_CN")
    path = sample_file("mine_plan.xlsx")
    set_language("en")
    chinese, _problems = finish(read_plan(path, True))
    english, _problems = finish(read_plan(sample_file("mine_plan.xlsx"), True))
    for one, other in zip(chinese.panels, english.panels, strict=True):
        assert vars(replace(one, id=other.id, seam_name=other.seam_name)) == vars(other)
    assert chinese.buildings.floor_areas == english.buildings.floor_areas
    assert [it.chainage for it in chinese.lines] == [it.chainage for it in english.lines]
    assert [(it.height, bool(it.power_line)) for it in chinese.towers][-2:] == [(32, 1), (45, 0)]
    assert chinese.buildings.names[0] == "学校"
    surveys = (finish(read_station(site.stations[0])).survey for site in (chinese, english))
    assert_array_equal(*(survey.measured for survey in surveys))


@pytest.mark.parametrize("way", Mining.declarations()["advance"].choices)
def test_a_panel_exported_in_chinese_reads_back_in_english(tmp_path, way):
    site, _problems = finish(read_plan(sample_file("mine_plan.xlsx"), True))
    method = {"method": "strips", "recovery": 40, "equivalent_height": 1, "parameters_for": "face"}
    panel = site.panels[0].given(advance=way, undermining="repeated", slice_name="2", **method)
    site = Site((replace(panel, positions=(), stand_ins=("depth",)),))
    set_language("zh_CN")
    finish(write_workbook(tmp_path / "plan.xlsx", [part_table(site, "panels")]))
    set_language("en")
    again, _problems = finish(read_plan(tmp_path / "plan.xlsx", False))
    assert vars(replace(again.panels[0], id=panel.id)) == vars(site.panels[0])


@pytest.mark.parametrize("command", COMMANDS)
def test_each_commands_help_can_be_shown_in_chinese(command, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help", "--language", "zh_CN"])
    text = capsys.readouterr().out
    assert text.startswith("用法") and CHINESE[COMMANDS[command]] in text


@pytest.mark.parametrize(("page", "texts"), [("guide", CHINESE), ("guide.zh", CHINESE.values())])
def test_the_guides_name_only_labels_that_the_window_has(page, texts):
    labels = {re.sub(r"\(&.\)|&| ?[(（]\{count\}[)）]", "", text) for text in texts}
    guide = (ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8")
    assert set(re.findall(r"\*\*(.+?)\*\*", guide)) - labels == set()

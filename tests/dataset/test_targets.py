import numpy as np
import pytest

from geoopt_gui.problems import ProblemError

ROWS = 60


def drawn(header, random):
    """`name=a,b` draws from those labels, `name=#` counts, and anything else measures."""
    name, _equals, labels = header.partition("=")
    if labels == "#":
        return name, random.poisson(1.5, ROWS)
    if labels:
        labels = [int(it) if it.lstrip("-").isdigit() else it for it in labels.split(",")]
        return name, [labels[at] for at in random.permutation(ROWS) % len(labels)]
    return name, random.uniform(10, 90, ROWS).round(2)


@pytest.fixture
def made(dataset):
    def make(headers, **choices):
        random = np.random.default_rng(0)
        return dataset(dict(drawn(it, random) for it in headers), "custom", **choices)

    return make


def target(data):
    return next(role for role in data.roles if role.role == "target")


def codes(data):
    return [problem.code for problem in data.problems]


@pytest.mark.parametrize(
    "headers",
    [
        "Did it liquefy?=0,1|Depth (m)|PGA|Blow count=#",
        "类别=1,2,3|指标A|指标B",
        "是否突水=是,否|隔水层厚度|水压/MPa",
        "Observed advance (m/d)|UCS|Rock description=grey gneiss,schist",
        "Origin=goaf water,karst,roof sandstone|pH|TDS",
        "Source=A,B,C|K+Na|Ca2+|SO4|HCO3",
        "Pillar=stable,failed|Width|Height|Rock class=1,2,3",
        "导水裂隙带高度/m|采高/m|岩性=砂岩,泥岩|工作面斜长/m",
        "Max settlement (mm)|Cover|Face pressure (bar)|Lining type=cast,segmental",
        "Damage grade=1,2,3,4|Strain|Building type=brick,frame",
        "y|x1|x2|Weathering grade=1,2,3",
    ],
)
def test_the_first_named_is_the_target_wherever_it_stands(made, headers):
    headers = headers.split("|")
    for turn in range(len(headers)):
        data = made(headers[turn:] + headers[:turn])
        assert (target(data).header, target(data).runner_up) == (headers[0].split("=")[0], "")


def test_split_evidence_is_asked_about_once(made):
    data = made(["Burden", "Flyrock (m)", "PPV (mm/s)"])
    (question,) = data.questions
    assert question.decides_target and "runner-up is “Flyrock (m)”" in question.problem.message
    same, other = (data.with_answer(answer) for answer in question.answers)
    assert [role.role for role in same.roles] == ["input", "ignored", "target"]
    assert [role.role for role in other.roles] == ["input", "target", "ignored"]
    assert same.questions == other.questions == ()
    assert codes(same.with_role("Flyrock (m)", role="input")) == ["result-as-input"]
    assert made(["Burden", "Flyrock (m)", "PPV (mm/s)"], targets="ppv").questions == ()


@pytest.mark.parametrize(
    ("header", "is_class", "is_asked"),
    [
        ("Class=1,2,3", True, False),
        ("岩爆=0,1,2,3", True, False),
        ("Damage category=0,1,2,3,4,5", True, False),
        ("Class ID=10,20,30", True, False),
        ("z=0,1", True, False),
        ("z=-1,1", True, False),
        ("MR=0,1,2,3", True, True),
        ("Number of roof falls=0,1,2", False, False),
        ("Cracks=#", False, False),
        ("滑坡次数=0,1,2,3", False, False),
        ("Settlement (mm)=1,2,3,4", False, False),
        ("Hardness=1,2,3,4", False, False),
        ("Water level=12,15,19", False, False),
        ("z=4,6,9", False, False),
    ],
)
def test_codes_are_classes_and_counts_are_not(made, header, is_class, is_asked):
    name = header.split("=")[0]
    data = made(["a", header], targets=name)
    assert (bool(data.cases.targets[0].levels), bool(data.questions)) == (is_class, is_asked)
    forced = made(["a", header], targets=name, **{"numbers" if is_class else "classes": name})
    assert (bool(forced.cases.targets[0].levels), forced.questions) == (not is_class, ())


@pytest.mark.parametrize(
    ("header", "levels"),
    [
        ("State=failed,stable", ("stable", "failed")),
        ("Squeezing=severe,none,minor", ("none", "minor", "severe")),
        ("是否液化=是,否", ("否", "是")),
        ("Stable?=yes,no", None),
        ("Strength class=low,high", None),
    ],
)
def test_plain_words_are_graded_only_where_the_hazard_is_clear(made, header, levels):
    variable = made(["a", header], targets=header.split("=")[0]).cases.targets[0]
    assert (variable.levels if variable.graded else None) == levels


@pytest.mark.parametrize(
    ("header", "role"),
    [
        ("Site id=1,2,3,4", "group"),
        ("矿井=甲矿,乙矿,丙矿", "group"),
        ("Earthquake=Kobe,Chi-Chi,Wenchuan", "group"),
        ("Ref.=[1],[2],[3]", "group"),
        ("BH No.=3,7,9", "group"),
        ("观测站=" + ",".join(str(1301 + 7 * at) for at in range(ROWS)), "id"),
        ("Earthquake=yes,no", "input"),
        ("Site class=B,C,D", "input"),
        ("Boreholes=3,7,9", "input"),
        ("Hole (Nos)=3,7,9", "input"),
        ("Holes No.=3,7,9", "input"),
        ("No. of wells=3,7,9", "input"),
        ("钻孔数量=3,7,9", "input"),
        ("Distance to site=30,70,90", "input"),
        ("Surveyed=45304,45310,45399", "ignored"),
        ("Area=30,70,90", "input"),
    ],
)
def test_sites_group_the_cases_and_are_no_inputs(made, header, role):
    assert made(["a", header, "y"]).roles[1].role == role


def test_a_group_names_its_cases_and_can_be_turned_off(made):
    headers = ["Mine=North,north ,South,East", "a", "y"]
    cases = made(headers).cases
    assert len(cases.sites) == 3
    assert [cases.sites[it].casefold() for it in cases.groups] == [
        it.casefold() for it in cases.names
    ]
    plain = made(headers, group=False).cases
    assert plain.groups is None and plain.names == cases.names


def test_a_coded_rock_type_is_a_category(made):
    assert made(["Rock type=1,2,3", "a", "y"]).cases.inputs[0].levels == (1, 2, 3)


@pytest.mark.parametrize("copy", [lambda fails: 1 - fails, lambda fails: np.where(fails, "F", "S")])
def test_a_relabelled_target_is_no_input(dataset, copy):
    random = np.random.default_rng(0)
    fails = random.integers(2, size=ROWS)
    verdicts = np.where(fails, "failed", "stable")
    data = dataset({"flag": copy(fails), "a": random.random(ROWS), "stability": verdicts})
    assert [role.role for role in data.roles] == ["ignored", "input", "target"]
    assert "gives-away-target" in codes(data)
    assert "worthless" in data.with_role("flag", role="input").problems[-1].message


@pytest.mark.parametrize(("noise", "is_warned"), [(0, True), (1.5, False)])
def test_a_class_that_is_a_cut_of_one_input_is_warned_of(dataset, noise, is_warned):
    random = np.random.default_rng(0)
    cover, strain = random.uniform(0, 6, (2, ROWS))
    grade = np.array(["none", "minor", "severe"])[np.digitize(random.normal(strain, noise), [1, 3])]
    columns = {"Cover": cover, "Strain": strain, "Class": grade}
    found = [it.column for it in dataset(columns).problems if it.code == "one-input-gives-target"]
    assert found == [1] * is_warned
    assert (dataset(columns, targets="Strain").roles[2].role == "ignored") == is_warned


def test_blanks_among_additives_are_offered_as_zero(dataset):
    dose, is_lime = np.linspace(2, 9, ROWS), np.arange(ROWS) % 5 > 0
    lime, cement = np.where(is_lime, dose, np.nan), np.where(is_lime, np.nan, dose)
    columns = {"Lime (%)": lime, "Cement (%)": cement, "Strength": np.cos(dose)}
    data = dataset(columns)
    assert codes(data).count("blank-may-be-zero") == 2
    while data.questions:
        data = data.with_answer(data.questions[0].answers[0])
    for zeroed in (data, dataset(columns, blank_is_zero=["Lime", "Cement"])):
        np.testing.assert_array_equal(zeroed.cases.x, np.nan_to_num([lime, cement]).T)
        assert "empty-cells" not in codes(zeroed)


def test_limits_reach_the_model_and_keep_out_what_passes_them(made):
    data = made(["a", "Recovery (%)"]).with_role("Recovery (%)", low=-5.0, high=80.0)
    assert (data.cases.targets[0].low, data.cases.targets[0].high) == (-5, 80)
    assert len(data.kept_out) == (data.table.frame["Recovery (%)"] > 80).sum() > 0
    with pytest.raises(ProblemError, match="lower limit"):
        data.with_role("Recovery (%)", low=90.0)


@pytest.mark.parametrize(("rows", "is_told"), [(11, True), (12, False)])
def test_a_table_too_small_to_train_on_says_so(dataset, noise, rows, is_told):
    assert ("too-few-rows" in codes(dataset({"a": noise()[:rows], "y": noise()[:rows]}))) == is_told


@pytest.mark.parametrize(
    "headers",
    [
        "Dam height|Volume|Failure mode=piping,overtopping|Breach width",
        "Grade=1,2,3|Span|Bolt length",
        "埋深|破坏模式=剪切,拉伸|极限荷载",
        "Depth|Failed=0,1|Span|Qp",
    ],
)
def test_a_verdict_beside_a_last_column_that_may_be_a_result_is_asked_about(made, headers):
    headers = headers.split("|")
    chosen = target(made(headers))
    (verdict,) = (it.split("=")[0] for it in headers if "=" in it)
    assert {chosen.header, chosen.runner_up} == {verdict, headers[-1]}


@pytest.mark.parametrize("header", ["Stn", "测点", "Peg", "Ring", "Pile"])
def test_the_numbers_of_stations_rings_and_piles_are_no_inputs(dataset, header):
    depth, settlement = np.random.default_rng(0).uniform(10, 90, (2, ROWS))
    columns = {header: 7 + 3 * np.arange(ROWS), "Depth": depth, "Settlement": settlement}
    assert [role.role for role in dataset(columns, "custom").roles] == ["id", "input", "target"]

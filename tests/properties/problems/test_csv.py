import re
from fractions import Fraction as F

import pytest

import spec
from properties.core.errors import InputError
from properties.problems.loading import load_problem

CLEAN = """\
größe,net worth,city,sold
1.5,1200.25,Köln,yes
0.25,-30,Bonn,no
NA,7,Köln,no
2.125,950,Ulm,yes
12,64000.5,Bonn,no
"""
FEATURES = [[1.5, 1200.25], [0.25, -30], [2.125, 950], [12, 64000.5]]
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def load(tmp_path):
    def loaded(text, encoding="utf-8", **options):
        path = tmp_path / "data.csv"
        path.write_bytes(text.encode(encoding))
        return load_problem(path, **{"label": "sold"} | options)

    return loaded


def each_line(change):
    return "".join(f"{change(line)}\n" for line in CLEAN.splitlines())


def labelled(yes, no):
    return CLEAN.replace(",yes", f",{yes}").replace(",no", f",{no}")


SAVED_AS = {
    "clean": CLEAN,
    "semicolons and decimal commas": GERMAN,
    "thousands in German": GERMAN.replace("1200", "1.200").replace("64000", "64.000"),
    "thousands in English": CLEAN.replace("1200.25", '"1,200.25"'),
    "thousands with spaces": CLEAN.replace("64000", "64\u202f000"),
    "tabs": CLEAN.replace(",", "\t"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "quoted and padded": each_line(lambda line: '"' + line.replace(",", '" , "') + '" '),
    "padded": CLEAN.replace(",", " ,  "),
    "capitals": CLEAN.upper(),
    "a title": f"Sales, by city\n\n{CLEAN}",
    "a padded title": f"Sales;;;\nExported;1.2.2020;;\n;;;\n{GERMAN}",
    "group names": f"a,b,c,d\n{CLEAN}",
    "a separator line": f"sep=;\n{GERMAN}",
    "a padded remark below": f"{CLEAN}Source: our shop,,,\n",
    "units and totals": CLEAN.replace("sold\n", "sold\nm,EUR,,\n") + "Total,66127.75,,\n",
    "a repeated header": CLEAN.replace("2.125", CLEAN.splitlines()[0] + "\n2.125"),
    "empty rows": CLEAN.replace("\n", "\n,,,\n \n"),
    "a separator at each end": each_line(lambda line: f"{line},"),
    "row numbers with no name": each_line(lambda line: f"{'' if 'sold' in line else 1},{line}"),
    "long texts": GERMAN.replace("Köln", '"' + 'one, two; ""three""\n' * 30 + "4" * 20_000 + '"'),
    "a NUL": CLEAN.replace("yes", "yes\0", 1),
    "a typeset minus": CLEAN.replace("-30", "−30"),
    "an accountant's minus": CLEAN.replace("-30", "(30)"),
    "full-width digits": CLEAN.replace("950", "９５０"),
    "a currency": re.sub(r"(?m)^([^,]+),(?=[-\d])", r"\1,$", CLEAN),
    "a unit": re.sub(r"(?m)^([\d.]+),", r"\1 kg,", CLEAN),
    "mixed spellings": CLEAN.replace("yes", " Yes", 1),
    **{
        f"missing as {na!r}": CLEAN.replace("NA", na) for na in ["", "n/a", "#N/A", "NaN", "?", "-"]
    },
    **{
        f"labels {yes} and {no}": labelled(yes, no)
        for yes, no in map(str.split, ["1 0", "+1 -1", "1.0 0.0", "TRUE FALSE", "+ -", "10 9"])
    },
    "labels some and none": labelled("some", "none"),
}


@pytest.mark.parametrize("variant", SAVED_AS)
def test_a_file_as_people_save_it_reads_like_the_clean_one(load, variant):
    problem = load(SAVED_AS[variant]).problem
    assert problem.features.tolist() == FEATURES
    assert problem.positive.tolist() == [1, 0, 1, 0]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_columns_are_found_in_any_encoding_and_spelling(load, encoding):
    problem = load(GERMAN, encoding, label=" Sold", features="GRÖSSE, Net_Worth").problem
    assert problem.features.tolist() == FEATURES


def test_a_pattern_matches_in_any_case_if_it_matches_nothing_as_written(load):
    assert load(CLEAN.upper(), features="gr*,net_*").problem.features.tolist() == FEATURES


def test_the_notes_account_for_every_column_and_row(load):
    assert load("Sales\n" + CLEAN.replace("950", "ca. 950")).notes == (
        "Skipped as a title, a remark or a repeated header: line 1.",
        "Label 'sold': +1 is 'yes' (2); −1 is 'no' (3).",
        "Features (1): 'größe'.",
        "Not numeric, so not used: 'net worth' has 'ca. 950' in line 6.",
        "Not numeric, so not used: 'city' has 'Köln' in line 3.",
        "To use text columns, name them in --features, or give --all-features.",
        "Left out 1 of 5 rows, for a missing value: 'größe' in 1 (first in line 5). "
        "--keep-missing keeps the rows that lack only a feature.",
    )


def test_a_row_is_kept_if_only_an_unused_column_lacks_a_value(load):
    assert len(load(CLEAN, features=["net worth"]).problem.mass) == 5


def test_a_column_that_counts_the_rows_is_pointed_out(load):
    text = "id,sold\n" + "".join(f"{row},{row % 2}\n" for row in range(20))
    assert "'id' only numbers the rows" in load(text).notes[-1]


def test_an_id_is_no_feature_unless_it_is_named(load):
    text = "Order ID,x,sold\n" + "".join(f"{7 * row},{row % 2},{row // 10}\n" for row in range(20))
    assert load(text).problem.best_error == 0.5
    assert load(text, features="order id").problem.best_error == 0


@pytest.mark.parametrize("typo", ["#DIV/0!", "ca. 3", "Infinity"])
def test_a_typo_costs_its_row_and_not_its_column(load, typo):
    text = "x,y,sold\n" + "".join(f"{row}.5,{row % 2},{row // 10}\n" for row in range(20))
    problem = load(text.replace("\n3.5", f"\n{typo}")).problem
    assert (len(problem.mass), problem.best_error) == (19, 0)


def test_positive_picks_one_of_many_labels(load):
    assert load(CLEAN, label="city", positive="BONN").problem.positive.tolist() == [0, 1, 0, 1]


def test_equal_rows_with_different_labels_are_noise(load):
    assert spec.best_error(load("x,sold\n1,yes\n1,no\n2,yes\n").exact()) == F(1, 3)


def test_a_mark_that_may_separate_thousands_is_settled_by_the_other_columns(load):
    text = "a;b;sold\n1.250;{};yes\n7;2;no\n"
    assert load(text.format("0,5")).problem.features[0, 0] == 1250
    assert load(text.format("0.5")).problem.features[0, 0] == 1.25


@pytest.mark.parametrize(
    ("labels", "outputs", "positive", "signs"),
    [
        ("cat dog", "Dog cat", None, [1, -1]),
        ("no yes", "1 0", None, [1, -1]),
        ("0 1", "1 -1", "0", [-1, 1]),
        ("cat dog", "1 0", "cat", [1, -1]),
        ("1 2", "1 1", None, [-1, -1]),
    ],
)
def test_predictions_are_the_class(load, labels, outputs, positive, signs):
    rows = "".join(f"{y},{h},{y}\n" for y, h in zip(labels.split(), outputs.split(), strict=True))
    problem = load(
        f"sold,model,oracle\n{rows}", positive=positive, predictions="model,oracle"
    ).problem
    assert problem.predictions[0].tolist() == signs
    assert problem.errors[1] == 0


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (CLEAN, {"label": None}, "--label; the columns are 'größe'"),
        (CLEAN, {"label": "solt"}, "no column 'solt' for --label .did you mean 'sold'"),
        (CLEAN, {"label": "yes"}, "no column 'yes'"),
        (CLEAN, {"label": "city"}, r"3 values: 'Köln' \(2\), 'Bonn' \(2\), 'Ulm' .*--positive"),
        (CLEAN, {"positive": "maybe"}, "is never 'maybe'"),
        (CLEAN.replace("950", "95O"), {"features": "net worth"}, "typo: .* '95O' in line 5"),
        (CLEAN, {"features": "sold"}, "'sold' is the label"),
        (CLEAN, {"features": []}, "names no column"),
        (CLEAN, {"predictions": "größe"}, "'1.5' in line 2, which is no value of the label"),
        (labelled("yes", "NA"), {}, r"only 'yes' \(2\), and 'NA' \(3\) as missing"),
        (labelled("", ""), {}, "missing in every row"),
        (CLEAN.replace("city", "Sold"), {"label": "SOLD"}, "columns 3 and 4 are both named"),
        (CLEAN.replace("-30,", ""), {}, "line 3: the row has 3 cells, but the header in line 1"),
        (CLEAN.replace(".", ","), {}, "line 2: the row has 6 cells"),
        (CLEAN.replace(",no", ',"no', 1), {}, "line 3: .* quote"),
        (GERMAN.replace("0,25", "0.25"), {}, "mixes decimal commas and decimal points"),
        ("x;sold\n1.250;yes\n7;no\n", {}, "'1.250' in line 2, which may be 1.25 or 1250"),
        ('x,sold\n"-1,250",yes\n-7,no\n', {}, "which may be -1250 or -1.25"),
        ("x,sold\n5%,yes\n0.5,no\n", {}, "no numeric column.* '0.5' in line 3"),
        ("x,sold\n1e999,yes\n1,no\n", {}, "no numeric column.* '1e999' in line 2"),
        ("x,y,sold\n1,,yes\n,2,no\n", {}, "every row lacks a value"),
        ("sold,m\n1,0\n2,1\n", {"predictions": "m", "positive": 2}, "no value of the label"),
        ("x,sold\n", {}, "no rows below its header"),
        ("\n", {}, "is empty"),
    ],
)
def test_an_unclear_file_gets_a_message_that_names_the_cause(load, text, options, message):
    with pytest.raises(InputError, match=message):
        load(text, **options)


def test_what_is_no_text_file_is_refused(tmp_path):
    (tmp_path / "book.bin").write_bytes(b"PK\3\4" + bytes(range(256)))
    for name, message in [
        ("book.bin", "is not text"),
        ("none.csv", "cannot read"),
        ("", "cannot"),
    ]:
        with pytest.raises(InputError, match=message):
            load_problem(tmp_path / name, label="sold")

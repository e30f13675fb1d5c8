"""Tables in each format, text columns, missing values, and several positive labels."""

import bz2
import gzip
import io
import sys
from fractions import Fraction as F

import numpy as np
import pandas as pd
import pytest

import spec
from properties import InputError, load_problem
from properties.problems.formats import TableFile

WIDTH, HEIGHT = np.arange(1.5, 9), np.array([7.0, 3, 8, 1, 6, 4, 9, 2])
KIND = list("aaababbb")
FRAME = pd.DataFrame({"width": WIDTH, "height": HEIGHT, "kind": KIND})
CSV = FRAME.to_csv(index=False)
BODY = CSV.partition("\n")[2]
ARFF = "% A remark\n@RELATION tiny\n@ATTRIBUTE width\tREAL\n@attribute\t'leaf height' numeric\n"
ARFF += f"@ATTRIBUTE class {{a, b}}\n\n@DATA\n{BODY}"
LIBSVM = "".join(f"{1 if k == 'b' else -1:+} 1:{w} 3:{h}\n" for w, h, k in FRAME.to_numpy())
WORDS = "colour,shape,kind\nred,flat,a\nred,round,a\nred,flat,a\nblue,round,b\ngreen,flat,b\n"
WORDS += "blue,flat,b\ngreen,round,b\nblue,round,a\n"
MIXED = "id,size,group,kind\n1,3,x,a\n2,,x,a\n3,5,x,a\n4,1,x,a\n5,4,y,b\n6,,y,b\n7,2,y,b\n8,6,y,b\n"
GRADES = "width,grade\n" + "".join(f"{w},{g}\n" for w, g in zip(WIDTH, "35675897", strict=True))


def saved(write, **options):
    write(file := io.BytesIO(), **options)
    return file.getvalue()


def workbook(file):
    with pd.ExcelWriter(file) as book:
        FRAME.to_excel(book, sheet_name="data", index=False, startrow=2)
        FRAME[:2].to_excel(book, sheet_name="more")


@pytest.fixture
def load(tmp_path):
    def loaded(name, content, **options):
        content = content() if callable(content) else content
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_problem(tmp_path / name, **options)

    return loaded


BARE, NAMED = {"header": False, "label": "last"}, {"label": "kind"}
ALIGNED = "".join(f"  {w:5.2f}  {h:6}\t{k}\n" for w, h, k in FRAME.to_numpy())
TABLES = {
    "no header": ("t.data", BODY, BARE),
    "a position": ("t.data", BODY, {"header": False, "label": "3"}),
    "a title and no header": ("t.data", f"|1x3 Cross validator\n{BODY}", BARE),
    "spaces": ("t.data", BODY.replace(",", " "), BARE),
    "aligned, with a tab": ("t.data", ALIGNED, BARE),
    "repeated tabs": (
        "t.txt",
        BODY.replace(",", "\t\t", 3).replace(",", "\t"),
        BARE | {"format": "spaces"},
    ),
    "spaces and a header": ("t.txt", CSV.replace(",", " "), NAMED),
    "gzip": ("t.csv.gz", gzip.compress(CSV.encode()), NAMED),
    "arff": ("t.arff", ARFF, {}),
    "arff from Windows": ("T.ARFF", ARFF.replace("\n", "\r\n").encode("utf-8-sig"), {}),
    "arff with a range": ("t.arff", ARFF.replace("REAL", "integer [1,9]"), {}),
    "libsvm": ("t.libsvm", LIBSVM, {}),
    "libsvm by name, packed": ("a1a.bz2", bz2.compress(LIBSVM.encode()), {"format": "libsvm"}),
    "xlsx": ("t.xlsx", lambda: saved(workbook), NAMED),
    "parquet": ("t.parquet", lambda: saved(FRAME.astype({"kind": "category"}).to_parquet), NAMED),
    "parquet with an index": (
        "t.parquet",
        lambda: saved(FRAME.set_axis([*"qwertzui"]).to_parquet),
        NAMED,
    ),
    "npy": ("t.npy", saved(np.save, arr=np.c_[WIDTH, HEIGHT, FRAME.kind == "b"]), {"label": 3}),
    "npz": ("t.npz", saved(np.savez_compressed, X=np.c_[WIDTH, HEIGHT], kind=KIND), NAMED),
}


@pytest.mark.parametrize("variant", TABLES)
def test_every_format_gives_the_same_problem(load, variant):
    name, content, options = TABLES[variant]
    problem = load(name, content, **options).problem
    assert problem.features.tolist() == np.c_[WIDTH, HEIGHT].tolist()
    assert problem.positive.tolist() == [kind == "b" for kind in KIND]


@pytest.mark.parametrize(
    ("content", "options", "points", "best"),
    [
        (WORDS, NAMED, 8, F(1, 8)),
        (WORDS.replace("green", "?"), NAMED, 8, F(1, 8)),
        (MIXED, NAMED, 6, F(1, 3)),
        (MIXED, NAMED | {"features": "group"}, 8, 0),
        (MIXED, NAMED | {"features": "size", "keep_missing": True}, 8, F(3, 8)),
        ("x,kind\n1,a\n2,b\n,b\n", NAMED | {"keep_missing": True}, 3, 0),
        ("x,kind\n1,a\n2,b\n,a\n", NAMED | {"keep_missing": True}, 3, 0),
        ("x,kind\nu,a\nv,b\nw,b\n,a\n", NAMED | {"keep_missing": True}, 4, 0),
        ("x,sex,kind\n1,f,a\n2,m,b\n3,f,a\n4,M,b\n", NAMED, 4, F(1, 4)),
        ("x,sex,kind\n1,f,a\n2,m,b\n3,f,a\n4,M,b\n", NAMED | {"all_features": True}, 4, 0),
        (GRADES, {"label": "grade", "positive": "7,8,9"}, 8, F(1, 8)),
        (GRADES, {"label": "grade", "positive": [7, 8, 9]}, 8, F(1, 8)),
        (GRADES, {"label": "grade", "positive": ">=7"}, 8, F(1, 8)),
        (GRADES, {"label": "grade", "positive": "<4,> 8"}, 8, F(1, 8)),
        ("x,pay\n1,>50K\n2,<=50K\n3,other\n", {"label": "pay", "positive": ">50K"}, 3, 0),
        ("m,spam\nham,ham\nspam,spam\n", {"label": "spam", "predictions": "m"}, 2, 0),
        ("0,1,2\n5,1,0\n6,0,2\n", {"label": "2"}, 2, 0),
        ("1.5,2.5,kind\n5,1,a\n6,0,b\n", {"label": "last"}, 2, 0),
        ("1.5,a\n5,a\n6,b\n", {"label": "a", "header": True}, 2, 0),
    ],
)
def test_the_rows_and_the_best_error(load, content, options, points, best):
    loaded = load("t.csv", content, **options)
    assert (len(loaded.problem.mass), spec.best_error(loaded.exact())) == (points, best)
    assert "predictions" in options or np.isfinite(loaded.problem.features).all()


def test_a_text_column_gives_each_equality_in_both_polarities(load):
    problem = load("t.csv", "c,kind\nu,a\nv,b\nw,a\nx,b\n", label="kind").problem
    one = 2 * np.eye(4, dtype=int) - 1
    expected = [*one, *-one, [1] * 4, [-1] * 4]
    assert sorted(problem.predictions.tolist()) == sorted(map(list, expected))


def test_the_notes_warn_of_an_id_and_say_how_to_take_in_what_was_left_out(load):
    notes = " ".join(load("t.csv", MIXED, label="kind").notes)
    for words in (
        "'id' is an id",
        "'group' has 'x'",
        "--all-features",
        "--keep-missing",
    ):
        assert words in notes
    assert "first sheet, 'data'" in load("t.xlsx", saved(workbook), label="kind").notes[0]
    text = "PatientID,kind\n842302,a\n85715,b\n"
    assert "'PatientID' looks like an id" in load("t.csv", text, label="kind").notes[-1]


def test_an_array_of_predictions_is_the_class(load):
    content = saved(np.savez, predictions=[[0, 1, 1], [1, 1, 0]], labels=[0, 1])
    for named in ("predictions", "pred*", "*"):
        problem = load("t.npz", content, label="labels", predictions=named).problem
        assert problem.errors.tolist() == [0, 0.5, 1]


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("t.data", BODY, {"label": "a"}, "looks like data.*--no-header"),
        ("t.data", BODY, {"label": "last"}, "--no-header"),
        ("t.data", BODY, {}, "--no-header"),
        ("t.data", "7.2,1\n6.1,0\n5.5,1\n", {"label": "1"}, "--no-header"),
        ("t.data", WORDS.partition("\n")[2], {"label": "a"}, "--no-header"),
        ("t.data", "ann,1,a\nbob,2,b\ncid,2,a\n", {"label": "3"}, "--no-header"),
        ("heart", LIBSVM, {"label": "1"}, "--format libsvm"),
        ("t.csv", CSV, {"format": "sav"}, "--format is one of csv"),
        ("t.csv.gz", gzip.compress(CSV.encode(), mtime=0)[:-12], NAMED, "cannot read"),
        ("t.csv.gz", CSV, NAMED, "Not a gzipped file"),
        ("t.arff", ARFF + "1,2,c\n", {}, "as arff: .* line 16"),
        ("t.libsvm", CSV, {}, "as libsvm"),
        ("t.xlsx", CSV, NAMED, "as xlsx"),
        ("t.parquet", CSV, NAMED, "as parquet"),
        ("t.npy", saved(np.save, arr=np.array([{}])), {"label": 1}, "allow_pickle"),
        ("t.npz", saved(np.savez, a=[1, 2], b=[1]), {"label": "a"}, r"a is \(2,\), b is \(1,\)"),
        ("t.csv", GRADES, {"label": "grade"}, "--positive, or .* `pacspec select`"),
        ("t.csv", GRADES, {"label": "grade", "positive": "7,10"}, "is never '10'"),
        ("t.csv", GRADES, {"label": "grade", "positive": ">0"}, "no row would count as −1"),
        ("t.csv", GRADES + "1,good\n", {"label": "grade", "positive": ">6"}, "'good', which is no"),
        ("t.csv", MIXED, NAMED | {"features": "size", "all_features": True}, "not both"),
    ],
)
def test_bad_input_gets_its_cause(load, name, content, options, message):
    with pytest.raises(InputError, match=message):
        load(name, content, **options)


@pytest.mark.parametrize("variant", TABLES)
@pytest.mark.parametrize("limit", ["most_cells", "most_bytes"])
def test_the_limits_hold_in_every_format(load, tmp_path, variant, limit):
    name, content, options = TABLES[variant]
    load(name, content, **options)
    with pytest.raises(InputError, match="past the limit"):
        TableFile(str(tmp_path / name), options.get("format"), **{limit: 20}).sheet()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.csv.gz", gzip.compress(b"0," * 10**5, mtime=0)),
        ("t.npz", saved(np.savez_compressed, a=np.zeros(10**4))),
    ],
    ids=["gz", "npz"],
)
def test_the_size_is_that_after_unpacking(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match="past the limit"):
        TableFile(str(tmp_path / name), most_bytes=10 * len(content)).sheet()


def test_a_missing_reader_names_the_extra(load, monkeypatch):
    monkeypatch.setitem(sys.modules, "python_calamine", None)
    with pytest.raises(InputError, match="the extra `files`"):
        load("t.xlsx", "")


@pytest.mark.parametrize("stray", ["CA1048576", "XFD1048576", "Z500000"])
def test_a_stray_cell_far_from_the_table_gets_a_message(tmp_path, stray):
    book = pytest.importorskip("openpyxl").Workbook()
    for row in (["x", "y"], [1, 0], [2, 1]):
        book.active.append(row)
    book.active[stray] = "x"
    book.save(tmp_path / "stray.xlsx")
    with pytest.raises(InputError, match="a stray cell"):
        load_problem(tmp_path / "stray.xlsx", label="y")


def test_a_table_of_words_takes_a_pointer_a_cell(tmp_path):
    rows, width = 5000, 40
    lines = [[f"m{i}" for i in range(width)], *[["entailment", "neutral"] * (width // 2)] * rows]
    (path := tmp_path / "words.csv").write_text("".join(",".join(row) + "\n" for row in lines))
    columns = TableFile(str(path)).sheet().columns
    assert len({id(cell) for column in columns for cell in column}) < rows * width / 100

"""`evaluate`, its report and `explain`, through the program."""

import csv
import html.parser
import json
import os
import random
import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("MANYVIEW_CLI", ROOT / "build/bin/manyview")).resolve()
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")

CLASSES = ["<script>document.title='x'</script>", '"><img src=x>', "=1+1 &amp; {} é\x1b[2J"]
COLUMNS = ["</td></table><h1>gene", "<svg onload='alert(1)'>", "</style><!--", "plain"]
VIEW = "<b>bold & 'quoted'"
DATA = [f"{VIEW}.csv", "junk.csv", "--labels", "labels.csv", "--hidden", "16"]


@pytest.fixture(scope="module")
def manyview(tmp_path_factory):
    """Runs the program beside tables in which class k is high in column k of the first view."""
    folder = tmp_path_factory.mktemp("evaluate")
    noise = random.Random(0).gauss
    tables = {
        VIEW: (COLUMNS, lambda k: [noise(6 * (column == k), 1) for column in range(4)]),
        "junk": (["a", "b"], lambda k: [noise(0, 1), noise(0, 1)]),
        "labels": (["class"], lambda k: [CLASSES[k]]),
    }
    for name, (header, cells) in tables.items():
        with open(folder / f"{name}.csv", "w", newline="", encoding="utf-8") as file:
            rows = [[f"s{row}", *cells(row % 3)] for row in range(60)]
            csv.writer(file).writerows([["id", *header], *rows])

    def run(*words, status=0):
        done = subprocess.run([PROGRAM, *words], cwd=folder, capture_output=True, encoding="utf-8")
        assert done.returncode == status, done.stderr
        return done.stderr if status else done.stdout

    run.folder = folder
    return run


class Page(html.parser.HTMLParser):
    """The tags, attributes and text of a file as Chromium built it."""

    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.text = [], set(), ""
        flags = ["--headless", "--no-sandbox", f"--user-data-dir={path.parent / 'profile'}"]
        offline = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
        call = [CHROMIUM, *flags, *offline, "--dump-dom", path.as_uri()]
        self.feed(
            subprocess.run(call, capture_output=True, check=True, timeout=120).stdout.decode()
        )

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes.update(name for name, _ in attrs)

    def handle_data(self, data):
        self.text += data


@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
@pytest.mark.parametrize(
    ("task", "charts", "names"),
    [
        ("classify", 11, [VIEW, *CLASSES, *COLUMNS[:3]]),
        ("cluster", 5, [VIEW, *CLASSES, *COLUMNS[:3]]),
    ],
)
def test_names_stay_text_in_the_report(manyview, task, charts, names):
    manyview("evaluate", *DATA, "--task", task, "--report", "report.html")
    page = Page(manyview.folder / "report.html")
    assert all(name.replace("\x1b", "\ufffd") in page.text for name in names)  # as XML requires
    assert not {"script", "img", "link"} & set(page.tags)
    assert not {"src", "href", "onload"} & page.attributes
    assert (page.tags.count("h1"), page.tags.count("svg")) == (1, charts)
    source = (manyview.folder / "report.html").read_text("utf-8")
    assert not any(word in source for word in ("nan,", "nan ", "inf,", "url(", "://"))


def test_text_and_json_give_the_same_scores(manyview):
    text = manyview("evaluate", *DATA)
    result = json.loads(manyview("evaluate", *DATA, "--json"))
    assert f"{100 * result['scores']['accuracy']['value']:.1f}% of the time" in text
    assert f"sole input, '{VIEW}' does best" in text
    assert "\x1b" not in text
    assert sorted(card["name"] for card in result["classes"]) == sorted(CLASSES)


def test_figures_are_files_of_valid_svg(manyview):
    manyview("evaluate", *DATA, "--repeats", "1", "--figures", "new/figures")
    texts = {
        file.stem: "".join(ElementTree.parse(file).getroot().itertext())
        for file in (manyview.folder / "new/figures").iterdir()
    }
    assert {"roc-curves", "precision-and-recall", "markers"} < set(texts)
    assert CLASSES[0] in texts["confusion-matrix"] and "20" in texts["confusion-matrix"]


def test_the_report_names_samples_only_on_request(manyview):
    def page(*words):
        manyview("evaluate", *DATA[1:], "--repeats", "1", "--report", "ids.html", *words)
        return (manyview.folder / "ids.html").read_text("utf-8")

    assert "Most often wrong" not in page()
    assert re.search(r"<td>s\d", page("--show-ids"))


def test_a_long_name_is_drawn_whole(manyview):
    name = "ENSG00000141510 tumour protein p53, isoform of the long and wordy kind"
    table = (manyview.folder / f"{VIEW}.csv").read_text("utf-8").replace(COLUMNS[2], f'"{name}"')
    (manyview.folder / "long.csv").write_text(table, "utf-8")
    manyview("evaluate", "long.csv", *DATA[2:], "--repeats", "1", "--figures", "long")
    for chart in ("markers", "effects-of-the-markers"):
        labels = ElementTree.parse(manyview.folder / f"long/{chart}.svg").findall(".//{*}text")
        (label,) = [label for label in labels if label.text and name in label.text]
        assert float(label.get("x")) > 6 * len(label.text)  # where it ends


def test_a_saved_model_gives_the_predictions_of_predict(manyview):
    manyview("train", *DATA, "-o", "saved")
    manyview("evaluate", *DATA[:4], "--model", "saved", "--predictions", "held.csv")
    with open(manyview.folder / "held.csv", encoding="utf-8") as file:
        held = [[line[0], *line[4:]] for line in csv.reader(file)]
    assert held == list(csv.reader(manyview("predict", "saved", *DATA[:2]).splitlines()))


def test_an_audit_takes_views_with_no_sample_in_common(manyview):
    (manyview.folder / "apart.csv").write_text("id,x,y\nq1,1,2\nq2,3,1\nq3,2,5\n")
    text = manyview("audit", "junk.csv", "apart.csv")
    assert "fewer than 20 samples" in text and "Nothing was flagged" not in text
    result = json.loads(manyview("audit", *DATA[:4], "--json", "--report", "audit.html"))
    assert result["rows"][0]["likely_label"] == CLASSES[0]
    assert "<b>bold" not in (manyview.folder / "audit.html").read_text("utf-8")
    assert "also an input" in manyview("audit", "junk.csv", "-o", "junk.csv", status=2)


def test_clusters_that_dissolve_are_not_called_stable(manyview):
    call = ["evaluate", "--task", "cluster", "--epochs", "2"]
    assert "stable?\n  Yes" in manyview(*call, DATA[0], "-k", "3")
    assert "stable?\n  Yes" not in manyview(*call, "junk.csv", "-k", "7")


def test_a_model_at_chance_is_called_unusable(manyview):
    assert "does not clearly beat chance" in manyview("evaluate", *DATA[1:])


def test_an_undefined_score_is_null_with_its_reason(manyview):
    options = ["--preset", "paper", "--learning-rate", "0.01", "--json"]
    score = json.loads(manyview("evaluate", *DATA, *options))["scores"]["set_size"]
    assert score["value"] is None
    assert "no prediction sets" in score["why_undefined"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["-k", "3"], "-k is for --task cluster"),
        (["--folds", "3", "--task", "cluster"], "--folds is for --task classify"),
        (["--report", "junk.csv"], "also an input"),
        (["--report", "out", "-o", "out"], "each its own path"),
        (["--predictions", "labels.csv"], "also an input"),
        (["--figures", "junk.csv"], "cannot make the folder"),
        (["--retrain", "--task", "cluster"], "--retrain is for --task classify"),
        (["--model", "model"], "--hidden is for training"),
    ],
)
def test_a_wrong_call_is_refused(manyview, words, message):
    assert message in manyview("evaluate", *DATA, *words, status=2)


def test_explain_lists_each_class_marker(manyview):
    manyview("train", *DATA, "-o", "model")
    call = ["explain", "model", *DATA[:4], "--top", "1"]
    lines = list(csv.DictReader(manyview(*call, "--verbatim").splitlines()))
    markers = {line["class"]: line["column"] for line in lines if line["class"] and line["column"]}
    assert markers == dict(zip(CLASSES, COLUMNS))

    (drivers,) = json.loads(manyview(*call, "--sample", "s4", "--json"))["classes"]
    assert (drivers["label"], drivers["rows"]) == (CLASSES[1], 1)
    assert drivers["columns"][0]["column"] == COLUMNS[1]
    assert "no sample has that ID" in manyview(*call, "--sample", "nobody", status=2)

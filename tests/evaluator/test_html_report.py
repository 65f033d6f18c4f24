import numpy as np
import pytest

from tbbench_eval.benchmarks.base import Errors
from tbbench_eval.report import html
from tbbench_eval.report.charts import box_plot
from tests.support.browser import open_page
from tests.support.datasets import driving_rows, write_driving_dataset
from tests.support.jsonl import write_jsonl
from tests.support.scoring import answered, run_eval

MARKUP = "</script><b id='marked'>&amp; {{ 1 }}</b><!--"


def write_page(folder, rows, records):
    dataset = write_driving_dataset(folder / "data", rows)
    page = folder / "report.html"
    result = run_eval(
        write_jsonl(folder / "p.jsonl", records), "--dataset", dataset, "--html", page
    )
    assert result.exit_code == 0, result.stderr
    return page


def test_the_page_shows_charts_and_filters_samples(tmp_path):
    rows = driving_rows(6)
    records = answered(rows)[:-1]
    records[-1]["prediction"] = MARKUP
    with open_page(write_page(tmp_path, rows, records).as_uri()) as page:
        assert (page.locator(".matrix").count(), page.locator("svg.box").count()) == (6, 3)
        assert page.locator(".matrix").last.locator(".hit").all_inner_texts() == ["100"] * 3
        page.click("#next")
        assert page.inner_text("#count") == "21-40 of 48"

        page.select_option("#outcome", "missing")
        assert page.locator("article code").all_inner_texts() == ["ego-tra-5"]
        page.select_option("#outcome", "")
        page.fill("#search", "marked")
        assert page.inner_text("article .prediction") == MARKUP
        assert page.locator("#marked").count() == 0
        page.wait_for_function("[...document.images].every(image => image.naturalWidth === 64)")
        assert page.locator("article img").count() == 8


def test_a_large_dataset_lists_a_spread_of_its_rows(tmp_path, monkeypatch):
    monkeypatch.setattr(html, "_MAX_LISTED", 50)
    rows = driving_rows(25, images=False)
    text = write_page(tmp_path, rows, answered(rows)).read_text()
    assert "50 of 200 rows are listed" in text
    assert '"rd-0"' in text and '"ego-tra-24"' in text and '"sr-0"' not in text


def test_a_wild_answer_does_not_squeeze_the_box():
    plot = box_plot(Errors("task", "meters", np.array([-20.0, -10, 0, 10, 20, 1e9])))
    assert plot.box[3] - plot.box[1] > 5
    assert plot.outliers == [100]
    assert "1 beyond the axis" in plot.caption


@pytest.mark.parametrize("errors", [[0.0], [3.0, 3.0], [-1e9, 1e9]])
def test_any_errors_fit_on_the_axis(errors):
    assert all(0 <= place <= 100 for place in box_plot(Errors("", "", np.array(errors))).box)

import re

from playwright.sync_api import expect

from tbbench_builders.pipeline.rejections import read_rejections
from tests.support.browser import open_page
from tests.support.building import built, rows_in
from tests.support.datasets import driving_rows, write_driving_dataset
from tests.support.viewing import serving

MARKUP = '<img src="data:," onerror="throw 1"><b>bold</b>'
TYPE_AT_ONCE = """keys => {
    for (const key of keys) document.dispatchEvent(new KeyboardEvent("keydown", { key }));
}"""


def settle(page):
    page.wait_for_selector("main[aria-busy=false]")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    settle(page)


def test_screening_from_the_keyboard_then_rebuilding(drive_sources, tmp_path):
    recipe, folder = tmp_path / "recipe.toml", tmp_path / "dataset"
    recipe.write_text(
        'config = "default"\nsplit = "test"\ndrives = "all"\n'
        "[tasks.other_turning.counts]\ngo_straight = 6\n"
        "[tasks.spatial_reasoning.counts]\nfront = 60\n"
    )

    def build():
        built({"av2": drive_sources["av2"]}, folder, "--recipe", recipe, "--jobs", 1)
        return [row["id"] for row in rows_in(folder) if row["task"] == "other_turning"]

    ids = build()
    with serving(folder) as url, open_page(url) as page:
        expect(page.locator("#count")).to_have_text("1 of 66")
        expect(page.locator("#synthetic")).to_be_visible()
        press(page, "End")
        expect(page.locator("#list li")).to_have_count(16)
        page.select_option("[name=task]", "other_turning")
        expect(page.locator("#row-id")).to_have_text(ids[0])
        expect(page.locator("#caption")).to_contain_text("Entity #1 turns")

        # The clip plays by itself, and the plot follows it.
        page.wait_for_function("() => document.querySelector('#frame').value > 0", polling=20)
        page.locator("#frame").fill("6")
        press(page, "ArrowRight")
        picture = page.locator("#frames img:visible")
        expect(picture).to_have_attribute("alt", "Frame 8")
        expect(picture).not_to_have_js_property("naturalWidth", 0)
        expect(page.locator(".body.entity-1:visible")).to_contain_class("frame-7")

        press(page, "x", "j", "x", "x", "u")
        assert read_rejections(folder / "rejected.json") == {ids[0], ids[2]}
        expect(page.locator("#row-id")).to_have_text(ids[3])
        expect(page.locator("#list .rejected code")).to_have_text([ids[0], ids[2]])

        expect(page).to_have_url(re.compile(f"id={ids[3]}"))
        page.reload()
        expect(page.locator("#count")).to_have_text("4 of 6")
        page.select_option("[name=status]", "rejected")
        expect(page.locator("#count")).to_have_text("1 of 2")
        page.get_by_role("button", name="Restore").click()
        expect(page.locator("#listed")).to_have_text("1 in rejected.json")
        page.select_option("[name=status]", "")
        settle(page)

        rebuilt = build()
        assert set(ids) - set(rebuilt) == {ids[2]}
        # The open page notices, and a key typed ahead rejects nothing.
        page.evaluate(TYPE_AT_ONCE, "jx")
        expect(page.locator("#error")).to_contain_text("rebuilt")
        expect(page.locator("#list code")).to_have_text(rebuilt)
        assert read_rejections(folder / "rejected.json") == {ids[2]}


def test_text_stays_text_and_faults_are_shown(tmp_path):
    rows = driving_rows(1, images=False)
    columns = ("id", "task", "question", "answer", "answer_text", "scene", "group")
    rows[0] |= dict.fromkeys(columns, MARKUP) | {"choices": [MARKUP]}
    write_driving_dataset(tmp_path, rows)
    write_driving_dataset(tmp_path, rows[:3], "other", "train")
    with serving(tmp_path, "other") as url, open_page(url) as page:
        expect(page.locator("#count")).to_have_text("1 of 3")
        expect(page.locator("#question")).to_have_text(MARKUP)
        expect(page.locator("img, b")).to_have_count(0)
        for absent in ("#synthetic", "#clip", "#plot", "#reject"):
            expect(page.locator(absent)).to_be_hidden()
        press(page, "x")
        expect(page.locator("#error")).to_contain_text("Only the driving rows")

        page.select_option("#split", "default/test (8)")
        press(page, "/", *"maneuver", "Enter")
        expect(page.locator("#count")).to_have_text("1 of 4")
        press(page, "/", *"jinx", "Enter")
        expect(page.locator("#count")).to_have_text("No rows")
        expect(page.locator("#row")).to_be_hidden()

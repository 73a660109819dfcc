"""The web page's puzzles, in a headless Chromium."""

import re
from urllib.parse import parse_qs, quote

import pytest
from playwright.sync_api import expect

import sandtide


def settle(page):
    page.wait_for_selector("#playground[aria-busy=false]")
    return page


def link(puzzle, text):
    return f"puzzle={puzzle}&input={quote(text)}"


def choices(page, menu):
    return page.eval_on_selector_all(f"#{menu} option", "all => all.map(one => one.value)")


def choose(page, menu, value):
    page.select_option(f"#{menu}", value)
    return settle(page)


def point(page, row, col):
    box = page.locator("#board").bounding_box()
    side = box["width"] / int(page.input_value("#cols"))
    return box["x"] + (col + 0.5) * side, box["y"] + (row + 0.5) * side


def test_answers_equal_the_commands(visit, command, tmp_path):
    page = visit()
    assert page.input_value("#puzzle") == "hedgehog" and page.inner_text("#answer").isdigit()
    puzzles = choices(page, "puzzle")
    assert len(puzzles) == len(re.findall('"name"', command("puzzles", "--json").stdout))
    for puzzle in puzzles:
        choose(page, "puzzle", puzzle)
        for more in [
            ["--count", 5],
            ["--kind", "largest", "--size", "10x10" if puzzle == "oranges" else "50x50"],
        ]:
            assert command("generate", puzzle, "--seed", 1, "-o", puzzle, *more).returncode == 0
        for path in (tmp_path / puzzle).glob("*.in"):
            page.fill("#input", path.read_text())
            expected = path.with_suffix(".out").read_text().rstrip()
            assert settle(page).text_content("#answer") == expected, path


def test_a_wide_front_takes_the_vector_kernels(visit, command):
    text = command("generate", "sandcastle", "--kind", "largest", "--size", "400x400").stdout
    page = choose(visit(), "puzzle", "sandcastle")
    page.evaluate("text => { input.value = text; input.dispatchEvent(new Event('input')) }", text)
    assert settle(page).inner_text("#answer") == sandtide.solve("sandcastle", text).strip()
    expect(page.locator("#link-note")).to_contain_text("too long")


def test_drawing_by_mouse_touch_and_keys_and_undoing_it(visit):
    page = visit(link("boj-3055", "3 4\nS...\n....\n...D\n"))

    def shows(rows, answer):
        assert settle(page).input_value("#input").split()[2:] == rows.split()
        assert page.inner_text("#answer") == answer

    page.mouse.move(*point(page, 0, 1))
    page.mouse.down()
    page.mouse.move(*point(page, 2, 1))
    page.mouse.up()
    shows("SX.. .X.. .X.D", "KAKTUS")
    page.click("#undo")
    shows("S... .... ...D", "5")
    page.touchscreen.tap(*point(page, 1, 1))
    page.touchscreen.tap(*point(page, 0, 0))
    shows("S... .X.. ...D", "5")
    page.focus("#board")
    for key in ["ArrowRight", "ArrowRight", "d", "ArrowDown", "ArrowDown", "*"]:
        page.keyboard.press(key)
    shows("S.D. .X.. ..*.", "2")
    page.keyboard.press("Control+z")
    shows("S.D. .X.. ....", "2")
    page.fill("#cols", "2")
    page.press("#cols", "Tab")
    shows("S. .X .D", "3")

    expect(page).to_have_url(re.compile("3%202"))
    state = parse_qs(page.url.split("#")[1])
    assert state == {"puzzle": ["hedgehog"], "input": ["3 2\nS.\n.X\n.D\n"]}
    page.reload()
    shows("S. .X .D", "3")


@pytest.mark.parametrize("text", ["2 3\nS.D\n.?.\n", "2 2\nSD\n", "", "1 2\n<b>"])
def test_bad_input_gets_the_commands_message_at_its_place(visit, command, text):
    page = visit(link("hedgehog", text))
    message = page.inner_text("#error-message")
    assert command("solve", "hedgehog", text=text).stderr == f"error: standard input: {message}\n"
    assert page.inner_text("#answer") == ""
    line, column = map(int, re.findall(r"\d+", message)[:2])
    page.click("#error-go")
    before = text[: page.evaluate("document.activeElement.selectionStart")].split("\n")
    assert (len(before), len(before[-1]) + 1) == (line, column)


def test_a_bad_link_says_so(visit):
    assert "no puzzle `nonsense`" in visit("puzzle=nonsense&input=1").inner_text("#error")


def test_steps_light_the_method_and_show_the_queue(visit):
    page = visit(link("hedgehog", "2 4\nS..D\n.X.*\n"))

    def after(button):
        page.click(button)
        newest = settle(page).locator("#queues li:last-child").all_inner_texts()
        return page.inner_text("#code [aria-current=true]").split()[0], newest

    water, walker = "minute 1, 1 cell (2,3)", "minute 1, 2 cells (1,2) (2,1)"
    assert after("#forward") == ("spread", [water, "minute 0, 1 cell (1,1)"])
    assert after("#forward") == ("move", [water, walker])
    assert after("#back")[0] == "spread"
    page.click("#play")
    expect(page.locator("#caption")).to_contain_text("The answer is KAKTUS")
    expect(page.locator("#play")).to_have_text("Play")


def test_cells_show_their_counts_and_minutes(visit):
    def written(puzzle, text, steps):
        page = visit(link(puzzle, text))
        page.evaluate("CanvasRenderingContext2D.prototype.fillText = (t) => t && texts.push(t); 0")
        for _ in range(steps):
            page.evaluate("texts = []")
            page.click("#forward")
            settle(page)
        return page.evaluate("texts")

    castle = "3 4\n....\n.18.\n....\n"
    assert written("sandcastle", castle, 1) == ["7/1", "7/8"]
    assert written("sandcastle", castle, 3) == ["1", "8/8"]
    assert written("hedgehog", "1 6\n*.XS.D\n", 2) == ["1", "0", "S", "1", "D"]


def test_a_mistake_opens_where_it_parts_from_the_rule(visit):
    page = choose(visit(), "mistake", "tie-wins")
    assert page.inner_text("#answer") == "KAKTUS"
    assert len("".join(page.input_value("#input").split()[2:])) <= 6
    assert "first parts from the right rule in minute 1" in page.inner_text("#lesson")
    assert page.inner_text("#wrong-title") == "With the mistake: 2"
    assert page.inner_text("#code [aria-current=true]").startswith("move")


def test_every_mistake_is_shown_and_all_is_said_in_korean(visit):
    page = visit("lang=ko")
    assert "언어 모델이 작성" in page.inner_text("#playground")
    seen = set()
    for puzzle in choices(page, "puzzle"):
        choose(page, "puzzle", puzzle)
        page.locator("#beat").fill(page.get_attribute("#beat", "max"))
        parts = "#question, #brushes, #legend, #code, #queues, #kind, #mistake, #caption"
        text = " ".join(settle(page).locator(parts).all_text_contents())
        assert not re.findall(r"[a-z{}]{2,}", text.replace("inf", "")), puzzle
        for mistake in set(choices(page, "mistake")[1:]) - seen:
            seen.add(mistake)
            assert "정답은" in choose(page, "mistake", mistake).inner_text("#lesson"), mistake
    assert len(seen) > 50


def test_nothing_sticks_out_on_a_phone(visit):
    for state in ["", "puzzle=iceberg&mistake=in-place&lang=ko", "view=study"]:
        page = visit(state, width=360, height=700)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, state

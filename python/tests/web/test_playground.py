"""The web page's puzzles, in a headless Chromium."""

import re
from functools import partial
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
    assert state == {"puzzle": ["hedgehog"], "input": ["3 2\nS.\n.X\n.D\n"], "lang": ["en"]}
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


def test_the_rescan_runs_beside_the_queue_and_both_count_their_cells(visit):
    page = visit(link("tomatoes", "5 2\n1 0 0 0 0\n-1 -1 -1 -1 -1\n"))
    page.check("#rescan")

    def counts():
        titles = settle(page).locator("#right-title, #wrong-title").all_inner_texts()
        return [int(re.search(r"\d+", title)[0]) for title in titles]

    assert counts() == [0, 0] and page.is_visible("#wrong-board")
    page.click("#forward")
    assert counts() == [1, 10]
    page.locator("#beat").fill(page.get_attribute("#beat", "max"))
    assert counts() == [5, 50]
    expect(page).to_have_url(re.compile("rescan=1"))
    page.reload()
    assert settle(page).is_checked("#rescan")


@pytest.mark.parametrize("size", [(1280, 600), (360, 640)])
def test_a_refused_text_stays_and_its_message_is_on_screen(visit, size):
    page, pasted = visit("", *size), "3 2\n0 0 1\n0 0 0\n"
    page.fill("#input", pasted)
    expect(settle(page).locator("#error-message")).to_be_in_viewport(ratio=1)
    assert choose(page, "mistake", "tie-wins").input_value("#input") == pasted
    assert choose(page, "puzzle", "tomatoes").input_value("#input") == pasted
    assert page.inner_text("#answer") == "3"


def test_the_address_keeps_the_grid_in_the_study_and_english_in_a_korean_browser(visit):
    grid = "1 3\nS.D\n"
    page = visit(link("hedgehog", grid))
    page.click("#open-study")
    expect(page).to_have_url(re.compile("view=study"))
    other = visit(page.url.split("#")[1], locale="ko-KR")
    other.click("#open-playground")
    assert settle(other).input_value("#input") == grid
    assert other.inner_text("#play") == "Play" != visit(locale="ko-KR").inner_text("#play")


def test_a_swipe_over_the_grid_scrolls_and_draws_nothing(visit):
    page = visit(link("hedgehog", "6 6\nS....D\n" + "......\n" * 5), width=360, height=640)
    before = page.input_value("#input")
    page.locator("#board").scroll_into_view_if_needed()
    scrolled, (x, y) = page.evaluate("scrollY"), point(page, 4, 2)
    touch = partial(page.context.new_cdp_session(page).send, "Input.dispatchTouchEvent")
    touch({"type": "touchStart", "touchPoints": [{"x": x, "y": y}]})
    for distance in range(10, 160, 10):
        touch({"type": "touchMove", "touchPoints": [{"x": x, "y": y - distance}]})
    touch({"type": "touchEnd", "touchPoints": []})
    page.wait_for_function(f"scrollY > {scrolled}")
    assert settle(page).input_value("#input") == before


@pytest.mark.parametrize("width", [1280, 360])
@pytest.mark.parametrize("lang", ["en", "ko"])
def test_the_grid_and_the_buttons_hold_still_while_one_steps(visit, width, lang):
    page = visit(f"lang={lang}", width=width)
    tops = "[board, forward].map(part => part.getBoundingClientRect().top + scrollY)"
    start = page.evaluate(tops)
    for _ in range(int(page.get_attribute("#beat", "max"))):
        page.click("#forward")
        assert settle(page).evaluate(tops) == start


def test_a_long_queue_is_all_there(visit):
    page = visit(link("tomatoes", "20 10\n" + ("1 0 " * 10 + "\n") * 10), width=360)
    assert page.inner_text("#queues").count("(") == 100
    page.click("#forward")
    newest = settle(page).locator("#queues li").last
    page.locator("#queues ol").scroll_into_view_if_needed()
    expect(newest).to_be_in_viewport()
    assert page.eval_on_selector("#queues ol", "list => getComputedStyle(list).overflowY") == "auto"


@pytest.mark.parametrize(("lang", "words"), [("en", "a tie loses"), ("ko", "동시 도착은 실패")])
def test_a_tie_is_explained_in_words(visit, lang, words):
    page = visit(link("hedgehog", "2 3\nS.D\nX*X\n") + f"&lang={lang}")
    page.click("#forward")
    settle(page).click("#forward")
    assert words in settle(page).inner_text("#caption")


@pytest.mark.parametrize("more", ["", "&mistake=tie-wins"])
def test_no_replay_walks_on_through_the_den(visit, more):
    page = visit(link("hedgehog", "1 5\nSD...\n") + more)
    page.locator("#beat").fill(page.get_attribute("#beat", "max"))
    assert "(1,3)" not in settle(page).inner_text("#queues")

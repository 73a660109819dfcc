"""The puzzles in Korean, and the catalog that holds it."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

CRATES = Path(__file__).parents[2] / "crates"
CATALOG = json.loads((CRATES / "sandtide-text/src/korean.json").read_text("utf-8"))
LITERAL = r'"(?:\\.|[^"\\])*"'
NO_LITERAL = """(?s)r#".*?"#|'"'"""
HEDGEHOG = "2 4\nS..D\n.X.*\n"


def literals(pattern):
    found = set()
    for path in CRATES.glob("*/src/**/*.rs"):
        code = re.sub(r"(?m)^ *//.*", "", path.read_text("utf-8").split("#[cfg(test)]\nmod t")[0])
        found.update(re.findall(pattern, re.sub(NO_LITERAL, "", code), re.DOTALL))
    return {
        re.sub(r"\\\n\s*", "", it)[1:-1].replace('\\"', '"').replace("\\n", "\n") for it in found
    }


def gaps(text):
    return set(re.findall(r"{(\w+)", text))


def run(*words, text=HEDGEHOG, **variables):
    command = [sys.executable, "-m", "sandtide", *words]
    options = {"capture_output": True, "encoding": "utf-8", "env": os.environ | variables}
    done = subprocess.run(command, input=text, **options)
    return done.stdout + done.stderr


def test_every_sentence_has_its_korean():
    said = literals(rf"\b(?:say!|word)\(\s*({LITERAL})")
    assert len(said) > 200 and said - set(CATALOG) == set()


def test_the_catalog_holds_no_sentence_that_is_gone():
    # `counted` and `numbered` make their keys from a noun.
    sentences = {key for key in CATALOG if len(key.split()) > 3}
    assert sentences - literals(LITERAL) == set()


def test_the_korean_has_no_gap_that_would_stay_empty():
    nouns = {"hazard", "walker", "source", "wall", "den", "tick"}
    assert [key for key, text in CATALOG.items() if gaps(text) - gaps(key) - nouns] == []
    assert [key for key, text in CATALOG.items() if gaps(key) - gaps(text) - nouns] == []


def test_the_flag_and_the_locale_both_give_korean():
    words = "play", "hedgehog"
    korean = run(*words, "--lang", "ko")
    assert "고슴도치" in korean and "hedgehog" not in korean
    assert run(*words, LANGUAGE="", LC_ALL="ko_KR.UTF-8") == korean
    assert run(*words, "--lang", "en", LANGUAGE="ko") == run(*words)


def test_an_answer_and_json_stay_as_programs_expect_them():
    assert run("solve", "hedgehog", "--lang", "ko") == "KAKTUS\n"
    assert run("solve", "hedgehog", "--json", LANGUAGE="ko") == run("solve", "hedgehog", "--json")


def test_bad_input_is_explained_in_korean():
    assert re.search(
        "2번째 줄.*알 수 없는 기호", run("solve", "hedgehog", "--lang", "ko", text="1 2\nS?\n")
    )


def test_a_check_speaks_korean_and_says_who_wrote_it(tmp_path):
    source = (Path(__file__).parent / "check/solutions/hedgehog.py").read_text()
    (tmp_path / "a.py").write_text(source.replace('"*S"', '"S*"'))
    text = run("check", "hedgehog", str(tmp_path / "a.py"), "--lang", "ko")
    prose = [line for line in text.splitlines() if "sandtide" not in line]
    assert "언어 모델" in text and not re.findall("[a-z]{3,}", " ".join(prose))

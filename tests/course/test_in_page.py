"""The code that checks an answer in the page. `tests/site` runs it in a browser."""

import json
import subprocess
import sys

import pytest

from lecture_code.course.dependencies import relied_on, statements
from lecture_code.course.in_page import MOST_CHARACTERS, check_in_page, runs_in_page
from tests.course.notebooks import ROOT
from tests.course.slips import SLIPS, named_hints, right, set_of, wrong


def notebook(name, **answers):
    content = json.loads((ROOT / "exercises" / f"{name}.ipynb").read_bytes())
    for cell in content["cells"]:
        cell["source"] = answers.get(cell["id"], cell["source"])
    return json.dumps(content)


def check(question_id, answer, **earlier):
    answers = {question_id: answer, **earlier}
    return check_in_page(notebook(set_of(question_id), **answers), question_id)


def test_the_questions_that_run_in_the_page_each_have_a_slip_to_test(solutions):
    found = [q.id for q in solutions.checked if runs_in_page(q, solutions.notebook.cells)]
    assert found == [question for question in SLIPS if set_of(question) == solutions.name]


def test_every_question_has_a_hint(solutions):
    for question in solutions.checked + solutions.prose:
        hint = solutions.cell(f"{question.id}-hint").source
        assert hint.startswith("<details><summary>Hint</summary>\n\n"), question.id


@pytest.mark.parametrize("question", SLIPS)
def test_a_slip_gets_its_hint(question):
    assert check(question, wrong(question))["message"] in named_hints(question)


def test_only_what_an_answer_relies_on_runs():
    earlier = statements("from a import b, c\nd = b\ndef e(c):\n    return c + f\nf = d\ng = 1")
    assert relied_on("def h(g):\n    return e(g)", earlier) == [0, 2, 3, 4]


def test_an_earlier_answer_can_be_used_and_its_faults_stay_its_own():
    helper = "def outer(x):\n    return np.outer(x, x)\n"
    answer = right("update_one").replace("np.outer(x, x)", "outer(x)")
    assert check("update_one", answer, three_lines=helper)["verdict"] == "right"

    result = check("update_one", answer, three_lines=f"{helper}1 / 0")
    assert result["verdict"] == "right"
    assert result["printed"].startswith("Your earlier answer three_lines raised ZeroDivisionError")

    unused = {"three_lines": "def (", "completed_square": "raise SystemExit"}
    assert check("update_one", right("update_one"), **unused)["printed"] == ""


def test_nothing_is_left_from_the_last_check():
    assert check("update_one", right("update_one"))["verdict"] == "right"
    assert "'update_one' is not defined" in check("update_one", "")["message"]


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ("a = 1\nb = 1 / 0", "Line 2 raised ZeroDivisionError"),
        ("a = 1\nif a\n    b = 2", "SyntaxError: expected ':' (your answer, line 2)"),
        ("raise SystemExit", "Line 1 raised SystemExit"),
        ("import no_such_library", "answer in the notebook"),
        ("def noise_update():\n    pass", "could not be checked"),
    ],
)
def test_an_error_names_its_cause(answer, words):
    result = check("noise_update", answer)
    assert result["verdict"] == "error"
    assert words in result["message"]


def test_an_expression_on_the_last_line_shows_its_value():
    assert check("noise_update", "n\nprint(1)\n(n + p) / 2")["printed"] == "1\nn/2 + p/2"


def test_a_flood_of_output_is_cut_short():
    printed = check("noise_update", "for i in range(10**5):\n    print(i)")["printed"]
    assert printed.startswith("0\n1\n")
    assert printed[MOST_CHARACTERS:] == "\n[The rest is left out.]"


def test_demonstrations_run_as_far_as_they_can_without_scipy():
    script = """
import json, sys
sys.modules.update(scipy=None, pandas=None, matplotlib=None)
from lecture_code.course.in_page import check_in_page
print(json.dumps([check_in_page(*case)["demonstration"] for case in json.load(sys.stdin)]))"""
    cases = [(notebook(set_of(q), **{q: right(q)}), q) for q in ("update_one", "future_draws")]
    output = subprocess.check_output(
        [sys.executable, "-c", script], input=json.dumps(cases), text=True
    )
    whole, partial = json.loads(output)
    assert [line.split()[0] for line in whole.splitlines()] == ["forwards", "backwards"]
    assert partial.startswith("correlation: 0.")
    assert partial.endswith("that this page cannot run.")

"""The score of the trivia challenge."""

import pytest
from playwright.sync_api import expect

from tests.site.audit import PHONE
from tools.browser import visit


@pytest.fixture
def trivia(tab, served):
    tab.set_viewport_size(PHONE)
    visit(tab, f"{served}/book/part1/05-gibbs.html")
    return tab.locator("#the-trivia-challenge")


def pick(question, kind):
    question.locator(f".answer.{kind} > button").first.press("Enter")


def test_only_the_first_answer_to_each_question_counts(tab, trivia):
    score = trivia.get_by_role("status")
    first, second, *others = trivia.locator(".question").all()
    pick(tab.locator("#self-test .question").first, "right")
    expect(score).to_have_text("Score: 0 of 0, with 12 to go")

    for kind in ("wrong", "right"):
        pick(first, kind)
        expect(score).to_have_text("Score: 0 of 1, with 11 to go")
    for kind in ("right", "right", "right", "wrong"):
        pick(second, kind)
        expect(score).to_have_text("Score: 1 of 2, with 10 to go")
    expect(score).to_be_in_viewport()
    for question in others:
        pick(question, "right")
    expect(score).to_have_text("Final score: 11 of 12")

    trivia.get_by_role("button", name="Start again").click()
    expect(trivia.locator(".reason:visible")).to_have_count(0)
    pick(first, "right")
    expect(score).to_have_text("Score: 1 of 1, with 11 to go")

"""Plain Markdown that Jupyter's way of finding maths cannot break."""

import pytest

from book._ext import plain

WORDS = {("eq", "e"): "(1.1)", ("term", "prior"): "prior"}


def test_in_a_box_each_formula_takes_one_line():
    text = ":::{note}\nIf $a\n= b$,\n\n$$\nx % half\n\n= 5\\%\n$$ (e)\nthen stop.\n:::"
    assert plain.convert(text, WORDS).split("\n>\n") == [
        "> **Note**",
        "> If $a = b$,",
        r"> $$x = 5\%\tag{1.1}$$",
        "> then stop.",
    ]


def test_a_formula_and_a_box_stay_in_their_list_item():
    text = "1. Let\n\n   $$\n   x\n   $$\n\n   :::{tip}\n   $$\n   y\n   $$\n   :::\n2. Stop."
    expected = "1. Let\n\n   $$x$$\n\n   > **Tip**\n   >\n   > $$y$$\n\n2. Stop."
    assert plain.convert(text, {}) == expected


def test_two_boxes_stay_apart():
    text = ":::{note}\nOne.\n:::\n:::{tip}\nTwo.\n:::"
    assert plain.convert(text, {}).split("\n\n") == [
        "> **Note**\n>\n> One.",
        "> **Tip**\n>\n> Two.",
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"From \$5 to \$6.", r"From <span>\$</span>5 to <span>\$</span>6."),
        ("The $i$th row.", "The $i$&#8288;th row."),
        ("| $\\|x\\|$ |\n|---|", "| $\\vert{}x\\vert{}$ |\n|---|"),
        ("```{math}\n:label: e\nx\n\ny\n```", "$$\nx\ny\n\\tag{1.1}$$"),
        ("(target)=\n## The {term}`prior`", "## The prior"),
    ],
)
def test_what_a_viewer_would_misread_is_rewritten(text, expected):
    assert plain.convert(text, WORDS) == expected


@pytest.mark.parametrize(
    "text", ["`$a  %b$` and `` {term}`prior` ``", "```md\n{term}`prior`\n$$\nx\n$$ (e)\n```"]
)
def test_markup_in_code_is_left_alone(text):
    assert plain.convert(text, WORDS) == text


def test_a_reference_is_a_link_where_it_has_somewhere_to_lead():
    text = "{term}`Priors <Prior>`, {term}`prior`, {eq}`e`"
    links = {("term", "prior"): "g.html#p"}
    assert plain.convert(text, WORDS, links) == "[Priors](g.html#p), [prior](g.html#p), (1.1)"

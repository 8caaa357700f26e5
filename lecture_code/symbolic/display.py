"""Rows of maths and words, as Markdown that a notebook and the book can both show."""

from dataclasses import dataclass
from typing import TypeAlias

from lecture_code.symbolic.expression import Expression
from lecture_code.symbolic.latex import latex, pieces

Row: TypeAlias = tuple[list[str], str]  # Pieces of LaTeX, and the Markdown that goes beside them.

# The styles are inline because a downloaded notebook has no style sheet. On a narrow screen
# the words drop below their line, and the line wraps between its pieces.
_BOARD = "display:block;padding:0.2em 0.7em;border:1px solid #8885;border-radius:0.4em"
_ROW = "display:flex;flex-wrap:wrap;align-items:center;gap:0 1.5em;padding:0.15em 0"
_RULE = ";border-top:1px solid #8883"
_MATHS = "flex:3 1 28em;line-height:2.9;word-spacing:-0.2em;padding-left:1em;text-indent:-1em"
_WORDS = "flex:1 1 13em;font-size:0.88em;line-height:1.4;padding:0.3em 0"

_FACTS = {
    "full_rank": "has full column rank",
    "centred": "is centred",
    "invertible": "is invertible",
    "positive_definite": "is symmetric and positive definite",
}


@dataclass(frozen=True, repr=False)
class Rows:
    """What a notebook shows for a derivation or for its assumptions."""

    rows: tuple[Row, ...]

    def __repr__(self) -> str:
        return "\n".join(" ".join(maths) for maths, _ in self.rows)

    def _repr_markdown_(self) -> str:
        rows = []
        for i, (maths, words) in enumerate(self.rows):
            line = " ".join(rf"$\displaystyle {{}}{piece}$" for piece in maths)
            cells = _cell(_MATHS, line) + _cell(_WORDS, words)
            rows.append(_span(_ROW + (_RULE if i else ""), cells))
        # Markdown is read inside a span, and one paragraph brings no margins between the rows.
        return _span(_BOARD, "\n".join(rows))


def given(*symbols: Expression) -> Rows:
    """Show what is assumed of some symbols, and how some names are defined."""
    assumed = [_assumption(symbol) for symbol in symbols if symbol.op != "name"]
    rows: list[Row] = [([], "**Assumed:** " + "; ".join(assumed) + ".")] if assumed else []
    for name in (symbol for symbol in symbols if symbol.op == "name"):
        first, *rest = pieces(name.args[0])
        sign = "".join(f"Taken to be {fact}." for fact in name.facts)
        rows.append(([name.label, f"= {first}", *rest], sign))
    return Rows(tuple(rows))


def _assumption(symbol: Expression) -> str:
    if symbol.op == "matrix":
        shape = r" \times ".join("1" if size is None else size.label for size in symbol.shape)
        facts = [words for fact, words in _FACTS.items() if fact in symbol.facts]
        phrases = [f"${symbol.label}$ is ${shape}$", *facts]
        return " and ".join(filter(None, (", ".join(phrases[:-1]), phrases[-1])))
    if symbol.op not in ("size", "scalar"):
        raise ValueError("given shows symbols and names; put other expressions in a Derivation.")
    if not symbol.args:
        return f"${symbol.label}$ is real"
    return f"${symbol.label} {'<' if 'below' in symbol.facts else '>'} {latex(symbol.args[0])}$"


def _span(style: str, content: str) -> str:
    return f'<span style="{style}">{content}</span>'


def _cell(style: str, content: str) -> str:
    # VS Code sees no maths straight after a tag, so an invisible word joiner goes between them.
    content = f"&#8288;{content}" if content.startswith("$") else content
    # The closing break takes no room, and keeps the lines apart in viewers that strip styles.
    return _span(style, f"{content}<br>") if content else ""

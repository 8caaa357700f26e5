"""Citations as statistics journals print them: Hoff (2009), or (Hoff, 2009).

The bibliography is looked up by surname, so it puts surnames first and is sorted by them.
"""

# Pybtex has no type annotations.
# mypy: disable-error-code="import-untyped"

import unicodedata
from dataclasses import dataclass, field

from pybtex import plugin as pybtex_plugin
from pybtex.database import Person
from pybtex.richtext import Text
from pybtex.style.formatting.plain import Style as PlainStyle
from pybtex.style.sorting.author_year_title import SortingStyle
from sphinx.application import Sphinx
from sphinxcontrib.bibtex.plugin import register_plugin
from sphinxcontrib.bibtex.style.referencing import BracketStyle
from sphinxcontrib.bibtex.style.referencing.author_year import AuthorYearReferenceStyle


def _round() -> BracketStyle:
    return BracketStyle(left="(", right=")", sep="; ")


@dataclass
class RoundBrackets(AuthorYearReferenceStyle):
    bracket_parenthetical: BracketStyle = field(default_factory=_round)
    bracket_textual: BracketStyle = field(default_factory=_round)
    bracket_year: BracketStyle = field(default_factory=_round)


class AsPrinted(SortingStyle):  # type: ignore[misc]
    """Pybtex sorts a name's TeX, in which a brace or an accent comes outside the alphabet."""

    def person_key(self, person: Person) -> str:
        printed = Text.from_latex(super().person_key(person)).render_as("text")
        letters = unicodedata.normalize("NFKD", printed)
        return "".join(letter for letter in letters if not unicodedata.combining(letter))


class SurnamesFirst(PlainStyle):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(name_style="lastfirst", sorting_style=AsPrinted, abbreviate_names=True)


def setup(app: Sphinx) -> None:
    pybtex_plugin.register_plugin("pybtex.style.formatting", "surnames_first", SurnamesFirst)
    register_plugin("sphinxcontrib.bibtex.style.referencing", "round_brackets", RoundBrackets)

"""From a formula and a data frame to X and y, and from new rows to the same columns.

formulaic supplies the grammar, the transforms, the contrasts and the rule that keeps X of full
rank. This package checks each step between them, since a real table can turn a sensible formula
into a model that nobody meant.

`syntax` reads the formula into terms, each a product of an `expression` or several on the columns
of a `table`. `variable` evaluates an expression and `coding` turns its values into columns; a
`factor` keeps both for new rows. `layout` multiplies factors into X, and `design` runs these steps.
`powers` tells which terms are below which, for selection.
"""

from lecture_code.formula.design import Design, build
from lecture_code.formula.layout import Term, margins

__all__ = ["Design", "Term", "build", "margins"]

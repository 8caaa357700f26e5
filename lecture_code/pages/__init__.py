"""What the book's notebooks use to show figures, sliders, tables, source code and numbers.

Each call displays something that reads well in Jupyter and that nbval can compare.
"""

from lecture_code.pages.figures import figure, number_figures, slider
from lecture_code.pages.text import quote, setup, source, table

__all__ = ["figure", "number_figures", "quote", "setup", "slider", "source", "table"]

"""The terms that may enter a model, and which of them need which."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from lecture_code.model import LinearModel
from lecture_code.names import listing

if TYPE_CHECKING:
    from lecture_code.formula import Design, Term

Integers = NDArray[np.integer[Any]]
Members = NDArray[np.bool_]  # a row for each model and a column for each term: whether it is in


@dataclass(frozen=True, eq=False)
class Terms:
    """Terms with their columns in X. A term's `parents` must be in any model that holds it.

    They are all the terms below it that the formula lists: its main effects and its lower powers.
    Parents come before their children, and otherwise wide terms come first, which is the cheapest
    order to enumerate in. `shown` lists the terms in the order of the model.
    """

    names: tuple[str, ...]
    columns: tuple[tuple[int, ...], ...]
    parents: tuple[tuple[int, ...], ...]

    @classmethod
    def of(cls, model: LinearModel, fixed: Sequence[int]) -> "Terms":
        """The terms of a model, apart from the columns that are in every model."""
        if model.design is None:
            free = sorted(set(range(model.p)) - set(fixed))
            names = tuple(model.names[j] for j in free)
            return cls(names, tuple((j,) for j in free), ((),) * len(free))
        lower = _free_terms(model.design, set(fixed))
        terms = sorted(lower, key=lambda term: (len(lower[term]), -len(term.columns)))
        place = {term: i for i, term in enumerate(terms)}
        parents = tuple(tuple(sorted(place[other] for other in lower[term])) for term in terms)
        return cls(tuple(t.name for t in terms), tuple(t.columns for t in terms), parents)

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def widths(self) -> Integers:
        """The number of columns of each term."""
        return np.array([len(columns) for columns in self.columns])

    @cached_property
    def shown(self) -> Integers:
        return np.argsort([columns[0] for columns in self.columns])

    @cached_property
    def edges(self) -> Integers:
        """Each pair of a child and a parent; shape (2, pairs)."""
        pairs = [(child, i) for child, parents in enumerate(self.parents) for i in parents]
        return np.array(pairs, dtype=int).reshape(-1, 2).T

    def with_parents(self, members: Members) -> Members:
        """These models, with every missing parent added."""
        complete = members.copy()
        for child, parent in self.edges.T:
            complete[..., parent] |= members[..., child]
        return complete

    def label(self, members: Members) -> tuple[str, ...]:
        """The names of the terms in one model."""
        return tuple(self.names[i] for i in self.shown if members[i])

    def count(self, limit: int) -> int:
        """How many models respect the hierarchy, or some number above `limit` if more do."""
        # Terms with equally many parents never need one another, so they combine freely.
        if (at_least := 1 << max(Counter(map(len, self.parents)).values())) > limit:
            return at_least
        parents = [frozenset(parents) for parents in self.parents]

        @cache
        def completions(undecided: frozenset[int]) -> int:
            children = Counter(i for child in undecided for i in parents[child] & undecided)
            if not children:
                return 1 << len(undecided)
            root = max(children, key=children.__getitem__)  # an ancestor would have more
            with_root = completions(undecided - {root})
            if with_root > limit:
                return with_root
            rest = frozenset(i for i in undecided - {root} if root not in parents[i])
            return with_root + completions(rest)

        return completions(frozenset(range(len(self))))


def _free_terms(design: "Design", fixed: set[int]) -> dict["Term", list["Term"]]:
    """The terms that are not in every model, each with those of them that it needs."""
    lower = design.lower_terms()
    always = [term for term in design.terms if fixed.intersection(term.columns)]
    for term in always:
        needed = [*lower[term], term]
        if absent := [design.names[j] for t in needed for j in t.columns if j not in fixed]:
            raise ValueError(
                f"flat puts {term.name!r} in every model, but leaves out {listing(absent)}. A term "
                "enters whole, with its main effects and lower powers, so add those to flat."
            )
    _require_own_margins(design, always)
    return {
        term: [other for other in below if other not in always]
        for term, below in lower.items()
        if term not in always
    }


def _require_own_margins(design: "Design", always: list["Term"]) -> None:
    """Raise if a term's columns make sense only beside a term that it does not contain.

    In a:x + b:x, both terms imply the slope of x. The first gets that column, and b:x without it
    would force the slope of its baseline group to zero.
    """
    from lecture_code.formula import margins

    owners: dict[frozenset[str], Term] = {}
    for term in design.terms:
        for margin in margins(term.factors, term.groups):
            owner = owners.setdefault(margin, term)
            if not (owner.factors <= term.factors or owner in always):
                shared = ":".join(sorted(margin)) or "the intercept"
                raise ValueError(
                    f"The terms {owner.name!r} and {term.name!r} both imply {shared}, so the "
                    "second alone would depend on the choice of baseline. Add "
                    f"{shared} to the formula."
                )

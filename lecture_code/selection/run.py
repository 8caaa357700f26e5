"""One run of the chains: what they do in a round, and the record that they leave."""

import numpy as np

from lecture_code.arrays import Array
from lecture_code.selection import convergence
from lecture_code.selection.candidates import Candidates
from lecture_code.selection.chains import Chains
from lecture_code.selection.jumps import Jumps, Proposal, Returns
from lecture_code.selection.scouting import scout
from lecture_code.selection.visits import Snapshot, Visits, snapshot

SCANS_A_ROUND = 10
FEWEST_ROUNDS = 4  # after the warm-up
_FEWEST_CHAINS, _MOST_CHAINS = 32, 128
_CHAIN_CELLS = 2**21  # wide problems get fewer chains, as each has to warm up
_STRAYS = 8  # a few stuck chains are freed by the one jump of each round
_EXAMPLES = 2048  # recent models from which to learn the jumps


class Run:
    """Chains that start where the scouts ended, and advance a round at a time.

    They jump once a round, and before every scan once they have been seen to stick.
    """

    def __init__(self, candidates: Candidates, rng: np.random.Generator) -> None:
        self._candidates, self._rng = candidates, rng
        count = int(np.clip(_CHAIN_CELLS // candidates.width**2, _FEWEST_CHAINS, _MOST_CHAINS))
        self.chains = Chains(candidates, count, rng)
        self._scouted = snapshot(scout(self.chains, rng))
        self._snapshots: list[Snapshot] = []
        self._averages: list[Array] = []
        self._proposals: list[Proposal] = []
        self._sticky, self._unsettled = False, 1
        self.chains.tune(np.ones(len(candidates.terms)))

    @property
    def rounds(self) -> int:
        """How many rounds have been run."""
        return len(self._averages)

    @property
    def kept(self) -> int:
        """The rounds after the warm-up, which grows so that slow chains forget their starts."""
        return max(self.rounds - max(self._unsettled, self.rounds // 5), 1)

    @property
    def averages(self) -> Array:
        """Each term's mean probability given the others; shape (kept rounds, terms, chains)."""
        return np.array(self._averages[-self.kept :])

    @property
    def snapshots(self) -> list[Snapshot]:
        """The chains' models after each scan of the kept rounds."""
        return self._snapshots[-self.kept * SCANS_A_ROUND :]

    @property
    def mcse(self) -> Array:
        """The standard error of each inclusion probability."""
        return convergence.standard_errors(self.averages, self.kept * SCANS_A_ROUND)

    def advance(self) -> None:
        """Run one more round."""
        chains = self.chains
        # Ever more rarely, so that the moves settle. An easy run is too short to repay it early.
        if self.rounds.bit_count() == 1 and (self._sticky or self.rounds != 2):
            self._adapt()
        total = np.zeros(chains.members.shape)
        for scan in range(SCANS_A_ROUND):
            if self._sticky or not scan:
                chains.jump(self._proposals)
            total += chains.scan()
            self._snapshots.append(snapshot(chains.members))
        self._averages.append(total / SCANS_A_ROUND)
        if not chains.refresh():
            self._unsettled = max(self._unsettled, self.rounds)
        if not self._sticky and self._sticks():
            self._sticky, self._unsettled = True, self.rounds + 1

    def doubt(self, tolerance: float) -> convergence.Doubt | None:
        """A reason not to believe the kept rounds, if there is one."""
        averages = self.averages
        return (
            convergence.stuck_apart(averages)
            or convergence.imprecise(self.mcse, tolerance)
            or convergence.drifting(averages, tolerance)
            or convergence.neglected(self.known(), self._witnessed(), tolerance)
        )

    def _sticks(self) -> bool:
        """Whether many chains were stuck in the last round, or any have been all along."""
        if convergence.stuck_apart(np.array(self._averages[-1:]), _STRAYS):
            return True
        return self.kept >= FEWEST_ROUNDS and bool(convergence.stuck_apart(self.averages))

    def _adapt(self) -> None:
        """Learn the moves from the models of late, and from those that deserve more visits."""
        self.chains.tune(self.mcse**2)
        recent, known = Visits(self._candidates, self.snapshots), self.known()
        deserving = self._rng.choice(len(known), _EXAMPLES // 4, p=known.shares)
        visited = self._rng.choice(recent.keys, _EXAMPLES)
        jumps = Jumps(np.vstack([recent.members(visited), known.members(deserving)]))
        # The first stays in use, so a group that all the chains have left is not forgotten.
        self._proposals = [*self._proposals[:1], jumps]
        if self._sticky:
            # Models that the chains are still in would draw them all towards the heaviest.
            early = self._snapshots[: self.rounds // 2 * SCANS_A_ROUND]
            self._proposals.append(Returns(Visits(self._candidates, [self._scouted, *early])))

    def known(self) -> Visits:
        """Models seen by the scouts, in the warm-up, or by the chains that are not witnesses.

        One snapshot a round will do, as a model that is hard to reach is also hard to leave.
        """
        ends = self._snapshots[SCANS_A_ROUND - 1 :: SCANS_A_ROUND]
        later = [models[::2] for models in ends[-self.kept :]]
        return Visits(self._candidates, [self._scouted, *ends[: -self.kept], *later])

    def _witnessed(self) -> Snapshot:
        """The models of every second chain; shape (kept rounds, scans, witnesses)."""
        return np.array(self.snapshots)[:, 1::2].reshape(self.kept, SCANS_A_ROUND, -1)

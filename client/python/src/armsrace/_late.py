"""Late rewards as an agent learns them: at most one for each run at a time."""

from collections import deque
from collections.abc import Iterator

import numpy as np

from armsrace._values import Flags, Floats, Info, Integers, LateRewards

Round = tuple[Integers, Floats, Flags, Floats]
"""For each run an action, its reward, whether there is one, and its features."""


class Arrivals:
    def __init__(self, info: Info, runs: int) -> None:
        self._info, self._runs = info, runs
        # With conversions, the actions and features of the steps whose window is still open, and the
        # number of the first. The rewards of step t are in row t modulo the rows.
        self._open: deque[tuple[Integers, Floats]] = deque()
        self._first = 0
        self._rewards = np.zeros((info.window + 1, runs))

    def rounds(self, index: int, actions: Integers, features: Floats, late: LateRewards) -> Iterator[Round]:
        """Yields what can be learnt after the step of this index, which took these actions."""
        return (
            self._closed(index, actions, features, late) if self._info.only_successes else self._split(late)
        )

    def _split(self, late: LateRewards) -> Iterator[Round]:
        order = np.argsort(late.runs, kind="stable")
        by_run = late.runs[order]
        turns = np.arange(order.size) - np.searchsorted(by_run, by_run)
        shape = turns.max(initial=-1) + 1, self._runs
        actions, rewards, given = np.zeros(shape, np.int64), np.zeros(shape), np.zeros(shape, np.bool_)
        features, cells = np.zeros((*shape, self._info.features)), (turns, by_run)
        actions[cells], rewards[cells], given[cells] = late.actions[order], late.rewards[order], True
        if self._info.features:
            features[cells] = late.features[order]
        return zip(actions, rewards, given, features, strict=True)

    def _closed(self, index: int, actions: Integers, features: Floats, late: LateRewards) -> Iterator[Round]:
        """Reports a step once silence means failure. Sooner would flatter the arms that were pulled last."""
        if index != self._first + len(self._open):  # A history was passed over.
            self._open, self._first = deque(), index
        self._open.append((actions, features))
        rows, known = len(self._rewards), late.steps >= self._first
        self._rewards[index % rows] = 0
        self._rewards[late.steps[known] % rows, late.runs[known]] = late.rewards[known]
        if len(self._open) == rows:
            (actions, features), rewards = self._open.popleft(), self._rewards[self._first % rows].copy()
            self._first += 1
            yield actions, rewards, np.ones(self._runs, np.bool_), features

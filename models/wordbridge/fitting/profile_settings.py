"""The numbers and switches in which profiles differ."""

from dataclasses import dataclass

import numpy as np

from wordbridge.model.arrays import Rows
from wordbridge.model.candidates import CANDIDATES


@dataclass(frozen=True, kw_only=True)
class ProfileSettings:
    candidates: int = CANDIDATES
    answers: int = 20  # How many of them a word keeps.
    family_share: float = 0.5  # In the search for candidates, a word counts as this much of its family.
    rarity_weight: float = 0.015  # What a candidate loses there for each unit of log rank.
    reranks: bool = True  # Whether networks correct the fixed rule.
    # How much of their correction is kept with few seeds. Even 0.4 of it loses half a point on other training pairs.
    least_trust: float = 0.0
    drops_outliers: bool = True  # Whether the maps are fitted without the seeds that look wrong.
    judges_single_rows: bool = True  # Or only runs of them.
    reported_share: float = 0.5  # Of the held-out seeds. The rarer ones are most like the words that users ask for.

    def first_reported(self, rows: Rows) -> float:
        """Returns the row from which these held-out seeds count in the reported scores."""
        return float(np.quantile(rows, 1 - self.reported_share)) if len(rows) else 0

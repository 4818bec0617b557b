"""The numbers and switches in which profiles differ."""

from dataclasses import dataclass

import numpy as np

from wordbridge.model.arrays import Rows
from wordbridge.model.candidates import CANDIDATES


@dataclass(frozen=True, kw_only=True)
class ProfileSettings:
    candidates: int = CANDIDATES
    answers: int = 20  # How many of its candidates a word keeps.
    family_share: float = 0.5  # In the search for candidates, the weight of a word's family in the word's vector.
    rarity_weight: float = 0.015  # What a candidate loses in that search for each unit of log rank.
    reranks: bool = True  # Whether networks correct the fixed rule.
    # The share of the networks' correction that is kept with few seeds. Even 0.4 loses half a point on other training
    # pairs.
    least_trust: float = 0.0
    drops_outliers: bool = True  # Whether the maps are fitted without the seeds that look wrong.
    judges_single_rows: bool = True  # Whether one row can be found wrong, or only a run of rows.
    # The share of the held-out seeds that is reported. These are the rarer seeds, which are most like the words that
    # users ask for.
    reported_share: float = 0.5

    def first_reported(self, rows: Rows) -> float:
        """Returns the row from which these held-out seeds count in the reported scores."""
        return float(np.quantile(rows, 1 - self.reported_share)) if len(rows) else 0

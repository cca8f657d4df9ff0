"""Joining scores by words and by meaning."""

import numpy as np

from onereply.search.keywords import Scores


def standardised(scores: Scores) -> Scores:
    """Distances from the mean in standard deviations. An unknown score, NaN, counts as the mean."""
    known = scores[~np.isnan(scores)]
    if not len(known) or (spread := known.std()) < 1e-6:
        return np.zeros_like(scores)
    result: Scores = np.nan_to_num((scores - known.mean()) / spread)
    return result


def hybrid(keywords: Scores, similarities: Scores | None) -> Scores:
    """Both kinds of score on one scale, or the keywords' alone while there are no embeddings."""
    return standardised(keywords) + (0 if similarities is None else standardised(similarities))


def best(scores: Scores, count: int) -> list[int]:
    """The positions of the highest scores, best first. Of equals, the later wins."""
    if not (count := min(count, len(scores))):
        return []
    contenders = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
    positions: list[int] = contenders[np.argsort(scores[contenders], kind="stable")[::-1][:count]].tolist()
    return positions

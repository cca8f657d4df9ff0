"""How well each skill fits a message, with no model call."""

from collections.abc import Sequence

from onereply.runtime import Runtime
from onereply.search.keywords import KeywordIndex, terms
from onereply.skills.spec import SkillSpec


class Selector:
    def __init__(self, rt: Runtime) -> None:
        self._rt = rt

    async def scores(self, specs: Sequence[SkillSpec], text: str, previous: str = "") -> list[float]:
        index = KeywordIndex(terms(" ".join([s.label, s.description, *s.examples])) for s in specs)
        found = index.scores(terms(text)) + 0.3 * index.scores(terms(previous))
        return [float(score / (score + 8)) for score in found]

"""How an agent's document describes the conversations that it must pass."""

from onereply.base import Strict


class Scenario(Strict):
    name: str

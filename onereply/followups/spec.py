"""How an agent's document asks for reminders and follow-ups."""

from onereply.base import Strict


class FollowUps(Strict):
    pass

"""Kills processes at random, and workers also at the worst moment: between an act and its answer."""

import asyncio
import contextlib
import random
import sqlite3
from collections import Counter

from benchmarks.chaos.cluster import Cluster
from benchmarks.chaos.customers import Traffic
from benchmarks.chaos.postgres import Postgres

_AIMS = {
    "worker in a write": "/skills/book",
    "worker in a send": "/replies",
    "worker in a model call": "/v1/",
}
# The first five are one of each kind, so that a short run meets them all.
_FIRST = ["worker in a write", "server", "database", "worker in a send", "temporal"]
_LATER = ["worker"] * 6 + ["server"] * 3 + [*_AIMS, "database", "worker in a write"]
_AIM_SECONDS = 15


class Killer:
    def __init__(self, cluster: Cluster, database: Postgres | None, chance: random.Random) -> None:
        self._cluster, self._database, self._chance = cluster, database, chance
        self.kills: Counter[str] = Counter()
        self.database_locks = 0
        self._aim: tuple[str, asyncio.Event] | None = None

    async def run(self, traffic: Traffic, messages: int, kills: int) -> None:
        """Spreads the kills over the messages, and returns once there have been enough of both."""
        deck: list[str] = []
        while self.kills.total() < kills:
            await self._until(traffic, messages * (self.kills.total() + 1) // (kills + 1))
            if not deck:
                deck = _FIRST + (_LATER if self.kills else [])
                self._chance.shuffle(deck)
            if await self._strike(kind := deck.pop()):
                self.kills[kind] += 1
            await asyncio.sleep(self._chance.uniform(0, 0.5))
        await self._until(traffic, messages)

    async def _until(self, traffic: Traffic, accepted: int) -> None:
        self._cluster.revive()
        while traffic.accepted < accepted:
            await asyncio.sleep(0.1)
            self._cluster.revive()

    async def _strike(self, kind: str) -> bool:
        cluster = self._cluster
        if kind == "temporal":
            return cluster.kill_temporal()
        if kind == "database":
            return await self._strike_database()
        if kind in _AIMS:
            self._aim = _AIMS[kind], (hit := asyncio.Event())
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(hit.wait(), _AIM_SECONDS)
            self._aim = None
            return hit.is_set()
        cluster.kill(self._chance.choice(cluster.workers if kind == "worker" else list(cluster.servers)))
        return True

    async def _strike_database(self) -> bool:
        if self._database:
            await asyncio.to_thread(self._database.crash)
            return True
        # SQLite dies only with the processes that hold it. What it can do alone is refuse writes for a while.
        if (path := self._cluster.data / "onereply.db").exists():
            with contextlib.closing(sqlite3.connect(path, timeout=30, check_same_thread=False)) as connection:
                await asyncio.to_thread(connection.execute, "BEGIN IMMEDIATE")
                await asyncio.sleep(self._chance.uniform(2, 6))
            self.database_locks += 1
        return False

    def on_request(self, path: str, port: int) -> None:
        if self._aim and path.startswith(self._aim[0]) and (worker := self._cluster.worker_on(port)):
            self._cluster.kill(worker)
            self._aim[1].set()
            self._aim = None

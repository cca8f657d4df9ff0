"""One run: set up, let traffic and kills run side by side, wait for quiet, judge."""

import asyncio
import contextlib
import random
import time
from collections import Counter
from pathlib import Path

import httpx

from benchmarks.chaos import judge
from benchmarks.chaos.cluster import KEY, Watched, cluster
from benchmarks.chaos.customers import OUTSIDE, SECRET, Talk, Traffic
from benchmarks.chaos.killer import Killer
from benchmarks.chaos.postgres import postgres
from benchmarks.chaos.services import SKILL_TIMEOUT, SKILLS, Services
from tests.harness import Site
from tests.standins.server import serve

MODES = ("queue", "append")
_SETTLE_SECONDS = 120
_STALL_SECONDS = 180


async def run(options, folder: Path) -> dict:
    started = time.monotonic()

    def chance(purpose: object) -> random.Random:
        return random.Random(f"{options.seed}/{purpose}")

    async with contextlib.AsyncExitStack() as stack:
        database = stack.enter_context(postgres()) if options.postgres else None
        url = database.url if database else options.database_url
        system = await stack.enter_async_context(cluster(folder, url, servers=2, sabotage=options.sabotage))
        services, killer = Services(chance("services")), Killer(system, database, chance("kills"))
        model_url = await stack.enter_async_context(serve(Watched(services.model.app, killer.on_request)))
        services_url = await stack.enter_async_context(serve(Watched(services.app, killer.on_request)))
        servers = [await stack.enter_async_context(_client(url)) for url in system.servers.values()]
        sites = {}
        for mode in MODES:
            site = Site(servers[0], f"{mode}-{time.time_ns()}", services.model, model_url, None, None)
            sites[site.name] = await _set_up(site, mode, services_url)
        traffic = Traffic(servers, services, list(sites))
        async with asyncio.TaskGroup() as group:
            for number in range(options.customers):
                group.create_task(traffic.customers_one_by_one(chance(number)))
            watch = group.create_task(_watch(traffic, killer))
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(options.minutes * 60):
                    await killer.run(traffic, options.messages, options.kills)
            traffic.over = True
            system.revive()
            watch.cancel()
        await system.ready()
        deadline = time.monotonic() + _SETTLE_SECONDS
        lists = [await _settled(sites[talk.tenant], talk, deadline) for talk in traffic.talks]
    found = [
        (talk.name, *breach)
        for talk, listed in zip(traffic.talks, lists, strict=True)
        for breach in judge.breaches(talk, listed, services)
    ]
    found += [("-", "model request malformed", reason) for reason in services.model.refused]
    found += [("-", "internal error", "a post was answered 500")] * traffic.answers["500"]
    for conversation, kind, subject in found[:30]:
        print(f"BREACH in {conversation}: {kind}: {subject}")
    return {
        "database": "postgresql" if url else "sqlite",
        "seed": options.seed,
        "sabotage": options.sabotage,
        "seconds": round(time.monotonic() - started),
        "complete": traffic.accepted >= options.messages and killer.kills.total() >= options.kills,
        "messages": traffic.accepted,
        "sent_again": traffic.sent_again,
        "conversations": len(lists),
        "turns": Counter(turn["finish"] for listed in lists for turn in listed.turns),
        "kills": killer.kills.total(),
        "killed": killer.kills,
        "database_locks": killer.database_locks,
        "service_faults": services.faults,
        "posts": traffic.answers,
        "writes": len(services.writes),
        "tickets": Counter(ticket["reason"] for listed in lists for ticket in listed.tickets),
        "outside_sends": sum(map(len, services.sent.values())),
        "outside_repeats": judge.repeated_sends(services),
        "breaches": Counter(kind for _, kind, _ in found),
    }


def _client(url: str) -> httpx.AsyncClient:
    headers = {"Authorization": f"Bearer {KEY}"}
    return httpx.AsyncClient(base_url=url, headers=headers, timeout=60, trust_env=False, verify=False)


async def _set_up(site: Site, mode: str, services_url: str) -> Site:
    await site.put("", {})
    await site.put("/secrets/model", {"value": site.model.key})
    await site.put("/secrets/channel", {"value": SECRET})
    parameters = {"type": "object", "properties": {"code": {"type": "string"}}, "required": ["code"]}
    shared = {"parameters": parameters, "timeout": SKILL_TIMEOUT}
    skills = [
        {"name": name, "description": name, "http": {"url": f"{services_url}/skills/{name}"}} | shared | keys
        for name, keys in SKILLS.items()
    ]
    await site.publish(skills=skills, messages={"mode": mode})
    channel = {"kind": "webhook", "url": f"{services_url}/replies", "secret": {"secret": "channel"}}
    await site.put(f"/channels/{OUTSIDE}", channel | {"agent": site.agent})
    return site


async def _watch(traffic: Traffic, killer: Killer) -> None:
    """Reports progress, and fails a run that has stopped making any."""
    before, since = 0, time.monotonic()
    while time.monotonic() - since < _STALL_SECONDS:
        await asyncio.sleep(15)
        print(f"{traffic.accepted} messages, {killer.kills.total()} kills", flush=True)
        if traffic.accepted > before:
            before, since = traffic.accepted, time.monotonic()
    raise TimeoutError(f"No message was accepted for {_STALL_SECONDS} s.")


async def _settled(site: Site, talk: Talk, deadline: float) -> judge.Listed:
    while True:
        turns = await site.items(f"{talk.path}/turns")
        listed = judge.Listed(await site.items(f"{talk.path}/messages"), turns, [])
        quiet = {message["turn"] for message in listed.messages} <= {turn["id"] for turn in turns}
        if (quiet and set(talk.accepted) <= set(listed.covered)) or time.monotonic() > deadline:
            listed.tickets = [one for one in await site.tickets() if one["conversation"] == talk.name]
            return listed
        await asyncio.sleep(0.5)

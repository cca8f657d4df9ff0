"""How soon a reply comes after `kill -9` of a worker in mid-turn, and whether load times activities out."""

import argparse
import asyncio
import contextlib
import json
import tempfile
import time
from pathlib import Path

import uvloop
from temporalio.client import Client

from benchmarks.chaos.cluster import KEY, Cluster, Watched, cluster
from tests.harness import Site, eventually, open_site
from tests.standins.anthropic import blocks, call
from tests.standins.server import serve

ALLOWED_SECONDS = 8
MOMENTS = {"model": "/v1/messages", "skill": "/hours"}


async def answer_from_skill(site: Site, model_seconds: float = 0) -> None:
    """Publish an agent whose every turn is a model call, a skill and a model call."""

    async def respond(body: dict):
        site.model.requests.clear()
        await asyncio.sleep(model_seconds)
        if "tools" not in body:  # A background call, for memory.
            return "[]"
        has_result = blocks(body["messages"][-1]["content"])[0]["type"] == "tool_result"
        return "We are open." if has_result else call("hours")

    site.model.respond = respond
    await site.publish(skills=[site.skill("hours", {"open": True})])


async def timed_out_activities(client: Client) -> int:
    """Those in all histories whose attempt before the last ran out of time."""
    count = 0
    async for run in client.list_workflows():
        async for event in client.get_workflow_handle(run.id, run_id=run.run_id).fetch_history_events():
            retried = event.activity_task_started_event_attributes.last_failure
            count += retried.HasField("timeout_failure_info")
    return count


class Trap:
    """Kills the worker that makes the next request to a path, before it has its answer."""

    def __init__(self, system: Cluster) -> None:
        self._system, self._path, self.sprung_at = system, None, 0.0

    def set(self, path: str) -> None:
        self._path, self.sprung_at = path, 0.0

    def on_request(self, path: str, port: int) -> None:
        if path == self._path and (name := self._system.worker_on(port)):
            self._path, self.sprung_at = None, time.monotonic()
            self._system.kill(name)


@contextlib.asynccontextmanager
async def trapped_site(system: Cluster):
    """A tenant whose model and skills are behind a trap."""
    trap = Trap(system)
    async with (
        open_site(system.url, KEY) as site,
        serve(Watched(site.model.app, trap.on_request)) as site.model_url,
        serve(Watched(site.endpoint, trap.on_request)) as site.endpoint_url,
    ):
        yield site, trap


async def seconds_to_reply(
    system: Cluster, site: Site, trap: Trap, name: str, moment: str, raw: bool
) -> float:
    await system.ready()
    chat = site.chat(name)
    trap.set(MOMENTS[moment])
    if raw:  # With every timeout at Temporal's default.
        await system.client.start_workflow(
            "Conversation",
            chat.ref.model_dump(),
            id=chat.ref.workflow_id,
            task_queue="onereply",
            start_signal="message",
            start_signal_args=[{"id": "1", "text": "Are you open?"}],
        )
    else:
        await chat.send("Are you open?")
    await eventually(lambda: trap.sprung_at)
    while not await chat.messages("agent"):
        await asyncio.sleep(0.1)
    return round(time.monotonic() - trap.sprung_at, 2)


async def measure(folder: Path, repeats: int, chats: int, seconds: float) -> dict:
    async with cluster(folder) as system, trapped_site(system) as (site, trap):
        await answer_from_skill(site)
        turns, until = 0, time.monotonic() + seconds

        async def chat_on(name: str) -> None:
            nonlocal turns
            while time.monotonic() < until:
                await site.chat(name).ask("Are you open?")
                turns += 1

        await asyncio.gather(*(chat_on(f"load-{number}") for number in range(chats)))
        load = {"chats": chats, "turns": turns, "timed_out": await timed_out_activities(system.client)}
        replies = {
            f"{'signal' if raw else 'api'}, in the {moment} call": [
                await seconds_to_reply(system, site, trap, f"{raw}-{moment}-{number}", moment, raw)
                for number in range(repeats)
            ]
            for raw in (False, True)
            for moment in MOMENTS
        }
        # Each kill causes one, which shows that the count above can see them.
        seen = await timed_out_activities(system.client) - load["timed_out"]
    return {
        "seconds_to_reply": replies,
        "worst_seconds": max(map(max, replies.values())),
        "timed_out_by_kills": seen,
        "full_load": load,
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.recovery", description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--chats", type=int, default=100, help="at once, in the load with no kills")
    parser.add_argument("--seconds", type=float, default=30, help="of that load")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        result = uvloop.run(measure(Path(folder), options.repeats, options.chats, options.seconds))
    print(json.dumps(result))
    if result["worst_seconds"] > ALLOWED_SECONDS or result["full_load"]["timed_out"]:
        raise SystemExit(1)


if __name__ == "__main__":
    main()

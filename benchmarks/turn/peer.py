"""The peer's worker: a plain Pydantic AI agent under its own Temporal integration, and the floor."""

import asyncio
import os
from datetime import timedelta

from temporalio import activity, workflow

with workflow.unsafe.imports_passed_through():
    import httpx
    from pydantic_ai import Agent
    from pydantic_ai.durable_exec.temporal import PydanticAIPlugin, PydanticAIWorkflow, TemporalDurability
    from pydantic_ai.models.anthropic import AnthropicModel
    from pydantic_ai.providers.anthropic import AnthropicProvider

    from benchmarks.turn.workload import MODEL, PERSONA

SERVICES = os.environ.get("BENCHMARK_SERVICES", "")
http = httpx.AsyncClient()
agent = Agent(
    AnthropicModel(MODEL, provider=AnthropicProvider(base_url=SERVICES, api_key="none")),
    name="reception",
    instructions=PERSONA,
    model_settings={"max_tokens": 2048},
    capabilities=[TemporalDurability()],
)


@agent.tool_plain
async def get_price(service: str) -> dict:
    """The price of a service."""
    return (await http.post(f"{SERVICES}/skill", json={"service": service})).json()


@workflow.defn(name="Peer")
class Peer(PydanticAIWorkflow):
    """Like ours, it stays open between turns. It keeps no history, so every turn is as cheap as its first."""

    __pydantic_ai_agents__ = (agent,)

    @workflow.run
    async def run(self) -> None:
        await workflow.wait_condition(lambda: False)

    @workflow.update
    async def message(self, text: str) -> str:
        return (await agent.run(text)).output


@activity.defn
async def nothing(text: str) -> str:
    return text


@workflow.defn(name="Floor")
class Floor:
    @workflow.run
    async def run(self) -> None:
        await workflow.wait_condition(lambda: False)

    @workflow.update
    async def message(self, text: str) -> str:
        for _ in range(2):
            text = await workflow.execute_activity(
                nothing, text, start_to_close_timeout=timedelta(seconds=30)
            )
        return text


async def serve() -> None:
    from temporalio.client import Client
    from temporalio.worker import Worker
    from temporalio.worker.workflow_sandbox import SandboxedWorkflowRunner, SandboxRestrictions

    address = os.environ["TEMPORAL_ADDRESS"]
    # As for our own workflows, the module is not imported again for each run.
    runner = SandboxedWorkflowRunner(SandboxRestrictions.default.with_passthrough_modules("benchmarks"))
    client = await Client.connect(address, plugins=[PydanticAIPlugin()])
    peer = Worker(client, task_queue="peer", workflows=[Peer], workflow_runner=runner)
    floor = Worker(
        await Client.connect(address),
        task_queue="floor",
        workflows=[Floor],
        activities=[nothing],
        workflow_runner=runner,
    )
    await asyncio.gather(peer.run(), floor.run())

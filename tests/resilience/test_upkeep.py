"""`onereply backup` and `onereply upgrade`, as an operator runs them."""

import asyncio
import shutil
import uuid

import httpx
import pytest
from temporalio import workflow
from temporalio.worker import UnsandboxedWorkflowRunner, Worker

import worker
from tests.cli.shell import Shell
from tests.harness import Gate, eventually, open_site
from tests.standins.anthropic import call


@pytest.fixture
def shells(tmp_path):
    with Shell(tmp_path / "old") as old, Shell(tmp_path / "new") as new:
        for shell in (old, new):
            shell.folder.mkdir()
            shell.environment["ONEREPLY_ALLOW_HOSTS"] = "127.0.0.1"
        yield old, new


async def test_a_backup_of_a_running_stack_goes_on_in_a_new_folder(shells):
    old, new = shells
    original = await asyncio.to_thread(old.up, "--no-sample")
    async with open_site(old.stack["url"], (old.folder / ".onereply" / "admin.key").read_text()) as site:
        await site.publish(skills=[site.skill("book", {"booking": 7}, "write")])
        site.model.script(call("book", service="cut"), gate := Gate("Never sent."))
        asked, writing = site.chat("asked"), site.chat("writing")
        assert (await asked.ask("book a cut"))["finish"] == "awaiting_confirmation"
        await writing.send("hello")
        await gate.wait()

        await asyncio.to_thread(old.run, "backup", str(new.folder / ".onereply"))
        assert "is not empty" in await asyncio.to_thread(old.error, "backup", str(new.folder))
        original.kill()
        await asyncio.to_thread(original.wait)
        shutil.rmtree(old.folder / ".onereply", ignore_errors=True)
        await asyncio.to_thread(new.up)
        site.http.base_url = httpx.URL(new.stack["url"])

        assert (await asked.ask("yes"))["finish"] == "replied"
        assert site.endpoint.received("book") == [{"service": "cut"}]
        assert [turn["finish"] for turn in await writing.turns(1)] == ["replied"]
        assert await site.tickets() == []
        gate.open()

    assert "can go on with all" in (await asyncio.to_thread(new.run, "upgrade", "--check")).stdout
    assert "up to date" in (await asyncio.to_thread(new.run, "upgrade")).stdout


def test_a_folder_with_no_store_is_neither_copied_nor_upgraded(shells):
    assert "no store" in shells[0].error("backup", "copy")
    assert "--data" in shells[0].error("upgrade")


@workflow.defn(name="Conversation")
class OtherVersion:
    @workflow.run
    async def run(self, start: dict) -> None:
        await workflow.sleep(3600)


async def test_the_check_names_a_run_that_this_version_would_strand(settings, temporal, shells):
    client, queue = await worker.connect(settings, temporal), f"queue-{uuid.uuid4().hex}"
    start = {"tenant": "old", "agent": "a", "channel": "api", "conversation": queue}
    name = f"conversation/old/a/api/{queue}"
    async with Worker(
        client, task_queue=queue, workflows=[OtherVersion], workflow_runner=UnsandboxedWorkflowRunner()
    ):
        handle = await client.start_workflow(
            "Conversation",
            start,
            id=name,
            task_queue=queue,
            start_signal="message",
            start_signal_args=[{"id": "1", "text": "hi"}],
        )

        async def has_slept():
            listed = [run.id async for run in client.list_workflows(f'TaskQueue = "{queue}"')]
            return listed and len((await handle.fetch_history()).events) > 5

        await eventually(has_slept)

    variables = {"TEMPORAL_ADDRESS": temporal, "ONEREPLY_TASK_QUEUE": queue}
    done = await asyncio.to_thread(shells[0].run, "upgrade", "--check", status=1, **variables)

    assert f"FAIL {name}" in done.stdout
    assert "1 of 1 open runs" in done.stderr
    await handle.terminate()

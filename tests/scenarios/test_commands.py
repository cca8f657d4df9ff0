"""`test`, `publish --force` and `rollout`, run as a user does."""

import asyncio
from xml.etree import ElementTree

import pytest

from benchmarks.rollout import echo_persona, write_project
from tests.cli.shell import Shell
from tests.harness import Gate, eventually, text_of
from tests.standins.anthropic import fail


@pytest.fixture
def onereply(stack, site, tmp_path):
    variables = {"ONEREPLY_URL": stack.url, "ONEREPLY_KEY": stack.runtime.settings.admin_secret()}
    with Shell(tmp_path) as shell:
        shell.environment |= variables | {"MODEL_KEY": site.model.key}
        yield lambda *arguments, status=0: asyncio.to_thread(shell.run, *arguments, status=status)


async def test_a_failure_is_reported_to_ci_and_can_be_forced(site, onereply, tmp_path):
    steps = [{"say": "hi", "expect": {"reply_contains": "<b>&"}}]
    await site.save(
        scenarios=[{"name": "odd \x07", "steps": steps}, {"name": "any", "steps": [{"say": "hi"}]}]
    )
    agent = f"{site.name}/reception"

    done = await onereply("test", agent, "--junit", "out/report.xml", status=1)
    assert "1 of 2 scenarios passed" in done.stdout
    [suite] = ElementTree.parse(tmp_path / "out/report.xml").getroot()
    assert [suite.get(key) for key in ("name", "tests", "failures")] == [agent, "2", "1"]
    assert suite.find("testcase/failure").text == 'step 1: the reply lacks "<b>&"; it was "OK."'
    assert "is at version 1" in (await onereply("publish", agent, "--force")).stdout


async def test_a_rollout_passes_over_a_failing_tenant_and_is_undone(site, onereply, tmp_path):
    async def state(clinic):
        path = f"/v1/tenants/{clinic}/agents/reception"
        versions = (await site.http.get(f"{path}/versions")).json()["items"]
        draft = (await site.http.get(f"{path}/draft")).json()
        return len(versions), versions[-1]["source"]["persona"].split()[0], draft["persona"].split()[0]

    clinics = failing, *_ = [f"{site.name}-{letter}" for letter in "abc"]
    site.model.respond = echo_persona
    write_project(tmp_path, clinics, site.model_url, "Hello")
    await onereply("rollout")
    write_project(tmp_path, clinics, site.model_url, "Welcome", failing)

    assert f"FAIL   {failing}" in (await onereply("rollout", "--dry-run", status=1)).stdout
    assert [await state(clinic) for clinic in clinics] == [(1, "Hello", "Hello")] * 3

    done = await onereply("rollout", "--first", "1", status=1)
    assert f"+persona: Welcome to {clinics[1]}." in done.stdout
    assert done.stderr.strip().endswith(f"kept as they were: {failing}")
    assert [await state(one) for one in clinics] == [(1, "Hello", "Hello"), *[(2, "Welcome", "Welcome")] * 2]

    later = {"document": {"persona": "Later."}}
    await site.http.post(f"/v1/tenants/{clinics[2]}/agents/reception/publish", json=later)
    assert clinics[2] in (await onereply("rollout", "--undo", status=1)).stderr
    assert [(await state(one))[:2] for one in clinics] == [(1, "Hello"), (3, "Hello"), (3, "Later.")]


async def test_bad_turns_in_the_first_wave_stop_the_rest(site, onereply, tmp_path):
    slow, last, gate = f"{site.name}-slow", f"{site.name}-z", Gate(None)

    async def answer(body):
        if slow in echo_persona(body):
            await gate(body)
        return fail(401) if "a customer's turn" in text_of(body) else echo_persona(body)

    async def published():
        return any(agent["version"] for agent in await site.items("/agents"))

    site.model.respond = answer
    write_project(tmp_path, [site.name, slow, last], site.model_url, "Hello")
    rollout = asyncio.create_task(onereply("rollout", "--first", "2", status=1))
    await eventually(published, 120)
    await site.chat().ask("a customer's turn")
    gate.open()

    assert f"{site.name}/reception: model_error" in (await rollout).stderr
    assert (await site.http.get(f"/v1/tenants/{last}")).status_code == 404

import signal
import socket

import httpx
import psutil

from starter.stack import ports
from tests.cli.shell import ANY_PORTS, until


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex((ports.LOOPBACK, int(port))) == 0


def test_a_first_run_prints_its_links_and_offers_saturdays_slots(running):
    printed, stack = running.log.read_text(), running.stack
    for link in ("/chat/bella/web", "/console"):
        assert stack["url"] + link in printed
    assert stack["settings"]["temporal_ui_url"] in printed
    assert httpx.get(stack["settings"]["temporal_ui_url"], trust_env=False).status_code == 200
    reply = running.run("chat", "quero marcar pra sábado de manhã").stdout
    assert "sábado" in reply.lower()
    assert "10:00" in reply


def test_a_second_up_on_the_folder_is_refused(running):
    assert "already running" in running.error("up")


def test_doctor_finds_a_running_stack_well(running):
    lines = running.run("doctor", "--tenant", "bella").stdout.splitlines()
    assert {"database", "temporal", "workers", "server"} <= {
        line.split()[1] for line in lines if line[:2] == "ok"
    }


def test_it_starts_again_after_kill_and_a_worker_joins_it(shell):
    first = shell.up("--no-worker")
    [temporal] = psutil.Process(first.pid).children()
    port = shell.stack["temporal_address"].rpartition(":")[2]
    assert "accepted" in shell.error("chat", "--wait", "1", "--conversation", "ana", "oi")
    first.kill()
    until(lambda: not temporal.is_running() or temporal.status() == psutil.STATUS_ZOMBIE)

    second = shell.up("--no-worker", "--temporal-port", port)
    worker = shell.start("worker")
    key = (shell.folder / ".onereply" / "admin.key").read_text()
    url = f"{shell.stack['url']}/v1/tenants/bella/agents/reception/channels/api/conversations/ana/messages"
    with httpx.Client(headers={"Authorization": f"Bearer {key}"}, trust_env=False) as http:
        until(lambda: [item["role"] for item in http.get(url).json()["items"]] == ["customer", "agent"])

    worker.send_signal(signal.SIGTERM)
    assert worker.wait(60) == 0
    second.send_signal(signal.SIGINT)
    assert second.wait(60) == 0
    assert not listening(port)
    assert "Traceback" not in shell.log.read_text()


def test_a_port_in_use_names_its_option(shell):
    with ports.listen(ports.LOOPBACK, 0, "") as taken:
        line = shell.error("up", "--port", str(taken.getsockname()[1]))
    assert "is in use" in line
    assert "--port" in line


def test_an_unreachable_temporal_or_database_is_one_line(shell):
    with socket.socket() as deaf:  # Bound and not listening, so it refuses connections.
        deaf.bind((ports.LOOPBACK, 0))
        address = f"{ports.LOOPBACK}:{deaf.getsockname()[1]}"
        assert address in shell.error("worker", TEMPORAL_ADDRESS=address)
        line = shell.error("up", *ANY_PORTS, ONEREPLY_DATABASE_URL=f"postgresql://ana:hunter2@{address}/x")
    assert "ONEREPLY_DATABASE_URL" in line
    assert "hunter2" not in line


def test_a_missing_or_wrong_key_is_one_line(shell, running):
    assert "ONEREPLY_KEY" in shell.error("chat", "oi", "--url", running.stack["url"])
    assert "refused the key" in running.error("chat", "oi", "--key", "wrong")

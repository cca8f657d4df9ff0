"""How soon a signed WhatsApp webhook is acknowledged while turns run.

    python -m benchmarks.webhooks [--rate 10] [--seconds 20] [--customers 30] [--model-seconds 0.5]

`onereply up` runs as a process of its own, with stand-ins for the model and for WhatsApp. Webhooks are posted
on a fixed schedule, and each is timed from when it was due, so a slow answer cannot hide the ones behind it.
The baseline is a webhook for an unknown number: the same route and run, with nothing stored or signalled.
"""

import argparse
import asyncio
import json
import statistics
import tempfile
import time
from pathlib import Path

from tests.cli.shell import Shell
from tests.harness import eventually, open_site
from tests.standins.server import serve
from tests.standins.whatsapp import WhatsAppStandin

KEY = "benchmark-admin-key"


def summary(seconds):
    cuts = statistics.quantiles(seconds, n=100, method="inclusive")
    return {name: round(cuts[at] * 1000, 1) for name, at in (("p50_ms", 49), ("p95_ms", 94), ("p99_ms", 98))}


async def measure(url, options):
    service, stranger = WhatsAppStandin(), WhatsAppStandin()

    async def think(_):
        await asyncio.sleep(options.model_seconds)
        return "Happy to help."

    async with open_site(url, KEY) as site, serve(service) as service.url:
        site.model.respond = think
        await site.publish()
        hook = await service.connect(site, "whatsapp")

        async def post(sender, number, due):
            await asyncio.sleep(due - time.perf_counter())
            customer = number % options.customers
            body = sender.message("Hello", phone=f"1555020{customer:04}", user_id=f"US.{customer}")
            content, headers, _ = sender.sign(body)
            (await site.http.post(hook, content=content, headers=headers)).raise_for_status()
            return time.perf_counter() - due

        await post(service, 0, time.perf_counter())  # The first turn loads the model's SDK.
        await service.replies()
        count, start = int(options.rate * options.seconds), time.perf_counter() + 0.5
        ours, baseline = await asyncio.gather(
            asyncio.gather(*(post(service, n, start + n / options.rate) for n in range(count))),
            asyncio.gather(*(post(stranger, n, start + (n + 0.75) / options.rate) for n in range(count))),
        )
        chats = [site.chat(f"US.{n}", "whatsapp") for n in range(min(options.customers, count))]

        async def all_answered():
            turns = [turn for chat in chats for turn in await chat.turns() if turn["finish"] == "replied"]
            return sum(len(turn["message_ids"]) for turn in turns) == count + 1

        await eventually(all_answered, 300)
    figures = {"acknowledged": summary(ours), "unknown_number": summary(baseline)}
    return {**vars(options), "webhooks": count, "replies": len(service.sent) - 1, **figures}


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--rate", type=float, default=10, help="webhooks a second")
    parser.add_argument("--seconds", type=float, default=20)
    parser.add_argument("--customers", type=int, default=30)
    parser.add_argument("--model-seconds", type=float, default=0.5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Shell(Path(folder)) as shell:
        shell.environment |= {"ONEREPLY_ADMIN_KEY": KEY, "ONEREPLY_ALLOW_HOSTS": "127.0.0.1"}
        shell.up()
        print(json.dumps(asyncio.run(measure(shell.stack["url"], options))))


if __name__ == "__main__":
    main()

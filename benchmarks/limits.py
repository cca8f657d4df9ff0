"""How soon a server under a memory cap refuses input past each limit, beside a request that it accepts.

python -m benchmarks.limits
"""

import json
import tempfile
import time
from pathlib import Path

from tests.walls.excess import DRAFT, EXCESS, SPARE_BYTES, capped_server


def main() -> None:
    cases = {"accepted": ("PUT", DRAFT, lambda: b'{"persona": "p"}', "revision"), **EXCESS}
    times = {}
    with tempfile.TemporaryDirectory() as folder, capped_server(Path(folder)) as (http, _):
        for name, (method, path, make, words) in cases.items():
            body, start = make(), time.perf_counter()
            response = http.request(method, path, content=body)
            times[name] = round((time.perf_counter() - start) * 1000)
            if words not in response.text:
                raise SystemExit(f"{name}: {response.status_code} {response.text}")
            print(f"{name:40}{response.status_code:5}{times[name]:7} ms")
    accepted = times.pop("accepted")
    slowest = max(times, key=times.__getitem__)
    figures = {
        "limits": len(times),
        "slowest": slowest,
        "slowest_ms": times[slowest],
        "accepted_ms": accepted,
    }
    print(json.dumps(figures | {"spare_mb": SPARE_BYTES // 1_000_000}))


if __name__ == "__main__":
    main()

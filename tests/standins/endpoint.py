"""A tenant's own service, behind its HTTP skills."""

import inspect
import json
from dataclasses import dataclass

from starlette.requests import Request
from starlette.responses import JSONResponse, Response


@dataclass
class Received:
    skill: str
    arguments: dict
    headers: dict


class Endpoint:
    """`answers[name]` is a JSON value, a `Response`, or a function of the arguments that gives one."""

    def __init__(self):
        self.answers, self.calls = {}, []

    def received(self, skill):
        return [call.arguments for call in self.calls if call.skill == skill]

    async def __call__(self, scope, receive, send):
        if scope["type"] != "http":
            return
        request = Request(scope, receive)
        name = request.url.path.strip("/")
        arguments = (
            dict(request.query_params) if request.method == "GET" else json.loads(await request.body())
        )
        self.calls.append(Received(name, arguments, dict(request.headers)))
        answer = self.answers.get(name, Response(status_code=404))
        while callable(answer) and not isinstance(answer, Response):
            answer = answer(arguments)
            answer = await answer if inspect.isawaitable(answer) else answer
        await (answer if isinstance(answer, Response) else JSONResponse(answer))(scope, receive, send)

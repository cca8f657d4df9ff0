from types import SimpleNamespace

import pytest
from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse

from tests.builtins.support import refusal
from tests.standins.server import serve

HERS = {"id": 1042, "customer": "marta", "status": "shipped"}
HIS = {"id": 1043, "customer": "paulo", "status": "packed"}


@pytest.fixture
async def shop(business):
    app, shop = FastAPI(), SimpleNamespace(answer=[], status=200, requests=[])

    @app.get("/orders")
    def orders(request: Request):
        shop.requests.append(request)
        return JSONResponse(shop.answer, shop.status if request.headers["x-key"] == "shop-key" else 401)

    async with serve(app) as url:
        shop.body = {"kind": "orders", "url": f"{url}/orders", "headers": {"X-Key": {"secret": "shop"}}}
        await business.connect(shop.body, shop="shop-key")
        yield shop


@pytest.mark.parametrize("answer", [[HERS, HIS, {"id": 7}], {"orders": [HIS, HERS]}, HERS, {"order": HERS}])
async def test_only_this_customers_orders_come_back(business, shop, answer):
    shop.answer = answer
    assert await business.run("lookup_order", {"order": " #1042"}) == {"orders": [HERS]}
    assert dict(shop.requests[0].query_params) == {"customer": "marta", "channel": "api", "order": "1042"}


async def test_one_order_with_line_items_is_not_taken_for_a_list(business, shop):
    shop.answer = HERS | {"items": [{"sku": "comb"}]}
    assert await business.run("lookup_order") == {"orders": [shop.answer]}


@pytest.mark.parametrize(("answer", "status"), [(HIS, 200), ({"error": "none"}, 404), ({"orders": []}, 200)])
async def test_anothers_order_looks_like_none(business, shop, answer, status):
    shop.answer, shop.status = answer, status
    assert await business.run("lookup_order", {"order": "1043"}) == {"orders": []}


async def test_orders_with_no_owner_and_error_bodies_are_withheld(business, shop):
    shop.answer = [{"id": 1, "buyer": {"phone": 5511}}]
    assert (await refusal(business.run("lookup_order", customer="5511"))).code == "unowned_orders"
    await business.connect(shop.body | {"customer_field": "buyer.phone", "channels": ["api"]})
    assert await business.run("lookup_order", customer="5511") == {"orders": shop.answer}
    assert (
        await refusal(business.run("lookup_order", customer="5511", channel="web"))
    ).code == "wrong_channel"
    shop.answer, shop.status = {"error": "belongs to paulo"}, 403
    assert "paulo" not in str(await refusal(business.run("lookup_order")))

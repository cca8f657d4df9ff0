"""What a call cost, from an override or the price list that comes with genai-prices."""

from collections.abc import Mapping
from decimal import Decimal

from onereply.providers.spec import Model, Price
from onereply.vocabulary import ModelCall

_LISTED_AS = {"anthropic": "anthropic", "openai": "openai", "gemini": "google"}


def cost_of(call: ModelCall, model: Model, overrides: Mapping[str, Price]) -> Decimal | None:
    """US dollars, or None where the price or the use is unknown."""
    if not call.input_tokens and not call.output_tokens:
        return None
    if price := model.price or overrides.get(model.name):
        return _at(price, call)
    return _listed(call, model)


def _at(price: Price, call: ModelCall) -> Decimal:
    millionths = call.input_tokens * price.input + call.output_tokens * price.output
    for tokens, rate in (
        (call.cache_read_tokens, price.cache_read),
        (call.cache_write_tokens, price.cache_write),
    ):
        if rate is not None:
            millionths += tokens * (rate - price.input)
    return millionths / 1_000_000


def _listed(call: ModelCall, model: Model) -> Decimal | None:
    from genai_prices import Usage, calc_price

    usage = Usage(
        input_tokens=call.input_tokens,
        output_tokens=call.output_tokens,
        cache_read_tokens=call.cache_read_tokens,
        cache_write_tokens=call.cache_write_tokens,
    )
    try:
        if model.provider in _LISTED_AS:
            found = calc_price(
                usage, model.name.removeprefix("models/"), provider_id=_LISTED_AS[model.provider]
            )
        else:
            # An open model's price depends on who hosts it, so its name alone says nothing.
            found = calc_price(usage, model.name, provider_api_url=model.base_url)
    except (LookupError, ValueError):
        return None
    return found.total_price or None  # The list has entries with no prices, which add up to zero.


def load() -> None:
    """Reads the price list, which is too slow for the event loop."""
    _listed(ModelCall(provider="anthropic", model="", input_tokens=1), Model())

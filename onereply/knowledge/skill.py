"""The built-in skill `search_knowledge`."""

from pydantic import JsonValue

from onereply.knowledge.search import Knowledge
from onereply.skills.skill import Skill, SkillRun, described


async def _search(run: SkillRun) -> JsonValue:
    knowledge = run.runtime.shared(Knowledge)
    found = await knowledge.search(run.tenant.name, run.agent.knowledge, run.arguments["query"])
    return {"passages": [{"source": each.source, "text": each.text} for each in found]}


SEARCH_KNOWLEDGE = Skill(
    described(
        name="search_knowledge",
        description=(
            "Search the business's own documents: services, prices, opening hours, address, policies and"
            " common questions. Ask about one subject at a time. No passages means that they do not say."
        ),
        examples=[
            "how much does it cost?",
            "what are your opening hours?",
            "where are you located?",
            "what is your cancellation policy?",
            "do you accept cards or insurance?",
            "which services do you offer?",
            "quanto custa?",
            "qual é o horário de funcionamento?",
            "onde vocês ficam?",
            "¿cuál es el precio?",
            "ราคาเท่าไหร่",
            "เปิดกี่โมง",
        ],
        effect="read",
        timeout=45,  # A process's first search of a large base builds its index.
        parameters={
            "type": "object",
            "properties": {
                "query": {"type": "string", "description": "What to look for, complete without the chat."}
            },
            "required": ["query"],
        },
    ),
    _search,
)

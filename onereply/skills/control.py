"""The two skills that steer the turn itself. The runtime acts on their call."""

from pydantic import JsonValue

from onereply.skills.skill import Skill, SkillRun, described


async def _noted(run: SkillRun) -> JsonValue:
    return {"ok": True}


CALL_HUMAN = Skill(
    described(
        name="call_human",
        description="Hand the conversation to the team: when the customer asks for a person, or when "
        "no skill or source can answer. The customer is told for you.",
        examples=[
            "I want to talk to a person",
            "can I speak to someone from the team?",
            "quero falar com um atendente",
            "quiero hablar con una persona",
            "ขอคุยกับเจ้าหน้าที่",
        ],
        effect="read",
        parameters={
            "type": "object",
            "properties": {"reason": {"type": "string", "description": "What the team should know."}},
        },
    ),
    _noted,
)

DROP_PENDING = Skill(
    described(
        name="drop_pending",
        description="Drop the action that waits for the customer's confirmation, if they no longer want it.",
        examples=["forget it", "I changed my mind", "deixa pra lá", "mejor no", "ไม่เอาแล้ว"],
        effect="read",
    ),
    _noted,
)

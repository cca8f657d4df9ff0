// One turn, opened to its six stages.
import { get } from "./api.js";
import { badge, fill, h, outsideLink } from "./dom.js";
import { count, dollars, duration, number, outcome, sentence } from "./words.js";

const WHY = {
  intent: "fits the message",
  previous_turn: "kept from the last turn",
  held: "awaits confirmation",
  always: "always offered",
  sensitive: "needed for a sensitive answer",
};
const CALLS = {
  ok: ["Done", "good"],
  failed: ["Failed", "bad"],
  held: ["Held for confirmation", "info"],
  unknown: ["Outcome unknown", "bad"],
  dry_run: ["Dry run", "warn"],
};

const list = (label, items) =>
  items.length > 0 && [
    label && h("small", label),
    h(
      "ul",
      items.map((item) => h("li", item)),
    ),
  ];
const either = (parts, otherwise) => (parts.some(Boolean) ? parts : h("small", otherwise));
const recalled = (label, texts) =>
  list(
    label,
    texts.map((text) => text ?? h("em", "since deleted")),
  );
const fact = (one) => [
  h("strong", one.text),
  ` (${one.kind}) `,
  one.source ? ["from ", h("code", one.source)] : badge("No source", "bad"),
];

const modelCall = (one) =>
  `${one.model}: ${number(one.input_tokens)} tokens in (${number(one.cache_read_tokens)} cached), ` +
  `${number(one.output_tokens)} out, ${dollars(one.cost)}`;

const skillCall = (one) =>
  h(
    ".stack.tight",
    h(".row", h("code", one.name), badge(...CALLS[one.status]), h("small", one.error ?? one.effect)),
    h("pre", JSON.stringify(one.arguments)),
    h("details", h("summary", "Result"), h("pre", one.result)),
  );

const STAGES = {
  ingest: ({ messages }) =>
    list(
      messages.length > 1 && `${messages.length} messages merged`,
      messages.map((one) => [one.role === "notice" && badge("Notice"), " ", one.text || h("em", "no text")]),
    ),
  context: ({ recent, relevant, memory }) =>
    either(
      [recalled("Recent turns", recent), recalled("Relevant turns", relevant), recalled("Memory", memory)],
      "No earlier turn or memory was used.",
    ),
  select: ({ record }) =>
    either(
      [
        list(
          "Skills offered",
          record.selection.map((one) => [h("code", one.name), " ", h("small", WHY[one.why])]),
        ),
      ],
      "No skill was offered.",
    ),
  decide: ({ record }) =>
    either(
      [
        list("Model calls", record.model_calls.map(modelCall)),
        list("What backed each fact", record.facts.map(fact)),
        list(
          "Drafts kept from the customer",
          record.blocks.map((one) => [h("q", one.draft), list("", one.facts.map(fact))]),
        ),
      ],
      "No model call was made.",
    ),
  execute: ({ record }) => either(record.skill_calls.map(skillCall), "No skill was called."),
  finish: ({ record }) => h("p", outcome(record.finish), " ", record.detail),
};

function stages(turn) {
  const { spans, timings_ms: timings } = turn.record;
  const start = Math.min(...spans.map((span) => Date.parse(span.at)));
  const whole = Math.max(1, ...spans.map((span) => Date.parse(span.at) + span.ms - start));
  const percent = (ms) => `${Math.min(100, (100 * ms) / whole)}%`;
  const bar = (span) =>
    h("span", {
      "--from": `min(100% - 3px, ${percent(Date.parse(span.at) - start)})`,
      "--share": percent(span.ms),
      title: `${span.name} ${duration(span.ms)}`,
    });
  return Object.entries(STAGES).map(([name, body], index) => {
    const track = h(".track", spans.filter((span) => span.stage === name).map(bar));
    const header = h(
      "header",
      h("h3", `${index + 1} ${sentence(name)}`),
      track,
      h("small", duration(timings[name] ?? 0)),
    );
    return h("section.stage.stack.tight", header, body(turn));
  });
}

export function turnDetails(C, record) {
  const body = h(".stack");
  async function ontoggle({ target }) {
    if (!target.open || body.firstChild) return;
    const turn = await get(`/console${C}/turn`, { id: record.id });
    const usage = `${count(record.usage.model_calls, "model call")} · ${record.version ? `version ${record.version}` : "draft"}`;
    const run = turn.run_url && outsideLink("Open the run in Temporal", turn.run_url, "push");
    fill(body, h(".row", h("small", usage), run), stages(turn));
    target.scrollIntoView({ block: "nearest" });
  }
  const summary = h(
    "summary",
    outcome(record.finish),
    ` ${duration(record.timings_ms.total)} · ${dollars(record.cost)}`,
  );
  return h("details.turn", { ontoggle }, summary, body);
}

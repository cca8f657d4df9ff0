// The editor's tabs that are forms. Each takes the draft's Form, and what the tenant has to choose from.
import { HOME } from "../lib/api.js";
import { yamlDialog } from "../lib/dialogs.js";
import { badge, button, fill, h } from "../lib/dom.js";
import { choice, group, modelFields, zoneList } from "../lib/forms.js";
import { editSkill } from "../lib/skills.js";
import { count } from "../lib/words.js";

const whole = (min) => ({ type: "number", min });

const persona = (form) => [
  form.text("Persona", "persona", { rows: 4, hint: "Who the agent is, and how it speaks." }),
  form.lines("Rules", "rules"),
  form.lines("Never invent", "never_invent", {
    rows: 4,
    hint: "What it may say only from a source. One on each line.",
  }),
  h(
    ".columns",
    form.text("Language", "language"),
    form.text("Time zone", "timezone", { list: "zones" }),
    form.text("Currency", "currency"),
  ),
  zoneList(),
];

const model = (form, { secrets }) => [
  modelFields(form, secrets, "The tenant's default, else the server's"),
  h(
    ".columns",
    form.text("Most steps in a turn", "limits.max_iterations", whole(1)),
    form.text("Most US dollars a turn", "limits.max_turn_cost", {
      inputmode: "decimal",
      placeholder: "No limit",
    }),
  ),
  h(
    ".columns",
    form.text("Recent turns", "history.recent_turns", whole(0)),
    form.text("Relevant older turns", "history.relevant_turns", whole(0)),
  ),
  form.check("Remember customers between conversations", "memory"),
];

function messages(form) {
  const mode = (value, label, hint) =>
    choice(
      label,
      {
        type: "radio",
        name: "mode",
        checked: form.get("messages.mode") === value,
        oninput: () => form.set("messages.mode", value),
      },
      hint,
    );
  return [
    group(
      "When a customer writes again during a turn",
      mode("queue", "Queue", "Finish the reply, then answer all the new messages together."),
      mode("append", "Append", "Work the new messages into the reply that is being written."),
    ),
    form.text("Wait for a pause, in milliseconds", "messages.quiet_ms", {
      ...whole(0),
      hint: "Before a turn starts. 0 starts at once.",
    }),
    group(
      "What the agent reads, besides text",
      form.several("inputs", [
        ["image", "Pictures"],
        ["audio", "Voice notes"],
        ["file", "Documents"],
      ]),
    ),
    form.text("Apology", "texts.apology", {
      hint: "Sent when a turn fails. Empty, it is a built-in one in the customer's language.",
    }),
  ];
}

function skills(form, { catalog, connections }) {
  const node = h(".stack");
  const bound = () => form.get("skills");
  function change(old, next) {
    form.set(
      "skills",
      old
        ? bound()
            .map((one) => (one === old ? next : one))
            .filter(Boolean)
        : [...bound(), next],
    );
    draw();
  }
  const hint = "Set keys such as confirm, constraints, stages or connection.";
  const adjust = (skill) => yamlDialog(`Adjust ${skill.use}`, skill, hint, (next) => change(skill, next));
  const own = (skill) => editSkill(skill, (next) => change(skill, next));

  function shared({ name, description, effect, needs }) {
    const skill = bound().find((one) => one.use === name);
    const missing = needs && !connections.some((one) => one.kind === needs);
    const label = [
      h("code", name),
      " ",
      effect === "write" && badge("writes", "info"),
      " ",
      missing && badge(`needs a connection: ${needs}`, skill ? "warn" : ""),
    ];
    const box = choice(
      label,
      { checked: Boolean(skill), oninput: () => change(skill, skill ? null : { use: name }) },
      description?.split(/(?<=\.) /)[0],
    );
    return h(
      ".row",
      h(".grow", box),
      skill && button("Adjust", () => adjust(skill), "slim", { "aria-label": `Adjust ${name}` }),
    );
  }
  const ownRow = (skill) =>
    h(
      ".row",
      h(".grow", h("code", skill.name), h("p", h("small", skill.description))),
      button("Edit", () => own(skill), "slim"),
      button("Remove", () => change(skill, null), "slim.danger"),
    );

  const servers = connections
    .filter((one) => one.kind === "mcp")
    .map(({ name }) => ({ name, description: "Every tool of this MCP server." }));
  const usable = [
    ...catalog.filter((one) => !["call_human", "search_knowledge"].includes(one.name)),
    ...servers,
  ];
  const others = bound()
    .filter((one) => one.use && !usable.some(({ name }) => name === one.use))
    .map((one) => ({ name: one.use }));
  const draw = () =>
    fill(
      node,
      group("Built-in and shared skills", [...usable, ...others].map(shared)),
      group(
        "This agent's own skills",
        bound()
          .filter((one) => !one.use)
          .map(ownRow),
        h(
          "",
          button("Add an HTTP skill", () => own(), "slim"),
        ),
      ),
    );
  draw();
  return node;
}

function knowledge(form, { bases }) {
  const sizes = new Map([
    ...form.get("knowledge").map((name) => [name, 0]),
    ...bases.map((one) => [one.name, one.documents]),
  ]);
  const choices = [...sizes].map(([name, documents]) => [name, name, count(documents, "document")]);
  return [
    group(
      "Knowledge bases that it answers from",
      choices.length ? form.several("knowledge", choices) : h("p.soft", "There are none yet."),
    ),
    h(
      "p.soft",
      "Choosing a base needs a publish. Its documents are live as soon as they are ",
      h("a", { href: `${HOME}/knowledge` }, "uploaded"),
      ".",
    ),
  ];
}

export const FORMS = {
  Persona: persona,
  Model: model,
  Messages: messages,
  Skills: skills,
  Knowledge: knowledge,
};

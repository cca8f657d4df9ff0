import { HOME, T, all, call, get } from "../lib/api.js";
import { dialog } from "../lib/dialogs.js";
import { badge, button, empty, fill, h, heading, main, table } from "../lib/dom.js";
import { field, nameField } from "../lib/forms.js";

function create() {
  const [named, name] = nameField("reception");
  const persona = h("textarea", { rows: 4, required: true, placeholder: "You are the receptionist of…" });
  async function Create() {
    if (agents.some((one) => one.name === name.value)) throw new Error("That name is taken.");
    const { timezone } = await get(T);
    await call(
      "PUT",
      `${T}/agents/${name.value}/draft`,
      { persona: persona.value, timezone: timezone ?? undefined },
      { "If-Match": '"0"' },
    );
    location.assign(`${HOME}/agents/${name.value}`);
  }
  return dialog("New agent", [named, field("Persona", persona, "Who it is, and how it speaks.")], { Create });
}

const [agents, channels] = await Promise.all([all(`${T}/agents`), all(`${T}/channels`)]);
const unpublished = document.body.dataset.unpublished.split(" ");
const row = ({ name, version }) => [
  h("a", { href: `${HOME}/agents/${name}` }, name),
  h(
    ".row",
    version ? badge(`Version ${version} is live`, "good") : badge("Never published", "warn"),
    version && unpublished.includes(name) && badge("Unpublished changes", "warn"),
  ),
  channels
    .filter((one) => one.agent === name)
    .map((one) => one.name)
    .join(", ") || h("span.soft", "API only"),
  h("a.button.slim", { href: `${HOME}/agents/${name}` }, "Edit"),
];
const none = empty(
  "agents",
  "No agents yet",
  "An agent needs only a persona to start with.",
  button("Write the first one", create),
);
fill(
  main,
  heading(
    "Saving changes an agent's draft. Customers meet it only once you publish.",
    button("New agent", create, "primary"),
  ),
  h(".card.flush", agents.length ? table(["Agent", "State", "Channels", ""], agents.map(row)) : none),
);

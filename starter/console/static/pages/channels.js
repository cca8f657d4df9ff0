import { HOME, T, all, call, get, names, post, put, putOver } from "../lib/api.js";
import { confirm, dialog, yamlDialog } from "../lib/dialogs.js";
import { badge, button, copyable, empty, fill, h, heading, main, outsideLink } from "../lib/dom.js";
import { Form, field, nameField, select } from "../lib/forms.js";
import { sentence } from "../lib/words.js";

const TITLES = { web: "Web chat", whatsapp: "WhatsApp", livechat: "LiveChat", livedesk: "LiveDesk" };
const HINTS = {
  allowed_origins: "The sites that may embed the widget, one on each line. Empty, any site may.",
  color: "Such as #0f766e.",
  messages_per_minute: "For each visitor.",
  messages_per_day: "For each visitor.",
  new_visitors_per_hour: "From one network address.",
};
const NEW_SECRET = "+";
const [kinds, agents] = await Promise.all([get("/console/channel-kinds"), all(`${T}/agents`)]);
const list = h(".cards");
const title = (kind) => TITLES[kind] ?? sentence(kind);
const address = (name) => `${T}/channels/${name}`;
const settings = (channel) =>
  Object.fromEntries(Object.entries(channel).filter(([key]) => key in kinds[channel.kind].properties));

/** A choice among the tenant's secrets, or a value to keep as a new one. */
function secretField(form, key, secrets, required, pasted) {
  const label = sentence(key);
  const value = h("input", {
    type: "password",
    autocomplete: "off",
    "aria-label": `${label}: the new value`,
    placeholder: "Paste it here",
  });
  const choices = [...(required ? [] : [["", "None"]]), [NEW_SECRET, "A new secret"], ...secrets];
  if (required && !form.get(key)) form.set(`${key}.secret`, NEW_SECRET);
  const node = form.select(label, `${key}.secret`, choices, { onchange: reveal });
  function reveal() {
    value.required = form.get(`${key}.secret`) === NEW_SECRET;
    value.hidden = !value.required;
  }
  reveal();
  pasted.set(key, value);
  node.append(value);
  return node;
}

/** The fields come from the kind's own schema, so a new kind of channel needs nothing here. */
function kindFields(form, secrets, pasted) {
  const { properties, required } = kinds[form.get("kind")];
  const one = ([key, property]) => {
    const shape = property.anyOf?.[0] ?? property;
    const [label, rules] = [
      sentence(key),
      { required: required.includes(key), placeholder: property.default, hint: HINTS[key] },
    ];
    if (shape.$ref?.endsWith("SecretRef")) return secretField(form, key, secrets, rules.required, pasted);
    if (shape.type === "boolean") return form.check(label, key);
    if (shape.type === "array")
      return shape.items.type === "string" && form.lines(label, key, { hint: rules.hint });
    return form.text(label, key, { ...rules, type: shape.type === "integer" ? "number" : "text" });
  };
  const own = Object.entries(properties).filter(([key]) => !["kind", "agent", "base_url"].includes(key));
  const base = form.text("Base URL", "base_url", {
    type: "url",
    hint: "Only for a service that you host, or reach by a proxy.",
  });
  return [own.map(one), form.get("kind") !== "web" && base];
}

async function edit(channel) {
  const secrets = await names(`${T}/secrets`);
  const [named, name] = nameField("", channel?.name);
  const agent = select(
    agents.map((one) => one.name),
    { required: true, value: channel?.agent },
  );
  const kind = select(
    Object.keys(kinds).map((one) => [one, title(one)]),
    { value: channel?.kind, oninput: draw },
  );
  const fields = h(".stack");
  let form, pasted;
  function draw() {
    [form, pasted] = [
      new Form(channel ? structuredClone(settings(channel)) : { kind: kind.value }),
      new Map(),
    ];
    fill(fields, kindFields(form, secrets, pasted));
  }
  async function Save() {
    const body = { ...form.document, agent: agent.value };
    const fresh = [...pasted].filter(([, input]) => input.required);
    for (const [key] of fresh) {
      // Never over a secret that something else may use.
      let secret = `${name.value.slice(0, 40)}-${key}`;
      for (let copy = 2; secrets.includes(secret); copy++)
        secret = `${name.value.slice(0, 40)}-${key}-${copy}`;
      body[key] = { secret };
    }
    await putOver(address(name.value), channel ?? null, body);
    for (const [key, input] of fresh)
      await put(`${T}/secrets/${body[key].secret}`, { value: input.value.trim() });
  }
  draw();
  const top = [!channel && [field("Kind", kind), named], field("Agent", agent), fields];
  await dialog(channel ? `Edit ${channel.name}` : "New channel", top, { Save });
  await load();
}

async function check({ name }) {
  const { checks } = await post(`${address(name)}/check`);
  const line = (one) =>
    h(
      ".item",
      one.ok ? badge("Good", "good") : badge("Fault", "bad"),
      " ",
      h("strong", sentence(one.name)),
      h("p", one.detail),
    );
  dialog(`Checks of ${name}`, checks.map(line));
}

async function register({ name }) {
  const { registered, detail } = await post(`${address(name)}/register`);
  dialog(registered ? "The webhook is registered" : "Nothing was registered", h("p", detail));
}

function webLinks({ share_url: url, allowed_origins: origins }) {
  const script = url.replace(/\/chat\/[^/]+\/[^/]+$/, "/widget.js");
  return [
    copyable("Share page", url),
    copyable("Embed snippet", `<script src="${script}" data-chat="${url}" async></script>`),
    h(
      "small",
      origins?.length
        ? `The widget works on ${origins.join(", ")}.`
        : "Any site may embed it. To allow only yours, choose Edit and set the allowed origins.",
    ),
    h(
      ".row.loose",
      outsideLink("Open the chat", url),
      h("a", { href: "/wordpress-plugin.zip", download: true }, "WordPress plug-in"),
    ),
  ];
}

function card(channel) {
  const { name, kind, agent } = channel;
  const live = agents.some((one) => one.name === agent && one.version);
  const asYaml = () =>
    yamlDialog(`Edit ${name}`, settings(channel), "", (body) => putOver(address(name), channel, body)).then(
      load,
    );
  const remove = () =>
    confirm(`Delete ${name}?`, "Customers can no longer write on it.", "Delete", () =>
      call("DELETE", address(name)),
    ).then(load);
  return h(
    "section.card.stack",
    h(
      ".row",
      h("h2", name),
      badge(title(kind), "info"),
      h("small.push", "Answered by ", h("a", { href: `${HOME}/agents/${agent}` }, agent)),
    ),
    !live && h("p.notice.warn", `${agent} has never been published, so it answers nobody here.`),
    channel.share_url && webLinks(channel),
    channel.webhook_url && copyable("Webhook URL", channel.webhook_url),
    h(
      ".row",
      button("Edit", () => edit(channel), "slim"),
      button("YAML", asYaml, "slim"),
      button("Check", () => check(channel), "slim"),
      channel.webhook_url && button("Register", () => register(channel), "slim"),
      button("Delete", remove, "slim.danger.push"),
    ),
  );
}

async function load() {
  const channels = await all(`${T}/channels`);
  const first = agents.length
    ? button("Add the first one", () => edit())
    : h("a.button", { href: `${HOME}/agents` }, "Write an agent first");
  list.className = channels.length ? "cards" : "card";
  fill(
    list,
    channels.length
      ? channels.map(card)
      : empty(
          "channels",
          "No channels yet",
          "Put an agent on your website, on WhatsApp, or in your help desk.",
          first,
        ),
  );
}

fill(
  main,
  heading(
    "Where customers reach your agents.",
    agents.length > 0 && button("New channel", () => edit(), "primary"),
  ),
  list,
);
await load();

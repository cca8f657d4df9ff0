import { T, call, names, put } from "../lib/api.js";
import { confirm, dialog } from "../lib/dialogs.js";
import { button, empty, fill, h, heading, main, table } from "../lib/dom.js";
import { field, nameField } from "../lib/forms.js";

const list = h(".card.flush");

function write(existing) {
  const [named, name] = nameField("anthropic", existing);
  // Not a password field, which would drop the line breaks of a key file.
  const value = h("textarea", { rows: 3, required: true, spellcheck: "false", autocomplete: "off" });
  async function Save() {
    if (!existing && (await names(`${T}/secrets`)).includes(name.value))
      throw new Error("That name is taken.");
    await put(`${T}/secrets/${name.value}`, { value: value.value.trim() });
  }
  const fields = [!existing && named, field("Value", value, "Nobody can read it here again.")];
  return dialog(existing ? `Replace ${existing}` : "New secret", fields, { Save }).then(load);
}

const remove = (name) =>
  confirm(`Delete ${name}?`, "Whatever uses it stops working at once.", "Delete", () =>
    call("DELETE", `${T}/secrets/${name}`),
  ).then(load);

const row = (name) => [
  h("strong", name),
  h("code", `{secret: ${name}}`),
  [button("Replace", () => write(name), "slim"), button("Delete", () => remove(name), "slim.danger")],
];

async function load() {
  const secrets = await names(`${T}/secrets`);
  const none = empty(
    "secrets",
    "No secrets yet",
    "Keep a model's key or a channel's token here, and name it where it is needed.",
  );
  fill(list, secrets.length ? table(["Secret", "Write it as", ""], secrets.map(row)) : none);
}

fill(
  main,
  heading(
    "Credentials for other services. They are encrypted, and never shown again.",
    button("New secret", () => write(), "primary"),
  ),
  list,
);
await load();

import { T, all, call, post } from "../lib/api.js";
import { confirm, dialog } from "../lib/dialogs.js";
import { badge, button, copyable, empty, fill, h, heading, main, table } from "../lib/dom.js";
import { choice, field, group } from "../lib/forms.js";
import { sentence, when } from "../lib/words.js";

const ROLES = { staff: "Only the inbox and the agenda.", owner: "Everything in this tenant, with the API." };
const list = h(".card.flush");

async function create() {
  const name = h("input", { required: true, maxlength: 100, placeholder: "Front desk" });
  let [role, issued] = ["staff"];
  const option = ([key, about]) =>
    choice(
      sentence(key),
      { type: "radio", name: "role", checked: key === role, oninput: () => (role = key) },
      about,
    );
  const fields = [
    field("Name", name, "The audit log shows it beside what its holder does."),
    group("Role", Object.entries(ROLES).map(option)),
  ];
  await dialog("New key", fields, {
    Create: async () => (issued = await post(`${T}/keys`, { name: name.value, role })),
  });
  if (issued)
    await dialog("Copy the key now", [h("p", "It is shown only this once."), copyable("Key", issued.key)]);
  await load();
}

const revoke = (key) =>
  confirm(`Revoke ${key.name}?`, "Whoever uses it is signed out at once.", "Revoke", () =>
    call("DELETE", `${T}/keys/${key.id}`),
  ).then(load);

const row = (key) => [
  h("strong", key.name),
  badge(sentence(key.role), key.role === "owner" ? "info" : ""),
  when(key.created_at),
  key.revoked_at ? badge("Revoked") : button("Revoke", () => revoke(key), "slim.danger"),
];

async function load() {
  const keys = await all(`${T}/keys`);
  const none = empty(
    "keys",
    "No keys yet",
    "Give each person and each program its own, so that you can revoke one alone.",
  );
  fill(list, keys.length ? table(["Key", "Role", "Created", ""], keys.map(row)) : none);
}

fill(
  main,
  heading("A key signs in to this console, and calls the API.", button("New key", create, "primary")),
  list,
);
await load();

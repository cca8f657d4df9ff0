import { all, putOver } from "../lib/api.js";
import { dialog } from "../lib/dialogs.js";
import { button, empty, fill, h, heading, main, table } from "../lib/dom.js";
import { Form, nameField, zoneList } from "../lib/forms.js";

const home = (name) => `/console/tenants/${name}/overview`;

function create() {
  const [named, name] = nameField("riverside");
  const form = new Form({ timezone: Intl.DateTimeFormat().resolvedOptions().timeZone });
  async function Create() {
    await putOver(`/v1/tenants/${name.value}`, null, form.document);
    location.assign(home(name.value));
  }
  const fields = [
    named,
    form.text("Title", "title", { placeholder: "Riverside Clinic" }),
    form.text("Time zone", "timezone", { list: "zones" }),
  ];
  return dialog("New tenant", [fields, zoneList()], { Create });
}

const tenants = await all("/v1/tenants");
const row = ({ name, title }) => [
  h("a", { href: home(name) }, title ?? name),
  h("code", name),
  h("a.button.slim", { href: `/console/tenants/${name}/inbox` }, "Inbox"),
];
const none = empty(
  "tenants",
  "No tenants yet",
  "Make one for each clinic or business.",
  button("Add the first one", create),
);
fill(
  main,
  heading(
    "Each has its own agents, customers and keys, and sees nothing of the others.",
    button("New tenant", create, "primary"),
  ),
  h(".card.flush", tenants.length ? table(["Tenant", "Name in the API", ""], tenants.map(row)) : none),
);

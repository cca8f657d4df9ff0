import { T, get, names, putOver } from "../lib/api.js";
import { yamlDialog } from "../lib/dialogs.js";
import { button, fill, h, heading, main, toast } from "../lib/dom.js";
import { Form, modelFields, zoneList } from "../lib/forms.js";

const secrets = await names(`${T}/secrets`);
const section = (title, about, ...fields) =>
  h("section.card.stack", h("", h("h2", title), h("small", about)), fields);

function draw(opened) {
  const form = new Form(structuredClone(opened));
  async function save(body) {
    draw(await putOver(T, opened, body));
    toast("Settings saved");
  }
  const asYaml = () =>
    yamlDialog("Settings", form.document, "With what the forms leave out, such as prices.", save);
  fill(
    main,
    heading(
      "For all of this tenant's agents.",
      button("Edit as YAML", asYaml),
      button("Save", () => save(form.document), "primary"),
    ),
    h(
      ".cards",
      section(
        "General",
        "The time zone decides where a day ends in charts and bills.",
        form.text("Title", "title"),
        form.text("Time zone", "timezone", { list: "zones", placeholder: "UTC" }),
        form.text("Days to keep conversations", "retention_days", {
          type: "number",
          min: 1,
          placeholder: "For ever",
        }),
        zoneList(),
      ),
      section(
        "Alerts",
        "Who hears that a ticket opened or a customer waits.",
        form.lines("Email addresses", "alerts.email", { rows: 2 }),
        form.text("Webhook URL", "alerts.webhook_url", { type: "url" }),
        form.select("Secret that signs it", "alerts.webhook_secret.secret", [["", "None"], ...secrets]),
      ),
      section(
        "Default model",
        "An agent that names none takes it at its next publish.",
        modelFields(form, secrets, "The server's default"),
      ),
      section(
        "Monthly budget",
        "Once it is spent, customers are handed to staff.",
        h(
          ".columns",
          form.text("US dollars", "budget.monthly_cost", { inputmode: "decimal", placeholder: "No limit" }),
          form.text("Tokens", "budget.monthly_tokens", { type: "number", min: 1, placeholder: "No limit" }),
        ),
      ),
    ),
  );
}

draw(await get(T));

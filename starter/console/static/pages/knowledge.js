import { HOME, T, all, call, get, path, upload } from "../lib/api.js";
import { confirm, dialog } from "../lib/dialogs.js";
import { badge, button, empty, fill, h, heading, icon, main, table } from "../lib/dom.js";
import { field, nameField } from "../lib/forms.js";
import { count, number, when } from "../lib/words.js";

const list = h(".stack");
const size = (bytes) =>
  bytes < 1e6 ? `${number(Math.ceil(bytes / 1e3))} kB` : `${(bytes / 1e6).toFixed(1)} MB`;

/** The agents whose live version answers from each base, since an upload alone changes no answer. */
async function readers() {
  const agents = await all(`${T}/agents`);
  const states = await Promise.all(agents.map((one) => get(`/console${T}/agents/${one.name}`)));
  return (base) =>
    agents.filter((_, index) => states[index].live.knowledge?.includes(base)).map((one) => one.name);
}

function base(name, users) {
  const B = `${T}/knowledge/${name}`;
  const address = (file) => B + path`/documents/${file.name}`;
  const [documents, uploads] = [h(""), h(".stack.tight", { role: "status" })];

  async function send(files) {
    const rows = files.map((file) => {
      const [bar, state] = [h("progress", { value: 0, "aria-label": file.name }), h("small", "Waiting")];
      return { file, bar, state, row: h("", h(".row", h("span.grow", file.name), state), bar) };
    });
    uploads.append(...rows.map((one) => one.row));
    for (const { file, bar, state, row } of rows) {
      try {
        await upload(address(file), file, (share) => {
          state.textContent = share < 1 ? `${Math.round(100 * share)}%` : "Reading it…";
          if (share < 1) bar.value = share;
          else bar.removeAttribute("value");
        });
        fill(row, h("p.notice.good", `${file.name} is live.`));
        await load();
      } catch (error) {
        fill(row, h("p.notice.bad", `${file.name} was not added. ${error.message}`));
      }
    }
  }

  const passages = (items) => h(".stack.tight.wide", items);
  const read = async (file) =>
    dialog(
      file.name,
      passages((await get(address(file))).content.slice(0, 200).map((text) => h("pre", text))),
    );
  const remove = (file) =>
    confirm(`Delete ${file.name}?`, "Agents stop answering from it at once.", "Delete", () =>
      call("DELETE", address(file)),
    ).then(load);
  const row = (file) => [
    [h("strong", file.name), file.warnings.map((warning) => h("p.notice.warn", warning))],
    `${size(file.size)} · ${count(file.passages, "passage")}`,
    when(file.updated_at),
    [
      button("View", () => read(file), "slim"),
      button("Delete", () => remove(file), "slim.danger", { "aria-label": `Delete ${file.name}` }),
    ],
  ];
  async function load() {
    const files = await all(`${B}/documents`);
    fill(documents, files.length > 0 && table(["Document", "Size", "Updated", ""], files.map(row)));
  }

  function ask() {
    const [question, found] = [
      h("input", { type: "search", maxlength: 500 }),
      h(".stack", { role: "status" }),
    ];
    async function search() {
      const { items } = await get(`${B}/search`, { q: question.value.trim() || "?" });
      fill(
        found,
        items.length
          ? items.map((one) => h("", h("small", one.source), h("pre", one.text)))
          : h("p.soft", "Nothing was found."),
      );
    }
    question.addEventListener("keydown", (event) => event.key === "Enter" && search());
    return dialog(
      `Search ${name}`,
      passages([field("A customer's question", question), h("", button("Search", search)), found]),
    );
  }

  function onchange() {
    send([...picker.files]);
    picker.value = "";
  }
  function ondrag(event) {
    event.preventDefault();
    drop.classList.toggle("over", event.type === "dragover");
    if (event.type === "drop") send([...event.dataTransfer.files]);
  }
  const picker = h("input", { type: "file", multiple: true, hidden: true, onchange });
  const advice = h(
    "p.soft",
    "Drop PDF, Word, Excel, CSV, HTML, Markdown or text files here. A file replaces one of the same name.",
  );
  const drop = h(
    ".drop",
    { ondragover: ondrag, ondragleave: ondrag, ondrop: ondrag },
    icon("upload"),
    advice,
    button("Choose files", () => picker.click()),
    picker,
  );
  const use = users.length
    ? badge(`Used by ${count(users.length, "agent")}`, "good")
    : h("a.badge.warn", { href: `${HOME}/agents` }, "No published agent uses it yet");
  const node = h(
    "section.card.flush",
    h(".bar", h("h2", name), use, button("Try a search", ask, "slim.push")),
    documents,
    h(".padded.stack", drop, uploads),
  );
  return load().then(() => node);
}

async function create() {
  const [named, name] = nameField("faq");
  async function Create() {
    if (known.has(name.value)) throw new Error("That name is taken.");
    const node = await base(name.value, usersOf(name.value));
    if (!known.size) fill(list);
    known.add(name.value);
    list.prepend(node);
  }
  await dialog("New knowledge base", [named, h("p.soft", "It is kept once it holds a document.")], {
    Create,
  });
}

const [bases, usersOf] = await Promise.all([all(`${T}/knowledge`), readers()]);
const known = new Set(bases.map((one) => one.name));
const none = empty(
  "knowledge",
  "No knowledge yet",
  "Upload price lists, policies and answers to common questions.",
  button("Start a knowledge base", create),
);
fill(
  list,
  known.size ? await Promise.all([...known].map((name) => base(name, usersOf(name)))) : h(".card", none),
);
fill(
  main,
  heading(
    "Documents that agents answer from. A change here is live at once.",
    button("New base", create, "primary"),
  ),
  list,
);

// The page's settings, and its side of the talk with the widget around it.

export const { texts, limits, colors } = JSON.parse(document.body.dataset.settings);
export const embedded = parent !== window && new URLSearchParams(location.search).has("widget");
export const $ = (id) => document.getElementById(id);

// Whoever may frame this page may hear this, so it never carries a word of the conversation.
export function tellWidget(type, details) {
  if (embedded) parent.postMessage({ type, ...details }, "*");
}

for (const [name, color] of Object.entries(colors)) document.body.style.setProperty(`--${name}`, color);

if (embedded) {
  $("close").hidden = false;
  $("close").addEventListener("click", () => tellWidget("close"));
  addEventListener("keydown", (event) => {
    if (event.key === "Escape" && !document.querySelector("dialog[open]")) tellWidget("close");
  });
  addEventListener("message", (event) => {
    if (event.source === parent && event.data === "focus") ($("text") ?? $("close")).focus();
  });
  const { open, close, unread } = texts;
  addEventListener("load", () => tellWidget("ready", { title: document.title, colors, open, close, unread }));
}

// The page's settings, and its side of the talk with the widget around it.

export const { texts, limits, colors } = JSON.parse(document.body.dataset.settings);
export const embedded = parent !== window && new URLSearchParams(location.search).has("widget");
export const $ = (id) => document.getElementById(id);

// The parent can only be a site that the channel allows: the browser has checked `frame-ancestors`.
export function tellWidget(type, details) {
  if (embedded) parent.postMessage({ type, ...details }, "*");
}

export function ready() {
  const { open, close, unread } = texts;
  tellWidget("ready", { title: document.title, colors, open, close, unread });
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
}

// A chat that is not open has no other script.
if (!$("composer")) ready();

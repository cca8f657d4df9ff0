// Runs the page's own module, and shows whatever goes wrong in it.
import { helper } from "./lib/api.js";
import { h, main, toast } from "./lib/dom.js";

addEventListener("unhandledrejection", (event) => {
  // A refusal is for the user. A TypeError and its kin are faults of ours, which the browser should log too.
  if (event.reason.constructor === Error) event.preventDefault();
  if (!event.reason.shown) toast(event.reason.message, "bad");
});
// On a phone the menu is one scrolling line.
const current = document.querySelector("nav [aria-current]");
current.parentElement.scrollLeft = current.offsetLeft - (innerWidth - current.offsetWidth) / 2;
document.getElementById("sign-out").addEventListener("click", async () => {
  await helper("/sign-out", {});
  location.assign("/console");
});

try {
  await import(`./pages/${document.body.dataset.script}.js`);
} catch (error) {
  main.append(h("p.notice.bad", { role: "alert" }, error.message));
}
main.removeAttribute("aria-busy");

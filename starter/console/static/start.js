// Runs the page's own module, and shows whatever goes wrong in it.
import { helper } from "./lib/api.js";
import { h, main, toast } from "./lib/dom.js";

addEventListener("unhandledrejection", (event) => {
  if (event.reason.shown) event.preventDefault();
  else toast(event.reason.message, "bad");
});
document.querySelector("nav [aria-current]").scrollIntoView({ block: "nearest", inline: "center" });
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

// Tells a browser that is too old so, in the page's place. It is ES5 and no module, so that any browser can run it.
// It comes before the page's styles and modules, which never start once their root has left the document.

(function () {
  // The last two things that the oldest browsers gained: nested style rules, and :has().
  if ("cssRules" in CSSStyleRule.prototype && CSS.supports("selector(:has(a))")) return;

  /** @type {(parent: Element, name: string, text?: string) => HTMLElement} */
  function add(parent, name, text) {
    var child = parent.appendChild(document.createElement(name));
    child.textContent = text || "";
    return child;
  }

  var root = document.createElement("html");
  var head = add(root, "head");
  var viewport = add(head, "meta");
  var body = add(root, "body");
  root.lang = "en";
  viewport.setAttribute("name", "viewport");
  viewport.setAttribute("content", "width=device-width, initial-scale=1");
  add(head, "title", document.title);
  add(body, "h1", "This browser is too old").style.lineHeight = "1.2";
  add(body, "p", "Terrasweep needs Safari 16.5, Firefox 121, Chrome 112 or Edge 112, or a later version.");
  add(body, "p", "Update this browser, or open the same address in another. On an iPhone or iPad, update the system.");
  root.style.cssText = "background: #0a1826; color: #f1f5f8; font: 18px/1.5 sans-serif";
  body.style.cssText = "max-width: 30em; margin: 15vh auto 0; padding: 0 24px";
  document.replaceChild(root, document.documentElement);
})();

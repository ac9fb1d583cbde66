// What all pages share: making elements, and the theme. Text only ever enters a page as a text node.

/** @typedef {[text: string, classes: string][]} Spans */
/** @typedef {Node | string | null | false} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} classes
 * @param {Child[]} children
 */
function element(tag, classes, ...children) {
  const made = document.createElement(tag);
  if (classes) made.className = classes;
  for (const child of children) {
    if (child) made.append(child);
  }
  return made;
}

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string | Spans} content */
function code(content, classes = "") {
  if (typeof content === "string") return element("code", classes, content);
  const parts = content.map(([text, look]) => (look ? element("span", look, text) : text));
  return element("code", classes, ...parts);
}

/** @param {boolean} isDark */
function setTheme(isDark) {
  document.documentElement.classList.toggle("dark", isDark);
  byId("theme").textContent = isDark ? "Light" : "Dark";
}

function switchTheme() {
  setTheme(!document.documentElement.classList.contains("dark"));
}

byId("theme").addEventListener("click", switchTheme);
const systemTheme = matchMedia("(prefers-color-scheme: dark)");
systemTheme.addEventListener("change", () => setTheme(systemTheme.matches));
setTheme(systemTheme.matches);

// The lists of methods. They are one stop for the Tab key; the arrow keys move within them.

/** @type {[title: string, belongs: (method: Method, view: number) => boolean][]} */
const LISTS = [
  ["Changed methods", (method) => isEdited(method) && !method.isTest],
  ["Behaviour changed, not edited", (method) => !isEdited(method) && behavesDifferently(method)],
  [
    "Only invariants changed",
    (method, view) => !isEdited(method) && !behavesDifferently(method) && method.invariants[view].length > 0,
  ],
  ["Changed tests", (method) => isEdited(method) && method.isTest],
];

const filterField = /** @type {HTMLInputElement} */ (byId("filter"));

/** @param {number} view */
function drawLists(view) {
  const words = filterField.value.toLowerCase().split(/\s+/);
  const matches = (/** @type {Method} */ { id, label }) =>
    words.every((word) => `${id} ${label}`.toLowerCase().includes(word));
  const lists = LISTS.flatMap(([title, belongs]) => {
    const members = methodsWhere((method) => belongs(method, view) && matches(method));
    const heading = element("h2", "", title, element("span", "count", String(members.length)));
    const links = members.map((index) => methodLink(index, view));
    return members.length > 0 ? [element("section", "", heading, ...links)] : [];
  });
  const home = element("a", "method home", "Overview");
  home.href = address({ method: null, view });
  const none = element("p", "aside", filterField.value ? "No changed method matches." : "No method changed.");
  byId("lists").replaceChildren(home, ...(lists.length > 0 ? lists : [none]));
  for (const link of listedLinks()) link.tabIndex = -1;
}

function listedLinks() {
  return [...byId("lists").querySelectorAll("a")];
}

/** @param {Route} route */
function markCurrent(route) {
  const [links, hash] = [listedLinks(), address(route)];
  const current = links.find((link) => link.getAttribute("href") === hash);
  Object.assign(tabStop() ?? {}, { tabIndex: -1, ariaCurrent: null });
  // A neighbour that did not change is in no list.
  (current ?? links[0]).tabIndex = 0;
  if (current) current.ariaCurrent = "page";
  current?.scrollIntoView({ block: "nearest" });
}

/** @returns {HTMLElement | null} */
function tabStop() {
  return byId("lists").querySelector('[tabindex="0"]');
}

/**
 * Opens the method that is listed so many places from the current one.
 * @param {number} distance
 */
function step(distance) {
  const [links, hash] = [listedLinks(), address(currentRoute())];
  const from = Math.max(
    0,
    links.findIndex((link) => link.getAttribute("href") === hash),
  );
  const next = links[Math.max(0, Math.min(links.length - 1, from + distance))];
  next.focus();
  next.click();
}

// Draws what the address names, and wires up the switches and the keys.

const viewSwitches = review.views.map(({ title, sides }, view) => {
  const input = Object.assign(element("input", ""), { type: "radio", name: "view" });
  input.addEventListener("change", () => switchView(view));
  const count = element("span", "count");
  const label = element("label", "", input, title, count);
  label.title = `Invariants of ${sides.join(" against ")}`;
  byId("views").append(label);
  return { input, count };
});

/** @type {Route | null} */
let drawnRoute = null;

function draw() {
  const route = currentRoute();
  const content = byId("content");
  const listsHadFocus = byId("lists").contains(document.activeElement);
  const contentHadFocus = content.contains(document.activeElement);
  if (route.view !== drawnRoute?.view) drawLists(route.view);
  markCurrent(route);

  const shown = route.method === null ? review.methods : [review.methods[route.method]];
  viewSwitches.forEach(({ input, count }, view) => {
    input.checked = view === route.view;
    count.textContent = String(shown.reduce((sum, method) => sum + changedInvariants(method, view), 0));
  });
  const panels = route.method === null ? overview(route.view) : methodScreen(route.method, route.view);
  content.replaceChildren(element("div", "panels", ...panels));
  if (route.method !== drawnRoute?.method) content.scrollTo(0, 0);
  document.title = `${route.method === null ? review.range : shown[0].label} · Mendel review`;

  // Drawing may have removed the element that had the focus.
  if (listsHadFocus) tabStop()?.focus();
  if (contentHadFocus) content.focus({ preventScroll: true });
  drawnRoute = route;
}

/** @param {number} view */
function switchView(view) {
  location.replace(address({ ...currentRoute(), view }));
}

/**
 * What a key does where the focus is.
 * @param {string} key
 * @returns {(() => void) | undefined}
 */
function actionOf(key) {
  const focus = document.activeElement;
  if (focus === filterField) {
    const openFirst = () => {
      const first = listedLinks()[1];
      first?.focus();
      first?.click();
    };
    return { Enter: openFirst, ArrowDown: openFirst }[key];
  }
  /** @type {Record<string, number>} */
  const steps = byId("lists").contains(focus)
    ? { j: 1, k: -1, ArrowDown: 1, ArrowUp: -1, Home: -Infinity, End: Infinity }
    : { j: 1, k: -1 };
  if (key in steps) return () => step(steps[key]);
  if (Number(key) - 1 in review.views) return () => switchView(Number(key) - 1);
  return { "/": () => filterField.select(), o: () => step(-Infinity), t: switchTheme }[key];
}

document.addEventListener("keydown", (event) => {
  const action = event.ctrlKey || event.metaKey || event.altKey ? undefined : actionOf(event.key);
  if (action) {
    event.preventDefault();
    action();
  }
});
filterField.addEventListener("input", () => {
  drawLists(currentRoute().view);
  markCurrent(currentRoute());
});
window.addEventListener("hashchange", draw);

byId("range").textContent = review.range;
draw();

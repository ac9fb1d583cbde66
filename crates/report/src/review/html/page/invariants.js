// The invariant diff of one method in one view, point by point.

const CHANGES_A_POINT = 12;

/** @param {number} view */
function comparison(view) {
  return `From ${review.views[view].sides.join(" to ")}.`;
}

/**
 * @param {Method} method
 * @param {number} view
 * @param {(point: Point) => void} reveal Shows the point's line in the source.
 */
function invariantsPanel(method, view, reveal) {
  const points = method.invariants[view].map((point) => pointItem(point, view, reveal));
  const elsewhere = review.views.filter((_, other) => method.invariants[other].length > 0);
  const hint = elsewhere.length > 0 ? ` There are some in: ${elsewhere.map((it) => it.title).join("; ")}.` : "";
  const none = points.length === 0 && element("p", "item aside", `No changes in this view.${hint}`);
  return panel("Invariants", comparison(view), none, ...points);
}

/**
 * @param {Point} point
 * @param {number} view
 * @param {(point: Point) => void} reveal
 */
function pointItem(point, view, reveal) {
  /** @type {Child} */
  let title = point.title;
  if (point.oldLine !== null || point.newLine !== null) {
    title = element("button", "exit", point.title);
    title.addEventListener("click", () => reveal(point));
  }
  const heading = element("div", "headline", element("h4", "", title), element("span", "aside", point.evidence));
  return fill(element("div", "point", heading), [...point.changes.keys()], CHANGES_A_POINT, (index) => {
    const [change, next] = point.changes.slice(index, index + 2);
    // Changes in a row that have one witness name it once, after the last of them.
    const isShared = JSON.stringify(change.witness) === JSON.stringify(next?.witness);
    return element("div", "", changeRow(change), !isShared && witnessLine(point.witnessLead, change.witness, view));
  });
}

/** @param {Change} change */
function changeRow({ was, now }) {
  const [look, sign] = was && now ? ["altered", "~"] : was ? ["removed", "−"] : ["added", "+"];
  const arrow = was && now && element("span", "aside", " → ");
  const texts = element("span", "", was && code(was), arrow, now && code(now));
  return element("div", `change ${look}`, element("span", "sign", sign), texts);
}

/**
 * @param {string} lead
 * @param {Witness} witness
 * @param {number} view
 */
function witnessLine(lead, { test, side, values }, view) {
  const run = ` (${review.views[view].sides[side]})${values ? ": " : ""}`;
  return element("p", "witness aside", `${lead} `, code(test), run, values !== "" && code(values));
}

// The review as `data.rs` writes it, and the place in it that the address names.

/**
 * @typedef {[oldLine: number | null, newLine: number | null, spans: Spans]} Row
 * @typedef {{subject: string, was: Spans, now: Spans}} Contrast
 * @typedef {{test: string, call: string, state: string[], outcomes: Contrast[], inputs: Contrast[]}} Difference
 * @typedef {{test: string, side: 0 | 1, values: string}} Witness
 * @typedef {{was: Spans | null, now: Spans | null, witness: Witness}} Change
 * @typedef {{title: string, evidence: string, witnessLead: string, oldLine: number | null, newLine: number | null, changes: Change[]}} Point
 * @typedef {{kind: string, method: number, line: number | null, message: string, test: string | null, fault: string | null, listing: [string, string] | null}} Finding
 * @typedef {{test: string, words: string, failure: string}} Verdict
 * @typedef {{name: string, title: string, sides: [string, string]}} View
 */

/**
 * @typedef {object} Method
 * @property {string} id
 * @property {string} label
 * @property {string | null} module
 * @property {boolean} isTest
 * @property {"none" | "modified" | "added" | "removed"} edit
 * @property {string | null} place
 * @property {Difference[]} differences
 * @property {Point[][]} invariants One list for each view.
 * @property {number[]} callers
 * @property {number[]} callees
 * @property {number[]} before
 * @property {number[]} after
 * @property {number} omitted
 * @property {Row[]} rows
 */

/**
 * @typedef {object} Review
 * @property {string} range
 * @property {string} tally
 * @property {View[]} views
 * @property {Finding[]} findings
 * @property {Verdict[]} verdicts
 * @property {string[]} notes
 * @property {Method[]} methods
 */

/**
 * Positions in the review's lists. No method means the overview.
 * @typedef {{method: number | null, view: number}} Route
 */

/** @type {Review} */
const review = JSON.parse(document.getElementById("review")?.textContent ?? "");

/** @returns {Route} */
function currentRoute() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const method = Number.parseInt(fields.get("method") ?? "");
  const view = review.views.findIndex(({ name }) => name === fields.get("view"));
  return { method: method in review.methods ? method : null, view: Math.max(view, 0) };
}

/** @param {Route} route */
function address({ method, view }) {
  return `#view=${review.views[view].name}${method === null ? "" : `&method=${method}`}`;
}

/**
 * The positions of the methods that pass, the edited ones first.
 * @param {(method: Method) => boolean} wanted
 */
function methodsWhere(wanted) {
  const rank = (/** @type {number} */ index) => Number(!isEdited(review.methods[index]));
  const positions = [...review.methods.keys()].filter((index) => wanted(review.methods[index]));
  return positions.sort((a, b) => rank(a) - rank(b));
}

/** @param {Method} method */
function isEdited(method) {
  return method.edit !== "none";
}

/** @param {Method} method */
function behavesDifferently(method) {
  return method.differences.length > 0;
}

/**
 * @param {Method} method
 * @param {number} view
 */
function changedInvariants(method, view) {
  return method.invariants[view].reduce((sum, point) => sum + point.changes.length, 0);
}

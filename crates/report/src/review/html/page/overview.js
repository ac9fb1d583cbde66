// The first screen: the review as a whole.

const LISTED_ITEMS = 20;

/** @param {number} view */
function overview(view) {
  const differing = methodsWhere(behavesDifferently);
  const shifted = methodsWhere((method) => method.invariants[view].length > 0);
  const link = (/** @type {number} */ index) => methodLink(index, view);
  return [
    element("header", "title", element("h2", "", "Overview"), element("p", "", review.tally)),
    listPanel("Findings", "The most serious come first.", review.findings, (finding) =>
      findingItem(finding, link(finding.method)),
    ),
    listPanel("Changed test results", "These tests tell the old code from the new.", review.verdicts, verdictItem),
    listPanel("Changed behaviour", "The same test gets another outcome from the new code.", differing, (index) =>
      differenceItem(review.methods[index].differences[0], link(index)),
    ),
    listPanel("Changed invariants", comparison(view), shifted, (index) => {
      const points = review.methods[index].invariants[view];
      const counts = points.map((point) => `${point.changes.length} ${point.title.toLowerCase()}`).join(", ");
      return element("div", "item headline", link(index), element("span", "aside", counts));
    }),
    listPanel("Notes", "What the review could not see or check.", review.notes, (note) => element("p", "item", note)),
  ];
}

/**
 * @template Item
 * @param {string} title
 * @param {string} explanation
 * @param {Item[]} items
 * @param {(item: Item) => HTMLElement} draw
 */
function listPanel(title, explanation, items, draw, limit = LISTED_ITEMS) {
  return items.length > 0 && fill(panel(title, explanation), items, limit, draw);
}

/** @param {Verdict} verdict */
function verdictItem({ test, words, failure }) {
  const why = failure !== "" && element("p", "aside", code(failure));
  return element("div", "item", element("p", "", code(test, "name"), ` ${words}`), why);
}

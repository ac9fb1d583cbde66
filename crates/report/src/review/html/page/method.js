// The screen of one method.

/** The first call is the plainest, and more would push the source out of sight. */
const CALLS_SHOWN = 1;

/**
 * @param {number} index
 * @param {number} view
 */
function methodScreen(index, view) {
  const method = review.methods[index];
  const findings = review.findings.filter((finding) => finding.method === index);
  const source = sourcePanel(method, view, findings);
  const tags = marksOf(method, view).map(({ look, words }) => element("span", `tag ${look}`, words));
  const where = [method.module, method.place].filter(Boolean).join(" · ");
  const hasInvariants = method.invariants.some((points) => points.length > 0);
  return [
    element("header", "title", element("h2", "", code(method.label)), ...tags, element("p", "aside", where)),
    listPanel("Findings", "", findings, (finding) =>
      findingItem(finding, finding.line !== null && element("span", "aside", `line ${finding.line}`)),
    ),
    listPanel(
      "Behaviour",
      "The same test gets another outcome from the new code.",
      method.differences,
      (difference) => differenceItem(difference),
      CALLS_SHOWN,
    ),
    hasInvariants ? element("div", "pair", invariantsPanel(method, view, source.reveal), source.panel) : source.panel,
    callGraph(method, view),
  ];
}

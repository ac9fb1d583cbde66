// The local call graph: callers above, callees below, and the neighbouring calls at the sides.

const NODES_A_SIDE = 8;

/**
 * @param {Method} method
 * @param {number} view
 */
function callGraph(method, view) {
  const isUnaffected = (/** @type {number} */ index) => Number(marksOf(review.methods[index], view).length === 0);
  /** @type {(side: "callers" | "before" | "after" | "callees", title: string) => Child} */
  const group = (side, title) => {
    const affectedFirst = [...method[side]].sort((a, b) => isUnaffected(a) - isUnaffected(b));
    const nodes = fill(element("div", "nodes"), affectedFirst, NODES_A_SIDE, (index) => methodLink(index, view));
    return affectedFirst.length > 0 && element("div", `side ${side}`, element("h4", "", title), nodes);
  };
  const groups = [
    group("callers", "Called by"),
    group("before", "Just before"),
    group("after", "Just after"),
    group("callees", "Calls"),
  ];
  if (!groups.some(Boolean)) return null;
  const centre = element("div", "method centre", ...markedName(method, view));
  const omitted = method.omitted > 0 ? ` Unaffected and left out: ${method.omitted}.` : "";
  return panel(
    "Calls",
    `As the tests made them, on either side.${omitted}`,
    element("div", "graph", centre, ...groups),
  );
}

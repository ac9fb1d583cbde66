// A method's source diff, with the lines flagged that invariants and findings refer to.

/**
 * @param {Method} method
 * @param {number} view
 * @param {Finding[]} findings
 */
function sourcePanel(method, view, findings) {
  const rows = method.rows.map((row) => {
    const drawn = sourceRow(row);
    drawn.classList.toggle(
      "has-invariants",
      method.invariants[view].some((point) => isAt(point, row)),
    );
    drawn.classList.toggle(
      "has-finding",
      findings.some(({ line }) => line !== null && line === row[1]),
    );
    return drawn;
  });
  const listing = element("div", "listing", ...rows);
  // A region that scrolls must be within the keyboard's reach.
  listing.tabIndex = 0;
  const body = rows.length > 0 ? listing : element("p", "item aside", "This method has no source of its own.");
  return {
    panel: panel("Source", isEdited(method) ? "" : "Not edited.", body),
    reveal(/** @type {Point} */ point) {
      rows.forEach((row, index) => row.classList.toggle("revealed", isAt(point, method.rows[index])));
      listing.querySelector(".revealed")?.scrollIntoView({ block: "nearest" });
    },
  };
}

/**
 * @param {Point} point
 * @param {Row} row
 */
function isAt(point, [oldLine, newLine]) {
  return point.newLine === null ? oldLine !== null && oldLine === point.oldLine : newLine === point.newLine;
}

/** @param {Row} row */
function sourceRow([oldLine, newLine, spans]) {
  const [look, sign] = oldLine === null ? ["added", "+"] : newLine === null ? ["removed", "−"] : ["", ""];
  const numbers = [oldLine, newLine].map((line) => element("span", "number", String(line ?? "")));
  return element("div", `row ${look}`, ...numbers, element("span", "sign", sign), code(spans));
}

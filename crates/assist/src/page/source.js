// The class under test, with the target branch, the lines of its test, and those of all others.

/** @param {Spans[] | null | undefined} lines */
function drawSource(lines) {
  const rows = lines?.map((spans, index) => element("div", "", element("span", "number", `${index + 1}`), code(spans)));
  const missing = element("p", "aside", "This class comes from a jar, so there is no source to show.");
  const sheet = element("div", "");
  for (const row of rows ?? []) sheet.append(row);
  fill(byId("source"), rows ? sheet : missing);
  byId("source").scrollTop = 0;
}

function sourceRows() {
  return Array.from(byId("source").firstElementChild?.children ?? []);
}

function paintSource() {
  const target = chosenTarget();
  const run = new Set(target && (seedOf(target) ?? target).lines);
  const seeds = board.frontier ? (board.help?.seeds ?? []).filter((seed) => !seed.trouble) : [];
  const covered = new Set([...(board.frontier?.coveredLines ?? []), ...seeds.flatMap((seed) => seed.lines)]);
  sourceRows().forEach((row, index) => {
    const line = index + 1;
    row.className = line === target?.line ? "target" : run.has(line) ? "run" : covered.has(line) ? "covered" : "";
  });
  byId("legend").hidden = !board.frontier;
}

function showTargetLine() {
  const row = /** @type {HTMLElement | undefined} */ (sourceRows()[(chosenTarget()?.line ?? 0) - 1]);
  if (row) byId("source").scrollTop = row.offsetTop - byId("source").clientHeight / 3;
}

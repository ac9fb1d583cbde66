// What came of the saved help: errors, or how near each seed has come.

/** @type {Child} */
let notice = null;

/**
 * Shows a line above the results, until the next one.
 * @param {string} [text]
 */
function notify(text, look = "bad") {
  notice = text ? element("p", look, ...prose(text)) : null;
  drawResults();
}

function drawResults() {
  const { help } = board;
  const target = chosenTarget();
  const own = target && seedOf(target);
  const others = board.phase === "paused" ? (help?.seeds ?? []).filter((seed) => seed !== own) : [];
  fill(
    byId("results"),
    notice,
    ...(help?.errors ?? []).map(errorRow),
    !!target && !help?.errors.length && (own ? verdict(target, own) : closestTest(target)),
    ...others.filter((seed) => seed.trouble || seed.gains.length).map(seedRow),
    ...(help?.problems ?? []).map((problem) => element("p", "bad", ...prose(problem))),
  );
}

/** @param {CompileError} error */
function errorRow(error) {
  const place = element("button", "link", `Line ${error.line}`);
  place.addEventListener("click", () => {
    moveTo(error.line);
    field.focus();
  });
  return element("p", "bad", place, " ", code(error.message));
}

/**
 * A miss between equal values gets a token distance, to tell it from a hit.
 * @param {number} distance
 */
function gap(distance) {
  return distance <= 1e-9 ? "just above 0" : `${Number(distance.toPrecision(6))}`;
}

/** @param {Approach} approach */
function nearness({ distance, compared }) {
  const words = `distance ${gap(distance)}`;
  return compared ? [words, ", comparing ", code(compared[0]), " with ", code(compared[1])] : [words];
}

/** @param {Target} target */
function closestTest({ statements, approach, trouble }) {
  if (statements === null) return element("p", "", "The search has no test that leads here.");
  const how = !approach
    ? ["it does not get as far as the decision"]
    : approach.distance === 0
      ? ["it takes the branch"]
      : nearness(approach);
  const start = `Closest test, of ${counted(statements, "statement")}: `;
  return element("p", "", start, ...how, trouble && `, but ${trouble}`, ".");
}

/**
 * @param {Target} target
 * @param {SeedRun} seed
 */
function verdict(target, seed) {
  const approach = seed.approaches[target.goal];
  if (seed.trouble && approach?.distance === 0) {
    const rest = `takes the branch, but then ${seed.trouble}. It is no test yet, though the search may make one of it.`;
    return element("p", "", code(seed.name), " ", ...prose(rest));
  }
  if (seed.trouble) return seedRow(seed);
  const more = seed.gains.filter((goal) => goal !== target.goal).length;
  const end = seed.thrown ? ` It ends in ${seed.thrown}.` : "";
  if (approach?.distance === 0) {
    const what = target.branch ? "covers the branch" : "enters the method";
    return element("p", "good", code(seed.name), ` ${what}${more ? `, and ${more} more` : ""}.${end}`);
  }
  const how = approach ? [" misses it by ", ...nearness(approach)] : [" does not get as far as the decision"];
  const before = target.approach?.distance && `; the search came to ${gap(target.approach.distance)}`;
  const gain = more ? ` It covers ${counted(more, "other new branch", "other new branches")}.` : "";
  return element("p", "", code(seed.name), ...how, before || "", `.${gain}${end}`);
}

/** @param {SeedRun} seed */
function seedRow({ name, trouble, gains }) {
  if (trouble) return element("p", "bad", code(name), " ", ...prose(trouble), ".");
  return element("p", "good", code(name), ` covers ${counted(gains.length, "new branch", "new branches")}.`);
}

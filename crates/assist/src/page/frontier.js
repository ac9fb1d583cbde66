// The list of the frontier's targets, and what stands in the way of the chosen one.

function drawTargets() {
  const targets = board.frontier?.targets;
  const list = byId("targets");
  const hadFocus = list.contains(document.activeElement);
  fill(byId("frontier-title"), "Frontier", targets ? element("span", "count", `${targets.length}`) : null);
  const idle = board.phase === "finished" ? "" : "It opens when the search has stalled.";
  fill(list, ...(targets?.map(targetButton) ?? [element("p", "aside", idle)]));
  const current = /** @type {HTMLElement | null} */ (list.querySelector("[aria-current]"));
  current?.scrollIntoView({ block: "nearest" });
  if (hadFocus) current?.focus();
}

/** @param {Target} target */
function targetButton(target) {
  const status = isCoveredBySeed(target)
    ? element("span", "badge good", "covered")
    : isMarked(target)
      ? element("span", "badge", "marked infeasible")
      : element("span", "badge", target.isStubbed ? "only with a stub" : (obstacleOf(target)?.kind ?? "not entered"));
  const source = board.subject?.source?.[(target.line ?? 0) - 1];
  const button = element(
    "button",
    "",
    element("span", "name", element("b", "", target.method), target.line !== null && `:${target.line}`),
    status,
    element(
      "span",
      "excerpt",
      source
        ?.map(([text]) => text)
        .join("")
        .trim() ?? "",
    ),
    element("span", "behind", target.behind > 1 && `opens ${target.behind}`),
  );
  if (target.goal === chosenGoal) button.setAttribute("aria-current", "true");
  else button.tabIndex = -1;
  button.addEventListener("click", () => choose(target.goal));
  return button;
}

/** @param {Target} target */
function obstacleOf(target) {
  return board.frontier?.obstacles[target.obstacle ?? -1];
}

function drawObstacle() {
  const target = chosenTarget();
  if (board.outcome) return fill(byId("obstacle"), ...outcomeWords(board.outcome));
  if (!target) {
    const isDone = board.frontier?.targets.length === 0;
    return fill(byId("obstacle"), isDone && element("h2", "", "Nothing is left on the frontier."));
  }
  const obstacle = obstacleOf(target);
  const place = target.line === null ? "" : ` of line ${target.line}`;
  const way =
    target.leadsTo === null || target.leadsTo === target.line ? "" : `, which leads to line ${target.leadsTo}`;
  const title = target.branch
    ? `branch ${target.branch[0]} of ${target.branch[1]}${place}${way}`
    : "is entered by no test";
  const links = (obstacle?.chain ?? []).map((link) =>
    element(
      "li",
      "",
      element("span", "aside", `${link.class}${link.line ? `:${link.line}` : ""} `),
      ...prose(link.what),
    ),
  );
  const advice = obstacle?.advice;
  fill(
    byId("obstacle"),
    element("h2", "", code(target.method), target.branch ? ": " : " ", title),
    !!obstacle &&
      element(
        "p",
        "",
        element("span", "badge", obstacle.kind),
        " ",
        ...prose(obstacle.message),
        element("span", "aside", ` (blocks ${obstacle.branches})`),
      ),
    links.length > 0 && element("ol", "", ...links),
    !!advice &&
      element(
        "p",
        "",
        element("b", "", "Help: "),
        ...prose(advice.what),
        ", in ",
        code(advice.file.split(/[\\/]/).at(-1) ?? ""),
      ),
    !!advice && !advice.code.includes(`void ${target.seed}(`) && adviceToTake(advice),
  );
}

/**
 * A seed needs none of this, since the editor has it already.
 * @param {NonNullable<Obstacle["advice"]>} advice
 */
function adviceToTake(advice) {
  const button = element("button", "", advice.file.endsWith(".java") ? "Put in the editor" : "Add to mendel.toml");
  button.addEventListener("click", () => addToHelp("advise", { obstacle: chosenTarget()?.obstacle }));
  return element("div", "advice", element("pre", "", code(advice.code)), button);
}

/** @param {Outcome} outcome */
function outcomeWords({ error, file, covered, infeasible, stubbed, bugs }) {
  if (error) return [element("h2", "bad", "Mendel had to stop"), element("pre", "", code(error))];
  const notes = [
    `With the project's own tests, ${covered} of ${branches(board.progress?.total ?? 0)} are covered.`,
    infeasible > 0 && `Marked infeasible: ${infeasible}.`,
    stubbed > 0 && `Reached only with a stub, so without a test: ${stubbed}.`,
    bugs > 0 && `The terminal lists ${counted(bugs, "possible bug")}.`,
  ];
  return [
    file
      ? element("h2", "", `Wrote ${counted(file.tests, "test")} to `, code(file.path))
      : element("h2", "", "Wrote no tests"),
    element("p", "", notes.filter(Boolean).join(" ")),
  ];
}

// Follows the server's news, and ties buttons and keys to what they do.

/** @param {number} goal */
function choose(goal) {
  chosenGoal = goal;
  notice = null;
  drawChoice();
  showTargetLine();
  showSeed();
}

function drawChoice() {
  drawTargets();
  drawObstacle();
  paintSource();
  drawEditor();
  drawResults();
}

/** @param {number} by */
function step(by) {
  const targets = board.frontier?.targets ?? [];
  const next = targets.findIndex((target) => target.goal === chosenGoal) + by;
  const target = targets[Math.max(0, Math.min(targets.length - 1, next))];
  if (target) choose(target.goal);
}

/** @param {Partial<Board>} news */
function take(news) {
  const isFirst = board.version === 0;
  Object.assign(board, news);
  if (news.subject) {
    byId("class").textContent = news.subject.name;
    byId("help-path").textContent = news.subject.helpPath.split(/[\\/]/).at(-1) ?? "";
    byId("help-path").title = news.subject.helpPath;
    drawSource(news.subject.source);
  }
  if (news.outcome?.file) drawSource(news.outcome.file.source);
  if (isFirst && news.draft) {
    editor.base = editor.untouched = news.draft.base;
    field.value = news.draft.text;
  }
  if (news.help) followFile();
  drawPhase();
  drawCoverage();
  if (news.frontier !== undefined) choose(news.frontier?.targets[0]?.goal ?? -1);
  else if (news.help || news.phase) drawChoice();
}

async function follow() {
  while (board.phase !== "finished" && board.phase !== "lost") {
    const response = fetch(`news?after=${board.version}`).then((it) => it.json());
    take(await response.catch(() => ({ phase: "lost" })));
  }
}

/**
 * What was typed is saved first, since the user means it to count.
 * @param {"resume" | "finish"} action
 */
async function goOn(action) {
  if (hasTyped() && !(await save())) return;
  notify((await ask(action)).refusal);
}

/** @param {string} id */
function press(id) {
  if (!byId(id).hidden) byId(id).click();
}

/**
 * What a key does where the focus is.
 * @param {KeyboardEvent} event
 * @returns {(() => void) | undefined}
 */
function actionOf({ key, ctrlKey, metaKey, altKey }) {
  if (altKey || document.querySelector("dialog[open]")) return;
  if (ctrlKey || metaKey) return { s: () => press("save"), Enter: () => press("resume") }[key];
  if (document.activeElement === field) {
    const current = /** @type {HTMLElement | null} */ (byId("targets").querySelector("[aria-current]"));
    return { Escape: () => (current ?? byId("source")).focus() }[key];
  }
  /** @type {Record<string, number>} */
  const steps = byId("targets").contains(document.activeElement)
    ? { j: 1, k: -1, ArrowDown: 1, ArrowUp: -1, Home: -Infinity, End: Infinity }
    : { j: 1, k: -1 };
  if (key in steps) return () => step(steps[key]);
  const button = { i: "mark", f: "add-file", r: "resume", t: "theme" }[key];
  return button ? () => press(button) : { e: () => field.focus({ preventScroll: true }) }[key];
}

document.addEventListener("keydown", (event) => {
  const action = actionOf(event);
  if (action) {
    event.preventDefault();
    action();
  }
});

const clicks = {
  pause: () => ask("pause"),
  resume: () => goOn("resume"),
  finish: () => goOn("finish"),
  save,
  insert: () => addToHelp("propose", { goal: chosenGoal }),
  revert,
  "add-file": askForFile,
  mark: askForMark,
};
for (const [id, action] of Object.entries(clicks)) byId(id).addEventListener("click", action);

drawPhase();
drawChoice();
follow();

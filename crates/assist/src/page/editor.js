// The editor of the help class. A plain text field lies over a backdrop that has the numbers of the lines and the errors.

const field = /** @type {HTMLTextAreaElement} */ (byId("text"));

const editor = {
  /** The file's text from which that in the field was made. */
  base: "",
  /** What the field held before the user typed, which may include a proposed seed. */
  untouched: "",
  /** Counts proposals, since only the latest may reach the field. */
  proposals: 0,
  /** The timer that sends the draft. */
  timer: 0,
};

function hasTyped() {
  return field.value !== editor.untouched;
}

function isInConflict() {
  return board.help !== undefined && board.help.text !== editor.base;
}

/**
 * @param {string} text
 * @param {number | null} [line] The head of the method to show.
 */
function load(text, line) {
  editor.proposals++;
  if (field.value !== text) field.value = text;
  editor.untouched = text;
  drawEditor();
  if (line) moveTo(line + 1);
}

/** Takes over the file's new text, unless that would lose what the user has typed. */
function followFile() {
  const text = board.help?.text ?? "";
  if (text === field.value || (!hasTyped() && text !== editor.base)) {
    editor.base = text;
    load(text);
  }
  drawEditor();
}

/** Shows the chosen target's seed, which is made from its closest test unless the file has one. */
async function showSeed() {
  const target = chosenTarget();
  if (hasTyped() || !board.help) return;
  editor.base = board.help.text;
  const seed = target && seedOf(target);
  if (!target || seed || isMarked(target) || board.help.errors.length) return load(editor.base, seed?.line);
  const number = ++editor.proposals;
  const { text, line } = await ask("propose", { goal: target.goal, text: editor.base });
  if (text !== undefined && number === editor.proposals && !hasTyped()) load(text, line);
}

/**
 * Asks for the editor's text with something added. What belongs in mendel.toml goes there at once.
 * @param {"propose" | "advise"} action
 * @param {object} details
 */
async function addToHelp(action, details) {
  const before = field.value;
  const { text, line, refusal } = await ask(action, { ...details, text: hasTyped() ? before : editor.base });
  if (refusal || text !== undefined) notify(refusal);
  else notify("It is in `mendel.toml`. Resume the search to use it.", "good");
  if (text === undefined || field.value !== before) return;
  field.value = text;
  onTyping();
  moveTo((line ?? 0) + 1);
  field.focus();
}

/** Returns whether the file now has the text. */
async function save() {
  const text = field.value;
  clearTimeout(editor.timer);
  editor.proposals++;
  const { refusal } = await ask("save", {
    text,
    base: isInConflict() && isOverwriting ? board.help?.text : editor.base,
  });
  notify(refusal && isInConflict() ? `${refusal} Save again to overwrite it, or revert to see it.` : refusal);
  isOverwriting = !!refusal && isInConflict();
  if (refusal) sendDraft();
  else editor.base = editor.untouched = text;
  drawEditor();
  return !refusal;
}

/** Whether the user has been told that saving would overwrite another editor's changes. */
let isOverwriting = false;

function revert() {
  editor.base = board.help?.text ?? "";
  isOverwriting = false;
  load(editor.base);
  sendDraft();
  notify();
}

function sendDraft() {
  clearTimeout(editor.timer);
  ask("draft", { text: hasTyped() ? field.value : null, base: editor.base });
}

function onTyping() {
  drawEditor();
  clearTimeout(editor.timer);
  editor.timer = setTimeout(sendDraft, 300);
}

/** @param {number} line */
function moveTo(line) {
  const lines = field.value.split("\n");
  const start = lines.slice(0, line - 1).join("\n").length + 1;
  const at = start + (lines[line - 1]?.search(/\S|$/) ?? 0);
  field.setSelectionRange(at, at);
  const row = /** @type {HTMLElement | undefined} */ (byId("backdrop").children[line - 1]);
  byId("editor").scrollTo(0, (row?.offsetTop ?? 0) - byId("editor").clientHeight / 3);
}

function drawEditor() {
  const isSaved = field.value === (board.help?.text ?? "");
  // Positions of errors hold only for the text that was compiled.
  const errors = isSaved ? (board.help?.errors ?? []) : [];
  let start = 0;
  const rows = field.value.split("\n").map((text, index) => {
    const error = errors.find((it) => it.line === index + 1);
    const [from, to] = error
      ? [error.start, Math.max(error.end, error.start + 1)].map((at) => Math.max(at - start, 0))
      : [];
    start += text.length + 1;
    const ghost = error
      ? [text.slice(0, from), element("mark", "", text.slice(from, to) || " "), text.slice(to)]
      : [text];
    const message = !!error && element("span", "message", error.message.split("\n")[0]);
    return element(
      "div",
      error ? "wrong" : "",
      element("span", "number", `${index + 1}`),
      element("span", "ghost", ...ghost),
      message,
    );
  });
  fill(byId("backdrop"), ...rows);
  byId("saved").textContent = isSaved ? (field.value ? "saved" : "") : hasTyped() ? "not saved" : "proposed, not saved";
  const target = chosenTarget();
  const isPaused = board.phase === "paused";
  const enabled = {
    save: isPaused && (!isSaved || field.value !== ""),
    insert: isPaused && !!target && (hasTyped() || isSaved),
    revert: isPaused && !isSaved,
    "add-file": isPaused,
    mark: isPaused && !!target?.branch && target.line !== null && !isMarked(target) && !isCoveredBySeed(target),
  };
  for (const [id, isEnabled] of Object.entries(enabled)) byId(id).toggleAttribute("disabled", !isEnabled);
}

field.addEventListener("input", onTyping);
field.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.ctrlKey || event.metaKey || event.isComposing) return;
  const line = field.value.slice(0, field.selectionStart).split("\n").at(-1) ?? "";
  event.preventDefault();
  // Unlike setting the value, this keeps the field's history for undoing.
  document.execCommand("insertText", false, `\n${line.match(/^\s*/)?.[0]}${line.endsWith("{") ? "    " : ""}`);
});
window.addEventListener("pagehide", () => hasTyped() && sendDraft());

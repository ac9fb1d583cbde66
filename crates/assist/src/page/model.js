// What the server posts, and the way to ask it for something. `view.rs` writes these sections.

/**
 * @typedef {{name: string, source: Spans[] | null, helpPath: string, stall: number}} Subject
 * @typedef {{total: number, timeline: [number, number][], pauses: number[], seconds: number}} Progress
 * @typedef {{distance: number, compared: [string, string] | null}} Approach
 * @typedef {{
 *   goal: number, method: string, line: number | null, branch: [number, number] | null, leadsTo: number | null,
 *   behind: number, obstacle: number | null, seed: string, statements: number | null, lines: number[],
 *   approach: Approach | null, trouble: string | null, isStubbed: boolean
 * }} Target
 * @typedef {{
 *   kind: string, message: string, branches: number, chain: {class: string, line: number | null, what: string}[],
 *   advice: {what: string, file: string, code: string} | null
 * }} Obstacle
 * @typedef {{targets: Target[], obstacles: Obstacle[], coveredLines: number[]}} Frontier
 * @typedef {{
 *   name: string, line: number | null, trouble: string | null, thrown: string | null, lines: number[],
 *   approaches: Record<number, Approach>, gains: number[]
 * }} SeedRun
 * @typedef {{line: number, start: number, end: number, message: string}} CompileError
 * @typedef {{text: string, errors: CompileError[], seeds: SeedRun[], problems: string[], marked: number[]}} Help
 * @typedef {{
 *   error?: string, file?: {path: string, tests: number, source: Spans[]} | null, covered: number,
 *   infeasible: number, stubbed: number, bugs: number
 * }} Outcome
 * @typedef {{
 *   version: number, phase: "starting" | "searching" | "analysing" | "paused" | "writing" | "finished" | "lost",
 *   subject?: Subject, progress?: Progress, frontier?: Frontier | null, help?: Help, outcome?: Outcome,
 *   draft?: {text: string, base: string} | null
 * }} Board
 */

/** @type {Board} */
const board = { version: 0, phase: "starting" };

/** The goal of the chosen target. */
let chosenGoal = -1;

function chosenTarget() {
  return board.frontier?.targets.find((target) => target.goal === chosenGoal);
}

/** @param {Target} target */
function isMarked(target) {
  return board.help?.marked.includes(target.goal) ?? false;
}

/**
 * The saved seed that belongs to a target: one that covers it, one that was made for it, or one that is closer than the
 * search has come.
 * @param {Target} target
 */
function seedOf(target) {
  const distance = (/** @type {SeedRun} */ seed) => seed.approaches[target.goal]?.distance ?? Number.MAX_VALUE;
  const isItsOwn = (/** @type {SeedRun} */ seed) => seed.name.replace(/_\d+$/, "") === target.seed;
  const known = target.approach?.distance ?? Number.MAX_VALUE;
  const seeds = (board.help?.seeds ?? []).filter((seed) => isItsOwn(seed) || distance(seed) < known);
  return seeds.sort((a, b) => distance(a) - distance(b) || Number(!!a.trouble) - Number(!!b.trouble)).at(0);
}

/** @param {Target} target */
function isCoveredBySeed(target) {
  return board.help?.seeds.some((seed) => !seed.trouble && seed.approaches[target.goal]?.distance === 0) ?? false;
}

/**
 * Never rejects: whatever goes wrong comes back as a refusal.
 * @param {string} action
 * @returns {Promise<{refusal?: string, text?: string, line?: number | null, path?: string}>}
 */
async function ask(action, details = {}) {
  const body = JSON.stringify({ action, ...details });
  try {
    // A short request may outlive the page, so that a draft is still kept when the tab closes.
    const response = await fetch("command", { method: "POST", body, keepalive: body.length < 15000 });
    return response.ok ? await response.json() : { refusal: await response.text() };
  } catch {
    return { refusal: "Mendel does not answer." };
  }
}

/**
 * @param {number} number
 * @param {string} one
 */
function counted(number, one, many = `${one}s`) {
  return `${number} ${number === 1 ? one : many}`;
}

/** @param {number} number */
function branches(number) {
  return counted(number, "branch", "branches");
}

/**
 * A sentence in which backticks set off code.
 * @param {string} text
 */
function prose(text) {
  return text.split("`").map((part, index) => (index % 2 ? code(part) : part));
}

/**
 * @param {Child[]} children
 * @param {HTMLElement} parent
 */
function fill(parent, ...children) {
  parent.replaceChildren(...children.filter((child) => child !== null && child !== false));
}

// The state of the run: its phase, the buttons that fit it, and coverage over time.

const CHART = { width: 260, height: 84, top: 4 };

function drawPhase() {
  const { phase } = board;
  const words = {
    starting: "Building the project…",
    searching: `Searching until nothing is gained for ${board.subject?.stall} s…`,
    analysing: "Finding the frontier…",
    paused: "Paused",
    writing: "Writing the tests…",
    finished: "Finished",
    lost: "Mendel has ended. Saved help is in your project.",
  };
  byId("phase").textContent = words[phase];
  byId("pause").hidden = phase !== "searching";
  byId("resume").hidden = phase !== "paused";
  byId("finish").hidden = !["searching", "analysing", "paused"].includes(phase);
  document.body.dataset.phase = phase;
}

function drawCoverage() {
  const { progress, help, outcome } = board;
  if (!progress) return;
  const covered = outcome?.covered ?? progress.timeline.at(-1)?.[1] ?? 0;
  const percent = progress.total ? Math.floor((100 * covered) / progress.total) : 100;
  const gains = board.phase === "paused" ? new Set(help?.seeds.flatMap((seed) => seed.gains)).size : 0;
  const marked = outcome?.infeasible ?? help?.marked.length ?? 0;
  fill(
    byId("coverage"),
    element("p", "", element("strong", "", `${percent}%`), ` ${covered} of ${branches(progress.total)}`),
    chart(progress),
    element("p", "axis", element("span", "", "0 s"), element("span", "", `${progress.seconds.toFixed(0)} s of search`)),
    gains > 0 && element("p", "good", `${gains} more by your seeds`),
    marked > 0 && element("p", "aside", `${marked} marked infeasible, not counted`),
  );
}

/**
 * Steps of coverage from none to all, with a dashed line where help was given.
 * @param {Progress} progress
 */
function chart({ total, timeline, pauses, seconds }) {
  const x = (/** @type {number} */ time) => ((CHART.width * time) / Math.max(seconds, 1)).toFixed(1);
  const y = (/** @type {number} */ covered) =>
    (CHART.height - (CHART.height - CHART.top) * (total ? covered / total : 1)).toFixed(1);
  const steps = timeline.map(([time, covered]) => `H${x(time)}V${y(covered)}`).join("");
  const line = `M0 ${y(timeline[0]?.[1] ?? 0)}${steps}H${x(seconds)}`;
  const resumed = pauses.filter((time) => time < seconds - 0.01).map((time) => `M${x(time)} 0V${CHART.height}`);
  const label = `Branches covered after each round: ${
    pauses.map((time) => timeline.filter((point) => point[0] <= time).at(-1)?.[1]).join(", ") || "none has ended"
  }`;
  const svg = shape("svg", {
    viewBox: `0 0 ${CHART.width} ${CHART.height}`,
    preserveAspectRatio: "none",
    role: "img",
    "aria-label": label,
  });
  svg.append(
    shape("path", { class: "frame", d: `M0 ${CHART.top}H${CHART.width}M0 ${CHART.height}H${CHART.width}` }),
    shape("path", { class: "area", d: `${line}V${CHART.height}H0Z` }),
    shape("path", { class: "pauses", d: resumed.join("") }),
    shape("path", { class: "curve", d: line }),
  );
  return svg;
}

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 */
function shape(tag, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

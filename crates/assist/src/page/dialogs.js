// The two questions that the page asks: why a branch is infeasible, and what a new file holds.

/**
 * Returns the function that opens the dialog. It stays open for as long as `submit` gives a refusal.
 * @param {string} id
 * @param {() => Promise<string | undefined>} submit
 */
function dialog(id, submit) {
  const box = /** @type {HTMLDialogElement} */ (byId(id));
  const form = /** @type {HTMLFormElement} */ (box.firstElementChild);
  const alert = /** @type {HTMLElement} */ (box.querySelector("[role=alert]"));
  box.querySelector(".cancel")?.addEventListener("click", () => box.close());
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    alert.textContent = (await submit()) ?? "";
    if (!alert.textContent) box.close();
  });
  return () => {
    form.reset();
    alert.textContent = "";
    box.showModal();
  };
}

/** @param {string} id */
function input(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/**
 * @param {Blob} blob
 * @returns {Promise<string>}
 */
function base64(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = reject;
    reader.readAsDataURL(new Blob([blob]));
  });
}

const askForMark = dialog("mark-dialog", async () => {
  return (await ask("mark", { goal: chosenGoal, reason: input("reason").value })).refusal;
});

const askForFile = dialog("file-dialog", async () => {
  const blob = input("file-upload").files?.[0] ?? new Blob([input("file-text").value]);
  if (blob.size > 20e6) return "A file may have at most 20 MB.";
  const content = await base64(blob).catch(() => null);
  if (content === null) return "That file cannot be read.";
  const { path, refusal } = await ask("add-file", { name: input("file-name").value.trim(), content });
  if (path) notify(`The search will use it when you resume. A seed reads it as \`new File("${path}")\`.`, "good");
  return refusal;
});

input("file-upload").addEventListener("change", () => {
  input("file-name").value ||= input("file-upload").files?.[0]?.name ?? "";
});

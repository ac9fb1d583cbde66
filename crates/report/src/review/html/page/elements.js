// The small parts that every panel is made of.

/**
 * @param {string} title
 * @param {string} explanation
 * @param {Child[]} children
 */
function panel(title, explanation, ...children) {
  const heading = element("header", "", element("h3", "", title), element("p", "", explanation));
  return element("section", "panel", heading, ...children);
}

/**
 * Draws the first items, and a button that draws the rest, so that a huge list costs nothing.
 * @template Item
 * @param {HTMLElement} holder
 * @param {Item[]} items
 * @param {number} limit
 * @param {(item: Item) => HTMLElement} draw
 */
function fill(holder, items, limit, draw) {
  if (items.length <= limit + 1) {
    holder.append(...items.map(draw));
    return holder;
  }
  const more = element("button", "more", `Show ${items.length - limit} more`);
  more.addEventListener("click", () => {
    const rest = items.slice(limit).map(draw);
    more.remove();
    for (const drawn of rest) holder.append(drawn);
    if (rest[0].tabIndex < 0) rest[0].tabIndex = -1;
    rest[0].focus();
  });
  holder.append(...items.slice(0, limit).map(draw), more);
  return holder;
}

/**
 * What happened to a method. Each mark has a letter, so that none depends on colour alone.
 * @param {Method} method
 * @param {number} view
 */
function marksOf(method, view) {
  return [
    { is: isEdited(method), look: "edited", letter: method.edit[0], words: method.edit },
    { is: behavesDifferently(method), look: "behaviour", letter: "b", words: "behaviour changed" },
    { is: method.invariants[view].length > 0, look: "invariants", letter: "i", words: "invariants changed" },
  ].filter((mark) => mark.is);
}

/**
 * A method's name and its marks.
 * @param {Method} method
 * @param {number} view
 */
function markedName(method, view) {
  const marks = marksOf(method, view).map(({ look, letter, words }) => {
    const mark = element("span", `mark ${look}`, letter.toUpperCase());
    return Object.assign(mark, { title: words, role: "img", ariaLabel: words });
  });
  const split = method.label.lastIndexOf(".") + 1;
  const [owner, member] = [method.label.slice(0, split), method.label.slice(split)];
  const name = element("code", "", owner && element("span", "owner", owner), element("span", "", member));
  return [name, element("span", "marks", ...marks)];
}

/**
 * @param {number} index
 * @param {number} view
 */
function methodLink(index, view) {
  const method = review.methods[index];
  const link = element("a", "method", ...markedName(method, view));
  link.classList.toggle("unaffected", marksOf(method, view).length === 0);
  link.href = address({ method: index, view });
  link.title = method.id;
  return link;
}

/**
 * @param {Finding} finding
 * @param {Child} subject
 */
function findingItem({ kind, message, test, fault, listing }, subject) {
  return element(
    "div",
    "item finding",
    element("div", "headline", element("span", "kind", kind), subject),
    element("p", "", message),
    test !== null && element("p", "aside", "Seen in ", code(test)),
    fault !== null && element("p", "", fault),
    listing !== null && element("p", "aside", listing[0]),
    listing !== null && element("pre", "", code(listing[1])),
  );
}

/**
 * @param {Difference} difference
 * @param {Child} subject
 */
function differenceItem({ test, call, state, outcomes, inputs }, subject = null) {
  /** @type {(lead: string) => (contrast: Contrast) => HTMLElement} */
  const row = (lead) => (contrast) =>
    element(
      "div",
      "contrast",
      element("span", "subject", element("span", "aside", lead), code(contrast.subject)),
      element("span", "", element("span", "aside", "was "), code(contrast.was, "was")),
      element("span", "", element("span", "aside", "now "), code(contrast.now, "now")),
    );
  const fields = state.flatMap((field, index) => [index ? ", " : " with ", code(field)]);
  return element(
    "div",
    "item",
    subject && element("div", "headline", subject),
    element("p", "aside", code(call), ...fields, " in ", code(test)),
    element("div", "contrasts", ...outcomes.map(row("")), ...inputs.map(row("given "))),
  );
}

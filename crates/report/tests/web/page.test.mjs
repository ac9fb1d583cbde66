// Uses the pages in $REVIEWS as a reviewer would. `tests/report/review/web.rs` writes them.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import axe from "axe-core";

import { launch } from "./browser.mjs";

const browser = await launch();
after(() => browser.close());

/** A test on one page, which also fails if the page logs an error or asks for any other file. */
function pageTest(title, name, use, options = {}) {
  test(title, async () => {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, ...options });
    const url = pathToFileURL(join(process.env.REVIEWS, `${name}.html`)).href;
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => faults.push(message.text()));
    page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
    await page.goto(url);
    await use(page);
    await page.close();
    assert.deepEqual(faults, []);
  });
}

const texts = (page, selector) => page.locator(selector).allTextContents();
const shows = (page, title) => page.locator("main h2", { hasText: title }).waitFor();
const showsView = (page, title) => page.locator("#views label:has(:checked)", { hasText: title }).waitFor();

async function open(page, label) {
  await page.locator("#lists a", { hasText: label }).click();
  await shows(page, label);
}

pageTest("the lists hold what changed, and no mere neighbour", "ordinary", async (page) => {
  assert.deepEqual(await texts(page, "#lists h2"), [
    "Changed methods2",
    "Behaviour changed, not edited1",
    "Changed tests1",
  ]);
  assert.deepEqual(await texts(page, "#lists code"), [
    "Cart.discount(int)",
    "Cart.label()",
    "Cart.total()",
    "CartTest.large()",
  ]);
  assert.deepEqual(await texts(page, "main h3"), [
    "Findings",
    "Changed test results",
    "Changed behaviour",
    "Changed invariants",
    "Notes",
  ]);
});

pageTest("an exit's invariants stand beside the source diff and point into it", "ordinary", async (page) => {
  await open(page, "discount");
  assert.deepEqual(await texts(page, ".row.removed code"), ["  return Math.min(cents / 10, 500);"]);
  assert.deepEqual(await texts(page, ".row.added .keyword"), ["return"]);
  assert.deepEqual(await texts(page, ".change.altered .changed"), ["500", "900"]);
  const [left, right] = await Promise.all([0, 1].map((n) => page.locator(".pair > *").nth(n).boundingBox()));
  assert.ok(left.y === right.y && left.x + left.width < right.x);
  await page.getByRole("button", { name: "At the return in line 8" }).click();
  assert.deepEqual(await texts(page, ".revealed code"), ["  return cents / 10;"]);
});

pageTest("each view has its own invariants, and survives a reload", "ordinary", async (page) => {
  await open(page, "discount");
  assert.deepEqual(await texts(page, "#views .count"), ["3", "2", "1", "1"]);
  await page.getByRole("radio", { name: "Tests only, on old code" }).click();
  await page.reload();
  assert.deepEqual(await texts(page, ".change code"), ["cents <= 4000"]);
  await page.keyboard.press("2");
  await showsView(page, "Code only");
  assert.deepEqual(await texts(page, ".point h4"), ["At the return in line 8"]);
});

pageTest("the call graph leads from method to method, and Back returns", "ordinary", async (page) => {
  await open(page, "discount");
  await page.locator(".before a").click();
  await shows(page, "Cart.sum()");
  assert.deepEqual(await texts(page, ".after code"), ["Cart.discount(int)"]);
  await page.locator(".callers a").click();
  await shows(page, "Cart.total()");
  assert.deepEqual(await texts(page, ".callees code"), ["Cart.discount(int)", "Cart.sum()"]);
  await page.goBack();
  await shows(page, "Cart.sum()");
});

pageTest("the keyboard is enough", "ordinary", async (page) => {
  for (const [keys, title] of [
    ["j", "discount"],
    ["j ArrowDown", "total"],
    ["k", "label"],
    ["End", "large"],
    ["o", "Overview"],
    ["/ t o t Enter", "total"],
  ]) {
    for (const key of keys.split(" ")) await page.keyboard.press(key);
    await shows(page, title);
  }
  assert.deepEqual(await texts(page, "#lists code"), ["Cart.total()"]);
  // From the list, past the source, to the caller in the graph.
  for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await shows(page, "CartTest.large()");
  assert.equal(await page.evaluate("document.activeElement.id"), "content");
});

for (const colorScheme of ["light", "dark"]) {
  const use = async (page) => {
    const scheme = () => page.evaluate("getComputedStyle(document.documentElement).colorScheme");
    const violations = () =>
      page.evaluate("axe.run({preload: false}).then((all) => all.violations.map((it) => [it.id, it.nodes[0].html]))");
    assert.equal(await scheme(), colorScheme);
    await page.evaluate(axe.source);
    assert.deepEqual(await violations(), []);
    for (const label of ["discount", "label"]) {
      await open(page, label);
      assert.deepEqual(await violations(), []);
    }
    await page.keyboard.press("t");
    assert.notEqual(await scheme(), colorScheme);
  };
  pageTest(`the ${colorScheme} theme follows the system and is accessible`, "ordinary", use, { colorScheme });
}

pageTest(
  "source and values stay text, even on a narrow screen",
  "awkward",
  async (page) => {
    for (const key of ["o", "j"]) {
      await page.keyboard.press(key);
      await shows(page, key === "o" ? "Overview" : "</script>");
      const shown = await page.locator("main").textContent();
      assert.ok(shown.includes("</script><!--<img src=x>") && shown.includes(String.raw`\u{1b}[2J\u{202e}`));
      assert.doesNotMatch(shown, /[\u001b\u202e]/);
      assert.equal(await page.locator("img").count(), 0);
      assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 400);
    }
  },
  { viewport: { width: 400, height: 800 } },
);

pageTest("of 2,000 methods only a screenful is drawn until more is asked for", "huge", async (page) => {
  assert.equal(await page.locator("#lists code").count(), 2000);
  assert.ok((await page.locator("main *").count()) < 1000);
  await open(page, "discount0(");
  assert.ok((await page.locator("main *").count()) < 1000);
  await page.locator(".callees .more").click();
  await page.locator(".callees a").last().click();
  await shows(page, "discount1999(");
});

pageTest("an empty review, or an address that names nothing, shows the overview", "empty", async (page) => {
  await page.goto(`${page.url()}#view=none&method=7`);
  await page.keyboard.press("j");
  await shows(page, "Overview");
  assert.match(await page.locator("main").textContent(), /No test ran/);
});

for (const colorScheme of ["light", "dark"]) {
  const use = async (page) => {
    assert.deepEqual(await texts(page, ".line.none code"), ["            return days > 3 ? 1 : 2;"]);
    await page.locator(".line.none a").click();
    assert.match(await page.locator(".line.some + article:target h3").textContent(), /File.exists decides/);
    await page.locator("summary").click();
    assert.equal(await page.locator("article pre").innerText(), "[[help]]\nfile-factory = true");
    await page.evaluate(axe.source);
    const violations = "axe.run({preload: false}).then((all) => all.violations.map((it) => [it.id, it.nodes[0].html]))";
    assert.deepEqual(await page.evaluate(violations), []);
  };
  pageTest(`an unrun line leads to its obstacle and help, in ${colorScheme} colours`, "obstacles", use, {
    colorScheme,
  });
}

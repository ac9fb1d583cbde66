// Helps a stalled search as a user would. `crates/mendel/tests/cli/assist.rs` has started Mendel in $PROJECT, with its
// page at $PAGE, and checks the written tests afterwards.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import axe from "axe-core";

import { launch } from "./browser.mjs";

const browser = await launch();
after(() => browser.close());

const HELP = join(process.env.PROJECT, "src/test/java/shop/SafeHelp.java");
const faults = [];

async function open(colorScheme) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, colorScheme });
  page.setDefaultTimeout(120_000);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => faults.push(message.text()));
  page.on("request", (request) => request.url().startsWith(process.env.PAGE) || faults.push(request.url()));
  await page.goto(process.env.PAGE);
  await shows(page, "#phase", "Paused");
  return page;
}

function shows(page, selector, hasText) {
  return page.locator(selector, { hasText }).first().waitFor();
}

/** Waits until the editor holds a match, and returns its text. */
async function holds(page, pattern) {
  await shows(page, "#backdrop", pattern);
  return page.inputValue("#text");
}

async function assertAccessible(page) {
  await page.evaluate(axe.source);
  const run = "axe.run({preload: false}).then((all) => all.violations.map((it) => [it.id, it.nodes[0].html]))";
  assert.deepEqual(await page.evaluate(run), []);
}

test("stall, edit, save, resume and finish", async () => {
  let page = await open("light");
  await page.locator("#targets button", { hasText: "open:" }).click();
  const proposed = await holds(page, /static void openAtLine\d+/);
  assert.match(await page.textContent("#source .target"), /digest\(phrase\)/);
  assert.match(await page.textContent("#source .run >> nth=-1"), /"shut"/);
  await shows(page, "#source .covered", "return 0");
  await shows(page, "#results", /Closest test, of 1 statement/);
  await assertAccessible(page);

  // An error is shown in place, and keeps the search from going on without the seed.
  const withArguments = (list) => proposed.replace(/Safe\.open\(.*\);/, `Safe.open(${list});`);
  await page.fill("#text", withArguments("phrase, 1"));
  await page.keyboard.press("Control+s");
  await shows(page, "#backdrop .wrong", "cannot find symbol");
  assert.equal(await page.textContent("#backdrop mark"), "phrase");
  await page.click("#resume");
  await shows(page, "#results", "does not compile");

  // The file is the test, so another editor will do.
  writeFileSync(HELP, withArguments('"open barley", 1').replaceAll("\n", "\r\n"));
  await shows(page, "#results", /misses it by distance \d+/);
  await holds(page, /open barley/);

  // What was typed outlives its tab.
  const kept = page.waitForResponse((it) => it.request().postData()?.includes("sesame"));
  await page.fill("#text", withArguments('"open sesame", 1'));
  await kept;
  await page.close();
  page = await open("dark");
  await holds(page, /open sesame/);
  await page.locator("#targets button", { hasText: "open:" }).click();
  await page.keyboard.press("Control+s");
  await shows(page, "#results", "covers the branch");
  assert.match(readFileSync(HELP, "utf8"), /"open sesame", 1\);\r\n/);
  await assertAccessible(page);

  await page.locator("#targets button", { hasText: "sign:" }).click();
  await page.keyboard.press("i");
  await page.keyboard.type("It is never above zero.\n");
  await shows(page, "#targets [aria-current]", "marked infeasible");

  await page.keyboard.press("f");
  await page.fill("#file-name", "../outside.txt");
  await page.fill("#file-text", "open sesame");
  await page.click("#file-dialog .primary");
  await shows(page, "#file-dialog", "plain name");
  await page.fill("#file-name", "note.txt");
  await page.click("#file-dialog .primary");
  await shows(page, "#results", "SafeHelp/note.txt");

  await page.keyboard.press("r");
  await shows(page, "#obstacle", "Nothing is left on the frontier");
  assert.match(await page.getAttribute("#coverage svg", "aria-label"), /: 2, 7$/);
  await page.click("#finish");
  await shows(page, "#obstacle", /Wrote \d+ tests/);
  await shows(page, "#source", '"open sesame", 417');
  assert.deepEqual(faults, []);
});

// Holds the graph page to the command line's answers, in a real browser.
// Usage: node .ci/graph_page.mjs HEADWATER
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { appendFileSync, cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { chromium } from "playwright-core";

const binary = resolve(process.argv[2]);
const scratch = mkdtempSync(join(tmpdir(), "headwater-"));
const root = join(scratch, "library");
/** @param {string} program @param {string[]} args */
const run = (program, ...args) => execFileSync(program, args, { cwd: root, encoding: "utf8" });
/** @param {string[]} args */
const ask = (...args) => JSON.parse(run(binary, ...args, "--json"));

cpSync(new URL("../corpus-fixtures/library", import.meta.url), root, { recursive: true });
writeFileSync(join(root, "src/loans/pool.py"), "def open_pool(): pass\n");
appendFileSync(join(root, "docs/specs/loans.md"), "\nCall `open_pool`. See [more](gone.md).\n");
writeFileSync(join(root, "docs/specs/broken.md"), "---\nid: [\n---\n");
run("git", "init", "-q");
run("git", "add", ".");
run("git", "-c", "user.name=CI", "-c", "user.email=ci@example.com", "commit", "-qm", "Start");
writeFileSync(join(root, "src/loans/pool.py"), "def make_pool(): pass\n");

const browser = await chromium.launch({ executablePath: run("sh", "-c", "command -v chromium").trim() });
try {
  const page = await browser.newPage({ viewport: { width: 1200, height: 400 } });
  page.on("pageerror", assert.ifError);
  /** @param {string[]} args */
  const open = async (...args) => {
    const file = join(scratch, `page${args.length}.html`);
    writeFileSync(file, run(binary, "graph", "--format", "html", ...args));
    await page.goto(`file://${file}`);
  };
  await open();

  const { findings } = ask("check");
  const errors = findings.filter((/** @type {{severity: string}} */ it) => it.severity === "error");
  assert.equal(await page.locator(".tiles div", { hasText: "Errors" }).locator("strong").textContent(), `${errors.length}`);
  const rows = page.locator("#findings .row");
  assert.equal(await rows.count(), findings.length + ask("drift").passages.length);
  assert.match(await rows.first().innerText(), /error/);
  await page.getByLabel("Severity").selectOption("error");
  assert.ok((await rows.allInnerTexts()).some((it) => it.includes("docs/specs/broken.md")));
  await page.getByLabel("Rule").selectOption("link.path.unresolved");
  await page.reload();
  assert.equal(await rows.count(), 1, "the link keeps the filter");

  await rows.first().scrollIntoViewIfNeeded();
  const place = () => page.locator("main").evaluate((it) => it.scrollTop);
  await page.locator("main").evaluate((it) => it.scrollTo(0, 60));
  await rows.first().locator("a").dispatchEvent("click");
  await page.getByRole("heading", { name: "Loans and renewals" }).waitFor();
  await page.goBack();
  await rows.first().waitFor();
  assert.equal(await place(), 60);

  await page.getByLabel("Search").fill("src/loans/renewal.py");
  const found = await page.locator("#results a").evaluateAll((links) => links.map((it) => it.getAttribute("href")));
  const governors = ask("governing-docs-for-path", "src/loans/renewal.py").pointers;
  assert.deepEqual(found, governors.map((/** @type {{path: string}} */ it) => `#${it.path}`));

  await page.setViewportSize({ width: 375, height: 700 });
  await open("docs/specs/loans.md");
  const outgoing = await page.locator(".sides a", { hasText: "src/loans" }).boundingBox();
  assert.ok(outgoing && outgoing.x >= 0 && outgoing.x + outgoing.width <= 375);
  await page.getByRole("link", { name: "Overview" }).click();
  await page.getByText("not the whole repository").waitFor();
  console.log("The graph page agrees with the command line.");
} finally {
  await browser.close();
  rmSync(scratch, { recursive: true });
}

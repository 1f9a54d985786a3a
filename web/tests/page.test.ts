/** The built site in headless Chromium. It is run from the top of the tree, after scripts/web. */
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { FORMS } from "../src/forms";

const SITE = "build/web";
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm" };
const ENDLESS = "show sum(mod((n + m)^30, 7) for n in 1..10^4, m in 1..9000)";

let serving = true;
const server = createServer((request, response) => {
  const name = request.url.slice(1) || "index.html";
  if (!serving || !readdirSync(SITE).includes(name)) return void request.destroy();
  response.setHeader("Content-Type", TYPES[extname(name)] ?? "text/plain");
  response.end(readFileSync(`${SITE}/${name}`));
}).listen(0, "127.0.0.1");
const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
const home = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
after(async () => {
  await browser.close();
  server.close();
});

function inPage(name: string, body: (page: Page) => Promise<void>, options: BrowserContextOptions = {}) {
  test(name, async () => {
    const context = await browser.newContext({ locale: "en", ...options });
    const faults: string[] = [];
    context.on("request", (request) => request.url().includes(home.slice(0, -1)) || faults.push(request.url()));
    context.on("weberror", (error) => faults.push(error.error().message));
    const page = await context.newPage();
    await page.goto(home);
    await body(page);
    await context.close();
    assert.deepEqual(faults, []);
  });
}

const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();
const write = (page: Page, sheet: string) => page.locator(".cm-content").fill(sheet);
const shows = (page: Page, text: string) => page.locator("#results:not(.outdated)").getByText(text).first().waitFor();
const says = (page: Page, text: string) => page.getByRole("alert").getByText(text).waitFor();

async function saved(page: Page, name: string): Promise<string> {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, name)]);
  return readFileSync(await download.path(), "utf8");
}

test("the site is at most 5 MB compressed", () => {
  const sizes = readdirSync(SITE).map((name) => gzipSync(readFileSync(`${SITE}/${name}`)).length);
  assert.ok(sizes.reduce((a, b) => a + b) <= 5e6, String(sizes));
});

test("all words of the page are in the catalogue", () => {
  const known = new Set(readFileSync("messages/ja.tsv", "utf8").split("\n").map((line) => line.split("\t")[0]));
  const source = readdirSync("web/src").map((name) => readFileSync(`web/src/${name}`, "utf8")).join();
  const words = [
    ...[...source.matchAll(/\b(?:t|picker)\("([^"]+)"\)/g)].map((match) => match[1]),
    ...FORMS.flatMap((form) => [form.title, form.about, ...Object.values("shows" in form ? form.shows : {})]),
    ...FORMS.flatMap((form) => form.fields.flatMap((field) => [field.label, field.hint])),
  ];
  assert.deepEqual(words.filter((word) => word && word !== "ICM" && !known.has(word)), []);
});

inPage("the examples have the digits of the native program", async (page) => {
  for (const name of ["symphogear", "idolmaster", "refine", "icm", "bounty", "gacha", "board"]) {
    const path = `examples/${name}.odds`;
    const job = { program: "solver", words: ["run", "it", "--format=csv"], files: { it: readFileSync(path, "utf8") } };
    const report = await page.evaluate(
      (job) =>
        new Promise((resolve) => {
          const worker = new Worker("worker.js", { type: "module" });
          worker.onmessage = ({ data }) => data.progress ?? resolve(data.outcome?.report);
          worker.postMessage(job);
        }),
      job,
    );
    assert.equal(report, spawnSync("build/exactodds", ["run", path, "--format=csv"], { encoding: "utf8" }).stdout);
  }
});

inPage("the editor marks errors, completes names and survives a reload", async (page) => {
  await shows(page, "1 of 2 holds");
  await page.locator(".report svg").first().waitFor();
  await write(page, "円 = 1\nshow 円 + rtae");
  await says(page, "rtae is not defined");
  assert.equal(await page.locator(".cm-lintRange-error").textContent(), "rtae");
  await page.keyboard.type(" + binom_c");
  await page.getByRole("option", { name: /^binom_cdf/ }).waitFor();
  await write(page, "show 1/8");
  await page.reload();
  await shows(page, "0.125");
  await page.getByLabel("Examples").selectOption("icm");
  await shows(page, "38.3928571429");
  await page.getByLabel("Your sheets").selectOption({ label: "show 1/8" });
  await shows(page, "0.125");
});

inPage("a link replaces nothing, and its text stays text", async (page) => {
  const markup = "<img src=x onerror=alert(1)>";
  await write(page, "show 41 + 1");
  await page.goto(`${home}#${new URLSearchParams({ sheet: `# ${markup}\nshow "${markup}"` })}`);
  await shows(page, markup);
  assert.equal(await page.locator("img").count(), 0);
  await press(page, "Copy a link");
  await page.getByText("The link is copied").waitFor();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  await page.getByLabel("Your sheets").selectOption({ label: "show 41 + 1" });
  await shows(page, "42");
  await page.goto(link);
  await shows(page, markup);
}, { permissions: ["clipboard-read", "clipboard-write"] });

inPage("long work can be stopped, and running out gives a message", async (page) => {
  await shows(page, "1 of 2 holds");
  await write(page, ENDLESS);
  await press(page, "Stop");
  await says(page, "Stopped");
  await write(page, "f(n) = f(n + 1) + 1\nshow f(0)");
  await says(page, "200000 calls");
  await write(page, "f(x, n) = f(x + 0, n + 1) + 1\nshow f(sqrt(2), 0)");
  await says(page, "stack");
  await write(page, "show len([[2^4000 + n for n in 1..10^5] for m in 1..100])");
  await says(page, "memory");
  await write(page, "show 1/8");
  await shows(page, "0.125");
});

/* 1 + ... + n = n (n + 1) / 2, and the paths of a grid are a binomial coefficient. */
inPage("a recursion is not held to the browser's stack", async (page) => {
  await write(page, "f(n) = if n == 0 then 0 else f(n - 1) + n\nshow f(100000)");
  await shows(page, "5000050000");
  const paths = "g(a, b) = if a * b == 0 then 1 else g(a - 1, b) + g(a, b - 1)";
  await write(page, `${paths}\nclaim g(900, 30) == binomial(930, 30)`);
  await shows(page, "1 of 1 holds");
});

inPage("a form takes the options that a message suggests", async (page) => {
  await press(page, "All-in");
  await page.locator("[name=more]").fill("--cards 'Bo=Ah As'");
  await page.locator(".lead").getByText("should call").waitFor();
});

/* Text that the program builds from parts is looked for part by part. */
test("the catalogue has no stale line, and lacks no function or example", () => {
  const run = (...words: string[]) => execFileSync(words[0], words.slice(1), { encoding: "utf8", maxBuffer: 1e8 });
  const functions = JSON.parse(run("build/exactodds", "help", "--as", "json")).map((it) => `${it.name}()`);
  const named = [...functions, ...readdirSync("examples").filter((name) => name.endsWith(".odds"))];
  const files = run("git", "ls-files", "*.[ch]", "web/src", "web/static", ":!tests").trim().split("\n");
  const source = run("cat", ...files).replace(/"\s*\\?\s*"/g, "").replaceAll('\\"', '"');
  const keys = readFileSync("messages/ja.tsv", "utf8").match(/^[^#\n][^\t]*/gm);
  const isThere = (text: string) => source.includes(text.trim());
  const inTwo = (text: string) => [...text].some((_, i) => i > 2 && isThere(text.slice(0, i)) && isThere(text.slice(i)));
  const stale = keys.filter((key) => !named.includes(key) && !key.split("{}").every((it) => isThere(it) || inTwo(it)));
  assert.deepEqual([stale, named.filter((name) => !keys.includes(name))], [[], []]);
});

/* Pachinko pays 420 + 60% * 1400 * 81 / 19. A gacha with no pity takes 1 / p pulls, and a ladder of
 * one method that stays costs 8 * 2 / 25%. */
inPage("each form answers, and its sheet gives the same", async (page) => {
  const cases: [string, Record<string, string>, string][] = [
    ["Pachinko", {}, "4001.05"],
    ["Gacha", { base: "４", featured: "100", rise: "0", hard_pity: "2" }, "1.96"],
    ["Gear", { table: "method\tlevel\tsuccess\tfailure\tcost\na\t0-9\t25%\tstay\t2" }, "64"],
    ["ICM", { stacks: "A: 3,000\nB: 1,000", payouts: "70 30" }, "60"],
    ["All-in", {}, "0.4324"],
    ["Check a table", {}, "cut off instead of rounded"],
  ];
  for (const [form, fields, figure] of cases) {
    await press(page, form);
    for (const [name, value] of Object.entries(fields)) await page.locator(`[name=${name}]`).fill(value);
    await shows(page, figure);
    await press(page, "Show its sheet");
    await page.locator(".cm-content").waitFor();
    await shows(page, figure);
  }
  await press(page, "Pachinko");
  await page.locator("[name=entry]").fill("1/2");
  await page.getByText("Digits only").locator("visible=true").waitFor();
  await page.locator(".report dd").first().waitFor({ state: "detached" });
});

inPage("files are saved, and a certificate is checked", async (page) => {
  await write(page, "claim 1/3 + 1/7 ~ 0.476\ntable n^2 for n in 2..3");
  await shows(page, "1 of 1 holds");
  assert.equal(await saved(page, "CSV"), "n,n^2\n2,4\n3,9\n");
  assert.match(await saved(page, "Save the report"), /^<!DOCTYPE html>.*0\.476.*<\/html>/s);
  assert.match(await saved(page, "Lean"), /theorem claim/);
  const certificate = await saved(page, "Certificate");
  await press(page, "Verify");
  for (const [text, verdict] of [
    [certificate, "is valid"],
    [certificate.replace("10/21", "10/23"), "is not valid"],
  ]) {
    const dataTransfer = await page.evaluateHandle((text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], "it.cert"));
      return transfer;
    }, text);
    await page.dispatchEvent("h1", "drop", { dataTransfer });
    await shows(page, verdict);
  }
});

inPage("it works in Japanese on a phone, and offline", async (page) => {
  await shows(page, "2 件中 1 件が正しい");
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  serving = false;
  await page.reload();
  await write(page, "show 1/0");
  await says(page, "0 で割っています");
  for (const tab of await page.locator("nav button").all()) {
    await tab.press("Enter");
    await page.locator("#results[aria-busy=false]").waitFor();
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), await tab.innerText());
  }
  serving = true;
}, { locale: "ja", viewport: { width: 360, height: 720 } });

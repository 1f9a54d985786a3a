/** Puts the page together: tabs, links, dropped files and saving. */
import { button, download, element } from "./dom";
import { formPane } from "./form-pane";
import { FORMS } from "./forms";
import type { Job } from "./job";
import type { Pane } from "./pane";
import { Results, withOptions } from "./results";
import { Runner } from "./runner";
import { SheetPane } from "./sheet-pane";
import { allIsKept, recall, remember } from "./store";
import { language, t } from "./words";

const PAUSE_MILLISECONDS = 350;

let active: Pane | undefined;
let pause = 0;
let certificate: Uint8Array | undefined;

function run(): void {
  clearTimeout(pause);
  if (active) void results.show(active);
}

function changed(): void {
  if (!active) return;
  results.outdate();
  clearTimeout(pause);
  pause = window.setTimeout(run, PAUSE_MILLISECONDS);
  unkept.hidden = allIsKept();
}

function activate(pane: Pane): void {
  remember("tab", (active = pane).id);
  input.replaceChildren(pane.element);
  saving.hidden = pane === verifyPane;
  for (const [index, tab] of tabs.entries()) {
    tab.ariaCurrent = panes[index] === pane ? "page" : null;
    if (tab.ariaCurrent) tab.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
  results.clear();
  run();
}

function openSheet(text: string): void {
  sheetPane.open(text);
  activate(sheetPane);
}

/* Saving and linking */

async function save(name: string, option: string, stream: "report" | "certificate" | "lean"): Promise<void> {
  const job = active?.job();
  clearTimeout(pause);
  const outcome = job && (await results.work(withOptions(job, option)));
  // The library gives no file for a run that did not reach its end.
  const text = outcome?.[stream];
  // Without the mark, Excel takes other letters for those of a legacy encoding.
  if (text) download(name, name.endsWith(".csv") && /\P{ASCII}/u.test(text) ? `\ufeff${text}` : text);
}

async function copyLink(): Promise<void> {
  const sheet = await active?.sheet?.();
  if (sheet === undefined) return;
  const link = `${location.origin}${location.pathname}#${new URLSearchParams({ sheet }).toString()}`;
  try {
    await navigator.clipboard.writeText(link);
    results.say(t("The link is copied."));
  } catch {
    prompt(t("Copy a link"), link);
  }
}

/** The fragment is then taken away, so that a reload shows the sheet as it has been edited. */
function followLink(): boolean {
  const sheet = new URLSearchParams(location.hash.slice(1)).get("sheet");
  const pane = panes.find((it) => `#${it.id}` === location.hash);
  if (sheet !== null) openSheet(sheet);
  else if (pane) activate(pane);
  else return false;
  history.replaceState(null, "", location.pathname);
  return true;
}

/* Files */

async function take(files: FileList | null | undefined): Promise<void> {
  for (const file of [...(files ?? [])]) {
    const bytes = new Uint8Array(await file.arrayBuffer());
    if (file.name.endsWith(".cert") || (active === verifyPane && !file.name.endsWith(".odds"))) {
      certificate = bytes;
      activate(verifyPane);
    } else if (file.name.endsWith(".odds")) {
      openSheet(new TextDecoder().decode(bytes));
    } else {
      sheetPane.attach(file.name, bytes);
      activate(sheetPane);
    }
  }
}

function picker(label: string): HTMLLabelElement {
  const chooser = element("input", { type: "file", multiple: true });
  chooser.onchange = () => void take(chooser.files).then(() => (chooser.value = ""));
  return element("label", { className: "drop" }, t(label), chooser);
}

/* The parts */

const saving = element(
  "div",
  { className: "bar saving" },
  button(t("Save the report"), () => save("report.html", "--output=report.html", "report")),
  button("CSV", () => save("report.csv", "--output=report.csv", "report")),
  button(t("Certificate"), () => save("report.cert", "--certificate=report.cert", "certificate")),
  button("Lean", () => save("report.lean", "--lean=report.lean", "lean")),
  button(t("Copy a link"), copyLink),
);
const results = new Results(run, saving);
const unkept = element("p", { className: "messages", hidden: true }, t("This browser will not keep what you type."));
const input = element("section", { id: "input" });

/** Lists and examples come from a worker of their own, which never waits for a long job. */
const librarian = new Runner();
async function lookUp(job: Job): Promise<string | undefined> {
  const ending = await librarian.run(job);
  return typeof ending === "string" ? undefined : ending.report;
}

async function ask(job: Job): Promise<string | undefined> {
  clearTimeout(pause);
  const outcome = await results.work(withOptions(job));
  return outcome?.status === 0 ? outcome.report : undefined;
}

const sheetPane = new SheetPane(changed, lookUp);
sheetPane.element.append(picker("Open a sheet, or a data file for read()"));
const verifyPane: Pane = {
  id: "verify",
  title: "Verify",
  element: element(
    "div",
    {},
    element("p", { className: "about" }, t("A certificate is checked by a second program, which shares no code with the solver.")),
    picker("Drop a certificate here, or choose one"),
  ),
  job: () => certificate && { program: "verifier", words: ["given.cert"], files: { "given.cert": certificate } },
};
const panes = [sheetPane, ...FORMS.map((form) => formPane(form, { changed, openSheet, ask })), verifyPane];
const tabs = panes.map((pane) => button(t(pane.title), activate.bind(null, pane)));

const other = language === "ja" ? { code: "en", name: "English" } : { code: "ja", name: "日本語" };
const switcher = button(other.name, () => {
  remember("language", other.code);
  location.reload();
});
switcher.lang = other.code;
document.documentElement.lang = language;
document.body.replaceChildren(
  element(
    "header",
    {},
    element("h1", {}, "exact", element("span", {}, "odds")),
    element("p", {}, t("The odds of games, with every digit proved")),
    switcher,
  ),
  element("nav", {}, ...tabs),
  unkept,
  element("main", {}, input, results.element),
  element(
    "footer",
    {},
    `${t("All runs in your browser, and nothing is sent anywhere.")} `,
    element("a", { href: "licences.txt" }, t("Licences")),
  ),
);

addEventListener("hashchange", followLink);
addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) run();
});
addEventListener("beforeunload", (event) => {
  if (!unkept.hidden) event.preventDefault();
});
for (const name of ["dragover", "drop"] as const) {
  // Before the editor, which would paste the file into the sheet.
  addEventListener(
    name,
    (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      if (name === "drop") void take(event.dataTransfer.files);
    },
    true,
  );
}

if (!followLink()) activate(panes.find((it) => it.id === recall("tab")) ?? sheetPane);
// After the first answer, so that the solver is fetched only once.
await results.started();
void sheetPane.learn();
if ("serviceWorker" in navigator) void navigator.serviceWorker.register("offline.js");

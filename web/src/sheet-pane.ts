/** The editor, with the user's sheets and the examples. Whatever is opened becomes a sheet of its
 * own, so nothing that was typed is ever replaced. */
import { button, download, element } from "./dom";
import { type Builtin, Editor } from "./editor";
import type { Job } from "./job";
import { type Pane, SHEET_FILE, sheetJob } from "./pane";
import { addSheet, dropSheet, recall, remember, sheets } from "./store";
import { t } from "./words";

const FIRST = `# ${t("Three successes in a row, where a failure resets the level")}
state level(n) {
  if n == 3 { stop }
  1/2  -> level(n + 1)
  else -> level(0)
}

show mean(level(0), steps)
claim mean(level(1), steps) ~ 6
claim 1 - (1 - 1/319.7)^100 ~ 26.9%
plot cdf(level(0), steps, n) for n in 0..50
`;

function titleOf(key: string): string {
  return /[^#\s].{0,48}/u.exec(recall(key) ?? "")?.[0] ?? t("An empty sheet");
}

export class SheetPane implements Pane {
  readonly id = "sheet";
  readonly title = "Sheet";
  readonly element: HTMLElement;
  private key = "";
  private readonly data: Record<string, Uint8Array> = {};
  private readonly attached = element("small");
  private readonly own = element("select", { ariaLabel: t("Your sheets") });
  private readonly examples = element("select", { ariaLabel: t("Examples") }, new Option(t("Examples"), ""));
  private readonly digits = element("select", { ariaLabel: t("Digits") });
  private readonly editor = new Editor((text) => {
    remember(this.key, text);
    this.list();
    this.changed();
  });

  constructor(
    private readonly changed: () => void,
    private readonly ask: (job: Job) => Promise<string | undefined>,
  ) {
    this.digits.append(...["4", "6", "12", "30", "100", "1000"].map((n) => new Option(`${n} ${t("digits")}`, n)));
    this.digits.value = recall("digits") ?? "12";
    this.digits.onchange = () => {
      remember("digits", this.digits.value);
      changed();
    };
    this.own.onchange = () => {
      this.select(this.own.value);
    };
    this.examples.onchange = () => void this.openExample(this.examples.value);
    const actions = [
      button(t("New"), this.open.bind(this, "")),
      button(t("Save the sheet"), () => {
        download(SHEET_FILE, this.editor.text);
      }),
      button(t("Delete"), this.drop.bind(this)),
    ];
    this.element = element(
      "div",
      {},
      element("div", { className: "bar" }, this.own, this.examples, this.digits),
      this.editor.view.dom,
      element("div", { className: "bar" }, ...actions),
      this.attached,
    );
    const last = recall("current");
    this.select(last && sheets().includes(last) ? last : (sheets().at(-1) ?? addSheet(FIRST)));
    // Another tab may be editing the same sheet.
    addEventListener("storage", () => {
      const text = recall(this.key);
      if (text !== undefined && text !== this.editor.text) this.select(this.key);
    });
  }

  /** Asks the library for its functions and examples. */
  async learn(): Promise<void> {
    const records = await this.document("help", "--as", "json");
    if (records) this.editor.offer(JSON.parse(records) as Builtin[]);
    for (const [, name = "", about = ""] of ((await this.document("example")) ?? "").matchAll(/^(\w+) {2,}(.*)/gm)) {
      this.examples.add(new Option(`${name}: ${t(about, `${name}.odds`)}`, name));
    }
  }

  open(text: string): void {
    this.select(addSheet(text));
  }

  /** For `read` and `include`, until the page is closed. */
  attach(name: string, bytes: Uint8Array): void {
    this.data[name] = bytes;
    this.attached.textContent = `${t("Files that a sheet can read")}: ${Object.keys(this.data).join(", ")}`;
    this.changed();
  }

  job(): Job {
    const job = sheetJob(this.editor.text, `--digits=${this.digits.value}`);
    return { ...job, files: { ...this.data, ...job.files } };
  }

  sheet(): Promise<string> {
    return Promise.resolve(this.editor.text);
  }

  readonly mark: NonNullable<Pane["mark"]> = (marks) => {
    this.editor.mark(marks.filter((it) => it.file === "" || it.file === SHEET_FILE));
  };

  goTo(line: number): void {
    this.editor.goTo(line);
  }

  private document(...words: string[]): Promise<string | undefined> {
    return this.ask({ program: "solver", words, files: {} });
  }

  private async openExample(name: string): Promise<void> {
    const text = name ? await this.document("example", name) : undefined;
    this.examples.value = "";
    if (text !== undefined) this.open(text);
  }

  private list(): void {
    this.own.replaceChildren(...sheets().map((key) => new Option(titleOf(key), key, false, key === this.key)));
  }

  private select(key: string): void {
    remember("current", (this.key = key));
    this.editor.open(recall(key) ?? "");
    this.list();
    this.changed();
  }

  private drop(): void {
    if (this.editor.text === "" || confirm(t("Delete this sheet?"))) {
      dropSheet(this.key);
      this.select(sheets().at(-1) ?? addSheet(""));
    }
  }
}

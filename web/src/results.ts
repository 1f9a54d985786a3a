/** The output side: the library's HTML report, its messages, and the state of the work. */
import { button, element } from "./dom";
import type { Job, Progress } from "./job";
import type { Pane } from "./pane";
import { type Ending, Runner } from "./runner";
import { language, t } from "./words";

/** Laying out more would hold up the page. */
const MOST_SHOWN = 300_000;

const ENDINGS = {
  stopped: "Stopped.",
  stack: "The browser's stack is too small for this. The exactodds program may manage it.",
  memory: "The browser has too little memory for this. The exactodds program may manage it.",
  start: "The solver could not start. Check the connection, or try a newer browser.",
};

const FITTING = `:host{display:block;overflow-wrap:anywhere}.sheet,.sheet~*{display:none}
main>:first-child{margin-top:0}a{cursor:pointer}.plain dd small{display:none}
.plain .results{display:grid;grid-template-columns:1fr auto}.plain dd{text-align:right}
th,td{word-break:keep-all}.lead{font-size:1.4rem;color:inherit;text-transform:none;letter-spacing:0}
@media (max-width:34rem){table:not(.chart){font-size:.85rem}table:not(.chart) :is(th,td){padding-inline:.35rem}
th{font-size:.7rem;word-break:normal}}
.table{background:linear-gradient(to left,var(--paper) 40%,transparent) right/3rem 100% no-repeat local,
linear-gradient(to left,var(--edge),transparent) right/1.2rem 100% no-repeat}
.plain .results>*{padding-block:.55rem;border-top:1px solid var(--rule)}`;

export function withOptions(job: Job, ...options: string[]): Job {
  return job.program === "solver" ? { ...job, words: [...job.words, `--language=${language}`, ...options] } : job;
}

export class Results {
  private readonly runner = new Runner();
  private readonly status = element("span", { className: "status", role: "status" });
  private readonly meter = element("progress", { ariaLabel: t("Working") });
  private readonly messages = element("pre", { className: "messages", role: "alert" });
  private readonly report = element("div", { className: "report" });
  private readonly shadow = this.report.attachShadow({ mode: "open" });
  private readonly toggle: HTMLButtonElement;
  private turn = 0;
  private hear: (() => void) | undefined;
  private readonly heard = new Promise<void>((resolve) => (this.hear = resolve));
  readonly element: HTMLElement;

  constructor(rerun: () => void, footer: HTMLElement) {
    const act = () => {
      if (this.element.ariaBusy === "true") this.runner.stop();
      else rerun();
    };
    this.toggle = button(t("Run"), act, "primary");
    const bar = element("div", { className: "bar work" }, this.toggle, this.meter, this.status);
    this.element = element("section", { id: "results", ariaLabel: t("Results") }, bar, this.messages, this.report, footer);
  }

  /** Once the solver has first been heard from. */
  started(): Promise<void> {
    return this.heard;
  }

  say(text: string): void {
    this.status.textContent = text;
  }

  /** What is shown no longer answers what is typed. */
  outdate(): void {
    this.element.classList.add("outdated");
  }

  /** Runs a job in place of any other, and shows its messages. Gives nothing if another took over. */
  async work(job: Job): Promise<Exclude<Ending, string> | undefined> {
    const turn = ++this.turn;
    const started = performance.now();
    this.setBusy(true);
    const ending = await this.runner.run(job, this.showProgress.bind(this));
    this.hear?.();
    if (turn !== this.turn) return undefined;
    this.setBusy(false);
    this.say(typeof ending === "string" ? "" : `${((performance.now() - started) / 1000).toFixed(2)} ${t("s")}`);
    this.messages.textContent = typeof ending === "string" ? t(ENDINGS[ending]) : ending.messages.slice(0, MOST_SHOWN);
    return typeof ending === "string" ? undefined : ending;
  }

  async show(pane: Pane): Promise<void> {
    const job = pane.job();
    this.outdate();
    if (!job) {
      this.clear();
      this.hear?.();
      return;
    }
    const outcome = await this.work(withOptions(job, "--format=html"));
    if (!outcome) return;
    if (job.program === "solver") this.render(outcome.report, pane);
    else this.renderCheck(outcome.report, outcome.status);
    if (outcome.report.length > MOST_SHOWN) this.say(t("Only the start is shown. Save the report for the rest."));
    this.element.classList.remove("outdated");
    pane.mark?.(outcome.marks);
  }

  clear(): void {
    this.turn++;
    this.runner.stop();
    this.setBusy(false);
    this.shadow.replaceChildren();
    this.messages.textContent = "";
  }

  private setBusy(busy: boolean): void {
    this.element.ariaBusy = String(busy);
    this.toggle.textContent = t(busy ? "Stop" : "Run");
    this.meter.removeAttribute("value");
    this.say("");
  }

  private showProgress({ done, total }: Progress): void {
    this.hear?.();
    if (total > 0) this.meter.value = done / total;
    else this.meter.removeAttribute("value");
  }

  /** A report that is cut off ends at a line, so never inside a number. */
  private render(html: string, pane: Pane): void {
    const shown = html.slice(0, html.lastIndexOf("\n", MOST_SHOWN));
    const page = new DOMParser().parseFromString(shown, "text/html");
    const main = page.querySelector("main") ?? element("main");
    main.classList.toggle("plain", pane.labels !== undefined);
    for (const name of pane.labels ? main.querySelectorAll(".results dt") : []) {
      name.textContent = t(pane.labels?.[name.textContent] ?? name.textContent);
    }
    const verdict = [...main.querySelectorAll(".results dt")].find((it) => it.textContent === t("verdict"));
    if (verdict?.nextElementSibling && pane.id === "allin") {
      main.prepend(element("h2", { className: "lead" }, verdict.nextElementSibling.textContent));
    }
    // A range of hands has no spaces to break at.
    for (const { firstChild: text } of main.querySelectorAll(".results dd")) {
      if (text instanceof Text && /^\S+$/.test(text.data)) {
        text.replaceWith(...(text.data.match(/[^,]*,|[^,]+/g) ?? []).flatMap((part) => [part, element("wbr")]));
      }
    }
    for (const link of main.querySelectorAll("a")) {
      link.onclick = (event) => {
        event.preventDefault();
        pane.goTo?.(Number(/\d+$/.exec(link.hash)?.[0]));
      };
    }
    this.shadow.replaceChildren(...page.querySelectorAll("style"), element("style", {}, FITTING), main);
  }

  private renderCheck(text: string, status: number): void {
    const [verdict, tone] =
      status === 0
        ? ["The certificate is valid.", "good"]
        : status === 3
          ? ["The certificate could not be checked in full.", "near"]
          : ["The certificate is not valid.", "bad"];
    const heading = element("h2", {}, t(verdict));
    const details = element("pre", {}, text.slice(0, text.lastIndexOf("\n", MOST_SHOWN)));
    heading.style.cssText = `color:var(--${tone});margin-top:0`;
    details.style.cssText = "white-space:pre-wrap;overflow-wrap:anywhere;font-size:.85rem";
    this.shadow.replaceChildren(heading, details);
  }
}

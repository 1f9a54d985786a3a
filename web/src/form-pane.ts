import { button, element } from "./dom";
import { commandOf, type Field, type Form, sheetOf } from "./forms";
import type { Job } from "./job";
import { type Pane, sheetJob } from "./pane";
import { recall, remember } from "./store";
import { t } from "./words";

const DIGITS = String.raw`\s*[0-9０-９]+([.．][0-9０-９]+)?\s*`;
const FEW_DIGITS = "--digits=6";

export interface FormHost {
  changed(): void;
  openSheet(text: string): void;
  /** The report of a job, or nothing after saying why there is none. */
  ask(job: Job): Promise<string | undefined>;
}

/** The field of an option shows its name, which the library's messages use. */
function control(field: Field, option: boolean, key: string, changed: () => void): HTMLLabelElement {
  const value = recall(key) ?? field.start;
  const input =
    field.kind === "file"
      ? element("textarea", { value, rows: 10, wrap: "off" })
      : field.kind === "switch"
        ? element("input", { type: "checkbox", checked: value !== "" })
        : element("input", {
            value,
            ...(field.kind === "number" && { pattern: DIGITS, required: true, inputMode: "decimal" }),
          });
  Object.assign(input, { name: field.name || "table", spellcheck: false, autocapitalize: "off", autocomplete: "off" });
  input.oninput = () => {
    remember(key, input.type === "checkbox" ? ((input as HTMLInputElement).checked ? "on" : "") : input.value);
    changed();
  };
  // 100/28 is how the sheet says it, and the label says the rest.
  const before = field.before === "1/" ? field.before : "";
  return element(
    "label",
    { className: field.kind },
    element("span", {}, t(field.label), ...(option ? [element("code", {}, ` --${field.name}`)] : [])),
    element("span", { className: "box" }, before, input, field.after ?? ""),
    ...(field.hint ? [element("small", {}, t(field.hint))] : []),
    ...(field.kind === "number" ? [element("small", { className: "fault" }, t("Digits only, as in 319.7"))] : []),
  );
}

export function formPane(form: Form, host: FormHost): Pane {
  const key = (field: Field) => `form:${form.id}:${field.name}`;
  const value = (field: Field) => recall(key(field)) ?? field.start;
  const isOption = (field: Field) => "command" in form && field.name !== "" && field.kind !== "options";
  const controls = form.fields.map((it) => control(it, isOption(it), key(it), host.changed.bind(host)));
  const fields = element("form", {}, ...controls);
  fields.onsubmit = (event) => {
    event.preventDefault();
  };

  function job(...options: string[]): Job | undefined {
    if (!fields.checkValidity()) return undefined;
    if (!("command" in form)) return sheetJob(sheetOf(form, value, t), FEW_DIGITS);
    const { words, files } = commandOf(form, value);
    return { program: "solver", words: [...words, ...(form.id === "refine" ? [FEW_DIGITS] : []), ...options], files };
  }

  async function sheet(): Promise<string | undefined> {
    const asked = job("--as-sheet");
    return asked && ("command" in form ? host.ask(asked) : sheetOf(form, value, t));
  }

  const about = element("p", { className: "about" }, t(form.about));
  const show = button(t("Show its sheet"), async () => {
    const text = await sheet();
    if (text !== undefined) host.openSheet(text);
  });
  const labels = "shows" in form && { labels: form.shows };
  return { id: form.id, title: form.title, element: element("div", {}, about, fields, show), job, sheet, ...labels };
}

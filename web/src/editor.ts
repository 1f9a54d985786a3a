/** The editor of sheets. Its colours are only a hint: the library alone reads a sheet. */
import { autocompletion, closeBrackets, completeAnyWord, completeFromList } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic, lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import type { Mark } from "./job";
import { t } from "./words";

/** As `exactodds help --as json` gives it. */
export interface Builtin {
  readonly name: string;
  readonly help: string;
  readonly parameters: readonly { readonly name: string; readonly optional: boolean }[];
}

const KEYWORDS = (
  "show claim table plot prove state choice unknown assume include " +
  "if then else for in step and or not stop inf true false"
).split(" ");

const SHEET = StreamLanguage.define({
  token(stream) {
    if (stream.match(/#.*/)) return "comment";
    if (stream.match(/"[^"]*"?/)) return "string";
    if (stream.match(/~[^#;]*|\d[\d_]*(\.\d+)?(e[-+]?\d+)?%?/)) return "number";
    if (stream.match(/[\p{L}_][\p{L}\p{N}_]*/u)) {
      return KEYWORDS.includes(stream.current()) ? "keyword" : stream.peek() === "(" ? "macroName" : null;
    }
    stream.next();
    return null;
  },
  languageData: { commentTokens: { line: "#" } },
});

const COLOURS = HighlightStyle.define([
  { tag: tags.comment, color: "var(--dim)" },
  { tag: tags.keyword, color: "var(--key)", fontWeight: "600" },
  { tag: tags.number, color: "var(--good)" },
  { tag: tags.string, color: "var(--near)" },
  { tag: tags.macroName, color: "var(--open)" },
]);

const SEVERITIES: Readonly<Record<string, Diagnostic["severity"]>> = {
  truncated: "warning",
  carried: "warning",
  undecided: "info",
};
const SOUND = ["holds", "consistent", "proved"];

export class Editor {
  readonly view = new EditorView();
  private complete = completeFromList(KEYWORDS);

  constructor(private readonly onChange: (text: string) => void) {}

  /** With a history of its own, so that undoing never brings in another sheet. */
  open(text: string): void {
    const extensions = [
      lineNumbers(),
      lintGutter(),
      history(),
      bracketMatching(),
      closeBrackets(),
      autocompletion({ override: [(context) => this.complete(context), completeAnyWord], selectOnOpen: false }),
      keymap.of([...defaultKeymap.filter((it) => it.key !== "Mod-Enter"), ...historyKeymap, ...lintKeymap]),
      SHEET,
      syntaxHighlighting(COLOURS),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": t("Sheet"), autocapitalize: "off" }),
      EditorView.updateListener.of((update) => {
        if (update.docChanged) this.onChange(update.state.doc.toString());
      }),
    ];
    this.view.setState(EditorState.create({ doc: text, extensions }));
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  offer(builtins: readonly Builtin[]): void {
    const functions = builtins.map(({ name, help, parameters }) => ({
      label: name,
      detail: parameters.map((it) => (it.optional ? `[${it.name}]` : it.name)).join(", "),
      info: t(help, `${name}()`),
    }));
    this.complete = completeFromList([...KEYWORDS, ...functions]);
  }

  mark(marks: readonly Mark[]): void {
    const { doc } = this.view.state;
    const diagnostics = new Map<string, Diagnostic>();
    for (const { line, column, verdict, reason, cure } of marks) {
      if (line > doc.lines || SOUND.includes(verdict)) continue;
      const { from, to, text } = doc.line(line);
      // The library counts characters, and the editor UTF-16 units.
      const skipped = Array.from(text).slice(0, Math.max(column - 1, 0)).join("").length;
      const word = /^[\p{L}\p{N}_]+|^./u.exec(text.slice(skipped))?.[0] ?? "";
      diagnostics.set(`${String(line)}:${String(column)}`, {
        from: from + skipped,
        to: column > 0 ? from + skipped + word.length : to,
        severity: SEVERITIES[verdict] ?? "error",
        message: [verdict && t(verdict), reason, cure].filter(Boolean).join("\n"),
      });
    }
    this.view.dispatch(setDiagnostics(this.view.state, [...diagnostics.values()]));
  }

  goTo(line: number): void {
    const { from, to } = this.view.state.doc.line(Math.min(line, this.view.state.doc.lines));
    this.view.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true });
    this.view.focus();
  }
}

import type { Job, Mark } from "./job";

/** The input side of a tab. */
export interface Pane {
  readonly id: string;
  readonly title: string;
  readonly element: HTMLElement;
  /** What to run now; nothing while the input is incomplete. */
  job(): Job | undefined;
  /** What a link to it holds. */
  sheet?(): Promise<string | undefined>;
  /** For results that have names of the page's own choosing. */
  readonly labels?: Readonly<Record<string, string>>;
  mark?(marks: readonly Mark[]): void;
  goTo?(line: number): void;
}

export const SHEET_FILE = "sheet.odds";

export function sheetJob(text: string, ...options: string[]): Job {
  return { program: "solver", words: ["run", SHEET_FILE, ...options], files: { [SHEET_FILE]: text } };
}

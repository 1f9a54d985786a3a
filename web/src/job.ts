/** What the page and its worker tell each other. */

export interface Job {
  readonly program: "solver" | "verifier";
  readonly words: readonly string[];
  readonly files: Readonly<Record<string, string | Uint8Array>>;
}

/** A verdict or a problem, with its place. Texts that it lacks are empty. */
export interface Mark {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly verdict: string;
  readonly reason: string;
  readonly cure: string;
}

export interface Outcome {
  /** The program's exit status. */
  status: number;
  report: string;
  certificate: string;
  lean: string;
  messages: string;
  marks: Mark[];
}

export interface Progress {
  readonly task: string;
  readonly done: number;
  readonly total: number;
}

export type Fault = "stack" | "memory" | "start";
export type News = { progress: Progress } | { outcome: Outcome } | { fault: Fault };

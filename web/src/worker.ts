/** Runs one job at a time. To stop one, the page ends this worker. */
import startSolver, { type Program } from "solver.mjs";
import startVerifier from "verifier.mjs";
import type { Job, Mark, News, Outcome } from "./job";

const STREAMS = ["report", "certificate", "messages", "lean"] as const;
const started = new Map<Job["program"], Program>();
let outcome: Outcome;

function tell(news: News): void {
  postMessage(news);
}

const settings = {
  print: (line: string) => (outcome.report += `${line}\n`),
  printErr: (line: string) => (outcome.messages += `${line}\n`),
  listener: {
    progress: (task: string, done: number, total: number) => {
      tell({ progress: { task, done, total } });
    },
    stream: (stream: 0 | 1 | 2 | 3, text: string) => (outcome[STREAMS[stream]] = text),
    mark: (mark: Mark) => outcome.marks.push(mark),
  },
};

function run(program: Program, job: Job): void {
  const top = program.stackSave();
  for (const [name, data] of Object.entries(job.files)) program.FS.writeFile(name, data);
  outcome.status = program.callMain([...job.words]);
  for (const name of Object.keys(job.files)) program.FS.unlink(name);
  program.stackRestore(top);
}

async function serve(job: Job): Promise<void> {
  outcome = { status: 0, report: "", certificate: "", messages: "", lean: "", marks: [] };
  const start = job.program === "solver" ? startSolver : startVerifier;
  const program = started.get(job.program) ?? (await start({ ...settings }).catch(() => undefined));
  if (!program) {
    tell({ fault: "start" });
    return;
  }
  // The verifier expects a process to itself.
  if (job.program === "solver") started.set(job.program, program);
  try {
    run(program, job);
    tell({ outcome });
  } catch (error) {
    tell({ fault: /stack|recursion/i.test(String(error)) ? "stack" : "memory" });
  }
}

addEventListener("message", (event: MessageEvent<Job>) => void serve(event.data));

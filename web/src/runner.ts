/** The page's side of a worker. */
import type { Fault, Job, News, Outcome, Progress } from "./job";

export type Ending = Outcome | Fault | "stopped";

export class Runner {
  private worker: Worker | undefined;
  private finish: ((ending: Ending) => void) | undefined;

  /** Stops any job that is under way. */
  run(job: Job, onProgress?: (progress: Progress) => void): Promise<Ending> {
    this.stop();
    const worker = (this.worker ??= new Worker("worker.js", { type: "module" }));
    worker.onerror = () => {
      this.end("start");
    };
    worker.onmessage = ({ data }: MessageEvent<News>) => {
      if ("progress" in data) onProgress?.(data.progress);
      else this.end("fault" in data ? data.fault : data.outcome);
    };
    worker.postMessage(job);
    return new Promise((resolve) => (this.finish = resolve));
  }

  stop(): void {
    if (this.finish) this.end("stopped");
  }

  private end(ending: Ending): void {
    if (typeof ending === "string") {
      this.worker?.terminate();
      this.worker = undefined;
    }
    this.finish?.(ending);
    this.finish = undefined;
  }
}

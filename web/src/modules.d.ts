declare module "*.tsv" {
  const text: string;
  export default text;
}

declare module "*.csv" {
  const text: string;
  export default text;
}

declare module "*.txt" {
  const text: string;
  export default text;
}

/** What Emscripten makes of web/host.c and of the verifier. */
declare module "*.mjs" {
  export interface Program {
    callMain(words: string[]): number;
    stackSave(): bigint;
    stackRestore(top: bigint): void;
    FS: { writeFile(path: string, data: string | Uint8Array): void; unlink(path: string): void };
  }
  export default function start(settings: object): Promise<Program>;
}

/** A digest of the site and the names of its files, which scripts/web fills in. */
declare const SITE: { readonly digest: string; readonly files: readonly string[] };

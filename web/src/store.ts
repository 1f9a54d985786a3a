/** What is typed, kept in the browser. Each sheet has a key of its own, so that tabs which edit
 * different ones leave each other alone. */

const PREFIX = "exactodds:";
const SHEET = "sheet:";

/** What the browser would not keep. */
const unkept = new Map<string, string>();

export function recall(key: string): string | undefined {
  try {
    return unkept.get(key) ?? localStorage.getItem(PREFIX + key) ?? undefined;
  } catch {
    return undefined;
  }
}

export function remember(key: string, text: string): void {
  try {
    localStorage.setItem(PREFIX + key, text);
    unkept.delete(key);
  } catch {
    unkept.set(key, text);
  }
}

export function allIsKept(): boolean {
  return unkept.size === 0;
}

/** Their keys, the oldest first. */
export function sheets(): string[] {
  const keys = new Set(unkept.keys());
  try {
    for (const key of Object.keys(localStorage)) if (key.startsWith(PREFIX)) keys.add(key.slice(PREFIX.length));
  } catch {
    // Storage is turned off.
  }
  return [...keys].filter((key) => key.startsWith(SHEET)).sort();
}

/** Gives the key of a sheet with that text, which is new unless there is one. */
export function addSheet(text: string): string {
  const key =
    sheets().find((it) => recall(it) === text) ?? `${SHEET}${String(Date.now())}${String(Math.random())}`;
  remember(key, text);
  return key;
}

export function dropSheet(key: string): void {
  if (!unkept.delete(key)) localStorage.removeItem(PREFIX + key);
}

/** The page's own words, from the catalogue that the library uses. */
import japanese from "../../messages/ja.tsv";
import { recall } from "./store";

const JAPANESE = new Map(japanese.split("\n").map((line) => line.split("\t") as [string, string]));

export const language = (recall("language") ?? navigator.language).startsWith("ja") ? "ja" : "en";

/** A long text has a short key in the catalogue. */
export function t(english: string, key = english): string {
  return language === "ja" ? (JAPANESE.get(key) ?? english) : english;
}

/** The plain forms. Each is a sheet with blanks, or a command with options. All texts go through t(). */
import BORDERS from "../../examples/borders.csv";
import HAND from "../../examples/hand.txt";

export interface Field {
  /** The name of the definition or of the option that it fills. */
  readonly name: string;
  readonly label: string;
  readonly start: string;
  /** A `file` is pasted text. A `number` has only digits, so that `before` and `after` keep their sense. */
  readonly kind: "number" | "words" | "file" | "switch" | "options";
  readonly before?: string;
  readonly after?: string;
  readonly hint?: string;
}

interface Common {
  readonly id: string;
  readonly title: string;
  readonly about: string;
  readonly fields: readonly Field[];
}

export interface SheetForm extends Common {
  /** It follows the definitions that the fields make. */
  readonly rest: string;
  /** The name of each result, and its label. */
  readonly shows: Readonly<Record<string, string>>;
}

export interface CommandForm extends Common {
  /** A field with no name is its operand. */
  readonly command: string;
}

export type Form = SheetForm | CommandForm;

const number = (name: string, label: string, start: string, more: Partial<Field> = {}): Field => ({
  name,
  label,
  start,
  kind: "number",
  ...more,
});
const words = (name: string, label: string, start: string, hint?: string): Field => ({
  name,
  label,
  start,
  kind: "words",
  ...(hint ? { hint } : {}),
});
const file = (name: string, label: string, start: string, hint: string): Field => ({
  name,
  label,
  start,
  kind: "file",
  hint,
});
const toggle = (name: string, label: string, start = ""): Field => ({ name, label, start, kind: "switch" });
const MORE: Field = {
  name: "more",
  label: "More options",
  start: "",
  kind: "options",
  hint: "As for the command, such as --hand last. A message may suggest one.",
};
const PERCENT = { after: "%" };

const PACHINKO: SheetForm = {
  id: "pachinko",
  title: "Pachinko",
  about: "What a machine pays, its border, and the chance of ending a day ahead.",
  fields: [
    number("p", "Chance of a first hit", "319.7", { before: "1/" }),
    number("first_balls", "Net balls of a first hit", "420"),
    number("entry", "RUSH entry rate", "60", PERCENT),
    number("continuation", "RUSH continuation rate", "81", PERCENT),
    number("rush_balls", "Net balls of a RUSH hit", "1400"),
    number("spin_rate", "Spins for 250 balls", "19"),
    number("spins", "Paid spins in a day", "2000"),
    number("exchange", "Balls exchanged for ¥100", "28", { before: "100/" }),
    number("held", "Play on balls won", "60", PERCENT),
  ],
  rest: `state first_hit {
  balls += first_balls
  entry -> rush
  else  -> stop
}
state rush {
  continuation -> rush, balls += rush_balls
  else         -> stop
}

payout = mean(first_hit, balls)
even_border = border(p, payout)
your_border = border(p, payout, exchange, held)
yen_a_day = surplus_yen(p, payout, spin_rate, spins, exchange, held)

day = repeat(spins, spin_yen(p, total(first_hit, balls), spin_rate, exchange, held))
percent_ahead = 100 * chance(day > 0)
bad_day = quantile(day, 10%)
good_day = quantile(day, 90%)`,
  shows: {
    payout: "Mean balls for each first hit",
    even_border: "Border at even exchange",
    your_border: "Border at your exchange",
    yen_a_day: "Mean profit in a day (¥)",
    percent_ahead: "Chance of ending ahead (%)",
    bad_day: "The worst day in ten (¥)",
    good_day: "The best day in ten (¥)",
  },
};

const GACHA: SheetForm = {
  id: "gacha",
  title: "Gacha",
  about: "How many pulls it takes, with pity. After a top pull that misses, the next is the one you want.",
  fields: [
    number("base", "Top rarity on one pull", "0.6", PERCENT),
    number("featured", "Of those, the one you want", "50", PERCENT),
    number("soft_pity", "Pulls before the chance rises", "73"),
    number("rise", "Rise with each further pull", "6", PERCENT),
    number("hard_pity", "The pull that is certain", "90"),
    number("copies", "Copies wanted", "1"),
    number("pity", "Pulls since your last top pull", "0"),
    number("budget", "Pulls that you can make", "120"),
    toggle("guaranteed", "Your last top pull missed"),
  ],
  rest: `top(n) = if n >= hard_pity then 1 else min(1, base + rise * max(0, n - soft_pity))

state banner(wanted, since, sure) {
  if wanted <= 0 { stop }
  pulls += 1
  share = if sure then 1 else featured
  top(since + 1) * share       -> banner(wanted - 1, 0, false)
  top(since + 1) * (1 - share) -> banner(wanted, 0, true)
  else                         -> banner(wanted, since + 1, sure)
}

you = banner(copies, pity, guaranteed)
percent_in_budget = 100 * cdf(you, pulls, budget)
mean_pulls = mean(you, pulls)
median = quantile(you, pulls, 50%)
nine_in_ten = quantile(you, pulls, 90%)
worst = quantile(you, pulls, 100%)
plot "%" = 100 * cdf(you, pulls, n) for n in 0..worst step ceil((worst + 1) / 60)`,
  shows: {
    percent_in_budget: "Chance within your pulls (%)",
    mean_pulls: "Mean pulls",
    median: "Half of players need at most",
    nine_in_ten: "Nine in ten need at most",
    worst: "The most that it can take",
  },
};

const PRIZES = words("payouts", "Prizes, from first place", "500, 300, 200");

export const FORMS: readonly Form[] = [
  PACHINKO,
  GACHA,
  {
    id: "refine",
    title: "Gear",
    about: "The cheapest way up a refinement ladder, and the budget that is enough.",
    command: "refine",
    fields: [
      file(
        "",
        "Methods",
        "method,level,success,failure,cost\nplain,0-9,30%,reset,2.5\nsky,0-9,50%,reset,22.5\n" +
          "mystic,0-9,40%,down,32.5\nearth,0-9,10%,stay,12.5\n",
        "A row for each method. A failure is stay, down or reset.",
      ),
      words("from", "From level", "0"),
      words("to", "To level", "8"),
      words("budget", "Budget", "1500"),
    ],
  },
  {
    id: "icm",
    title: "ICM",
    about: "What each stack of a poker tournament is worth, and a fair deal.",
    command: "icm",
    fields: [
      file("stacks", "Stacks", "Ann 5000\nBo 3000\nCy 2000\n", "Paste a lobby, a spreadsheet or a hand history."),
      PRIZES,
      words("pool", "Prize pool, for prizes in percent", ""),
      toggle("deal", "A deal", "on"),
      toggle("bubble", "Bubble factors"),
      toggle("finishes", "Finishing places"),
      MORE,
    ],
  },
  {
    id: "allin",
    title: "All-in",
    about: "Whether to call an all-in, and with which hands: in chips, under ICM and with bounties.",
    command: "allin",
    fields: [
      file("stacks", "Hand history", HAND, "From PokerStars, GGPoker, Winamax, partypoker or 888. A list of stacks does too."),
      { ...PRIZES, start: "90, 54, 36" },
      words("range", "The shover's range", "55%", "As in 30% or 22+,A2s+,KTo+"),
      words("progressive", "Progressive share", "50%", "The part of a bounty that goes on the winner's head. Empty if there are no bounties."),
      words("others", "Stacks at other tables", ""),
      words("shove", "Who is all in", "", "Only if the history does not say."),
      words("call", "Who decides", "", "Only if the history does not say."),
      MORE,
    ],
  },
  {
    id: "audit",
    title: "Check a table",
    about: "Paste a published table and its formula, and see which cells are wrong.",
    command: "audit",
    fields: [
      file("", "Table", BORDERS, "Paste it from a page or a spreadsheet, with its headings."),
      words("check", "Formula", "border = 250 * odds / balls", "A column, = and what it should be."),
      MORE,
    ],
  },
];

/** A definition for each field, with its label as a comment, and then the rest. */
export function sheetOf(form: SheetForm, value: (field: Field) => string, t: (text: string) => string): string {
  const definitions = form.fields.map((field) => {
    const text = field.kind === "switch" ? String(value(field) !== "") : value(field).normalize("NFKC").trim();
    return `${field.name} = ${field.before ?? ""}${text}${field.after ?? ""}`.padEnd(24) + ` # ${t(field.label)}`;
  });
  return `# ${t(form.title)}\n${definitions.join("\n")}\n\n${form.rest}\nshow ${Object.keys(form.shows).join(", ")}\n`;
}

/** Quotes keep spaces inside a word, as in a shell. */
function wordsOf(line: string): string[] {
  return (line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}

/** The words of the command, and its files. */
export function commandOf(
  form: CommandForm,
  value: (field: Field) => string,
): { words: string[]; files: Record<string, string> } {
  const files: Record<string, string> = {};
  const given = form.fields.filter((field) => field.kind === "file" || value(field).trim() !== "");
  const options = given.flatMap((field) => {
    if (field.kind === "options") return wordsOf(value(field));
    const path = `${field.name || "table"}.txt`;
    if (field.kind === "file") files[path] = value(field);
    const text = field.kind === "file" ? path : value(field).trim();
    return !field.name ? text : field.kind === "switch" ? `--${field.name}` : `--${field.name}=${text}`;
  });
  return { words: [form.command, ...options], files };
}

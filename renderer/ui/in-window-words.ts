const PAGE = "the extension's page";

/** What does each command's job in the window. The first key that a command starts with counts. */
const PLACES: Record<string, string> = {
  "scan <folder>": "Import folder",
  "install <source>": "Discover",
  "review <source>": "its review",
  agents: "the Agents panel",
  approve: PAGE,
  attest: "Sign a review, under Integrity",
  browse: "Discover",
  config: "the Settings tab",
  credentials: "the Servers tab",
  disable: "Disable",
  enable: PAGE,
  install: "Restore from lockfile in Activity",
  instructions: PAGE,
  inventory: "the Agents panel",
  link: "Link in Agents",
  list: "the Installed tab",
  lock: "the Lockfile section of Activity",
  permissions: "the Permissions panel",
  plan: "the Agents panel",
  publishers: "the Activity panel",
  remove: "Remove",
  restore: "Restore approved version",
  review: PAGE,
  reviewers: "the Activity panel",
  scan: "Discover",
  show: PAGE,
  sync: "Sync in Agents",
  trash: "the Trash section of Activity",
  trust: PAGE,
  update: "the Version menu",
};

/** What leads up to a command, then the command in backticks or at the end of a line. */
const MENTION = /(\b[Rr]un:? |\bwith:? |: )?(?:`plugseal ([^`]+)`|(?<=: )plugseal ([^`\n]+))/g;

function placeOf(command: string): string | undefined {
  return Object.entries(PLACES).find(([start]) => `${command} `.startsWith(`${start} `))?.[1];
}

function leadToPlace(lead: string): string {
  return lead === ": "
    ? ": use "
    : lead.replace(":", "").replace("Run", "Use").replace("run", "use");
}

/** The engine's hints name commands. This names the part of the window that does the same. */
export function inWindowWords(hint: string): string {
  function reword(_all: string, lead = "", quoted: string, last: string, at: number): string {
    const command = quoted ?? last;
    const stop = last === undefined ? "" : ".";
    const place = placeOf(command);
    if (place === undefined) {
      return `${lead}\`plugseal ${command}\` (in a terminal)${stop}`;
    }
    const words = `${leadToPlace(lead)}${place}${stop}`;
    const startsSentence = /(^|\. )$/.test(hint.slice(0, at));
    return startsSentence ? words.charAt(0).toUpperCase() + words.slice(1) : words;
  }
  return hint.replace(MENTION, reword);
}

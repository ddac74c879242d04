/** What approved code may reach. The paths are absolute, and add to what all confined code gets. */
export interface CodeAccess {
  confined: boolean;
  /** All of it. */
  network: boolean;
  /** What it can still reach without the network, such as `*.example.com:443`. Never empty. */
  hosts?: string[];
  read: string[];
  write: string[];
}

/** The access that a boundary has, or would get if nothing were chosen. */
export interface Confinement {
  access: CodeAccess;
  /** Why this system cannot confine, and what to do about it. */
  obstacle?: string;
  /** What to know about this code, or this system, while it is confined. */
  caveats: string[];
}

export const MAX_ACCESS_PATHS = 16;
export const MAX_ACCESS_HOSTS = 32;

export const DEFAULT_ACCESS: CodeAccess = { confined: true, network: true, read: [], write: [] };
export const FULL_ACCESS: CodeAccess = { ...DEFAULT_ACCESS, confined: false };

interface AccessLine {
  text: string;
  isWarning: boolean;
}

const CONFINED =
  "Confined: it can change only this project, its own data and temporary files, and not the project's git, editor or agent configuration. It cannot read your keys, logins, browser profiles or keyring.";
const UNCONFINED =
  "Not confined: it can read and change all that you can, your keys and logins included.";

function warning(text: string): AccessLine {
  return { text, isWarning: true };
}

function networkSentence({ network, hosts }: CodeAccess): string {
  if (network) {
    return "It can use the network.";
  }
  return hosts ? `On the network it can reach only ${hosts.join(", ")}.` : "It has no network.";
}

/** What the access means, for a review. */
export function accessLines({ access, obstacle, caveats }: Confinement): AccessLine[] {
  if (!access.confined) {
    return [warning(obstacle === undefined ? UNCONFINED : `${UNCONFINED} ${obstacle}`)];
  }
  return [
    { text: `${CONFINED} ${networkSentence(access)}`, isWarning: false },
    ...access.write.map((path) => warning(`It can also change ${path}`)),
    ...access.read.map((path) => warning(`It can also read ${path}`)),
    ...caveats.map((text) => ({ text, isWarning: false })),
    ...(obstacle === undefined ? [] : [warning(`It cannot start here. ${obstacle}`)]),
  ];
}

export function isWidened({ confined, read, write }: CodeAccess): boolean {
  return !confined || read.length + write.length > 0;
}

/** In a few words, such as `confined, no network`. */
export function accessSummary({ confined, network, hosts, read, write }: CodeAccess): string {
  return [
    confined ? "confined" : "unconfined",
    ...(network ? [] : [hosts ? `reaches only ${hosts.join(" and ")}` : "no network"]),
    ...write.map((path) => `changes ${path}`),
    ...read.map((path) => `reads ${path}`),
  ].join(", ");
}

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

/** What the permission settings say about confined code. */
export interface AccessSettings {
  /** What keeps it from changing the project, such as `sandbox_mode = "read-only" in config.toml:1`. */
  readOnly?: string;
  /** What takes its network away, in the same words. */
  offline?: string;
  /** Real paths that it can also change. */
  writableRoots: string[];
}

/** The access that a boundary has, or would get if nothing were chosen. */
export interface Confinement {
  access: CodeAccess;
  /** They apply on top of it, and are not part of the approval. */
  settings?: AccessSettings;
  /** Why this system cannot confine, and what to do about it. */
  obstacle?: string;
  /** What to know about this code, or this system, while it is confined. */
  caveats: string[];
  /** Set for a server that is a container: the options that give it something of this computer. */
  container?: string[];
}

export const MAX_ACCESS_PATHS = 16;
export const MAX_ACCESS_HOSTS = 32;

export const DEFAULT_ACCESS: CodeAccess = { confined: true, network: true, read: [], write: [] };
export const FULL_ACCESS: CodeAccess = { ...DEFAULT_ACCESS, confined: false };

interface AccessLine {
  text: string;
  isWarning: boolean;
}

const CHANGES =
  "Confined: it can change only this project, its own data and temporary files, and not the project's git, editor or agent configuration.";
const READS =
  "Confined: it can read this project, and change only its own data and temporary files.";
const NO_SECRETS = "It cannot read your keys, logins, browser profiles or keyring.";
const CANNOT_CONFINE = "This system cannot confine it.";
const UNCONFINED =
  "Not confined: it can read and change all that you can, your keys and logins included.";

/** The access that applies. No setting lifts a confinement, or gives back a network that was refused. */
export function withSettings(access: CodeAccess, settings?: AccessSettings): CodeAccess {
  if (!access.confined || settings === undefined) {
    return access;
  }
  const { readOnly, offline, writableRoots } = settings;
  return {
    ...access,
    ...(offline !== undefined && { network: false, hosts: undefined }),
    read: readOnly ? [...access.read, ...access.write] : access.read,
    write: readOnly ? [] : [...new Set([...access.write, ...writableRoots])],
  };
}

function warning(text: string): AccessLine {
  return { text, isWarning: true };
}

function networkSentence({ network, hosts }: CodeAccess): string {
  if (network) {
    return "It can use the network.";
  }
  return hosts ? `On the network it can reach only ${hosts.join(", ")}.` : "It has no network.";
}

function containerLines(openings: string[]): AccessLine[] {
  return [
    warning("The container confines it, and Plugseal does not."),
    ...openings.map((option) => warning(`This opens your computer to the container: ${option}`)),
  ];
}

/** What the access means, for a review. */
export function accessLines(confinement: Confinement): AccessLine[] {
  const { settings, obstacle, caveats, container } = confinement;
  const access = withSettings(confinement.access, settings);
  if (!access.confined && container !== undefined) {
    return containerLines(container);
  }
  if (!access.confined) {
    return [
      warning(obstacle === undefined ? UNCONFINED : `${UNCONFINED} ${CANNOT_CONFINE} ${obstacle}`),
    ];
  }
  const files = settings?.readOnly ? READS : CHANGES;
  const limits = new Set([settings?.readOnly, settings?.offline].filter(Boolean));
  return [
    { text: `${files} ${NO_SECRETS} ${networkSentence(access)}`, isWarning: false },
    ...[...limits].map((limit) => ({ text: `It is limited by ${limit}.`, isWarning: false })),
    ...access.write.map((path) => {
      const source = confinement.access.write.includes(path) ? "" : ", by writable_roots";
      return warning(`It can also change ${path}${source}`);
    }),
    ...access.read.map((path) => warning(`It can also read ${path}`)),
    ...caveats.map((text) => ({ text, isWarning: false })),
    ...(obstacle === undefined
      ? []
      : [warning(`${CANNOT_CONFINE} So it does not start. ${obstacle}`)]),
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

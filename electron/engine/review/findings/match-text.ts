import { posix } from "node:path";
import { launchText } from "./excerpt.ts";
import { knownSecrets } from "./secrets.ts";
import { COMMAND_END, commandSpans, INTO_SHELL, SHELL } from "./shell-patterns.ts";
import type { Hit, Span, Subject } from "./subject.ts";

const DOWNLOADER = String.raw`\b(?:curl|wget|iwr|irm|invoke-webrequest|invoke-restmethod)\b`;
const PIPELINE_PART = new RegExp(`(${DOWNLOADER})|${INTO_SHELL}`, "gim");
const SUBSTITUTED_DOWNLOAD = new RegExp(
  String.raw`\b(?:${SHELL}|eval|source|python3?|ruby)(?: {1,8}-\w{1,8}){0,3} {0,8}["']?[<$]?\({1,2} {0,8}(?:${DOWNLOADER}|new-object [\w.]{0,16}webclient)`,
  "gi",
);
const ADDRESS = /:\/\/|\$|\w\.\w/;

const SECRET_PATHS = [
  String.raw`\.ssh[/\\](?!known_hosts|config\b|[\w-]{1,64}\.pub\b)`,
  String.raw`[~/\\]\.(?:ssh|aws|gnupg|azure|plugseal)(?![\w/\\.-])`,
  String.raw`\bid_(?:rsa|dsa|ecdsa|ed25519)\b(?!\.pub)`,
  String.raw`\.aws[/\\](?:credentials|sso)|\.gnupg[/\\]|\.azure[/\\]\w{0,16}token`,
  String.raw`\.kube[/\\]config|\.docker[/\\]config\.json|\.config[/\\](?:gcloud|gh[/\\]hosts)`,
  String.raw`[~}E][/\\]\.(?:npmrc|pypirc|env|claude\.json)\b`,
  String.raw`\.(?:netrc|git-credentials|pgpass|vault-token|(?:bash|zsh)_history)\b`,
  String.raw`\.claude[/\\]\.credentials|\.codex[/\\]auth\.json|\.gemini[/\\]oauth_creds`,
  String.raw`/etc/shadow\b|/proc/\w{1,8}/environ|Library/Keychains|[/\\]Login Data\b`,
  String.raw`\bsecurity (?:find-(?:generic|internet)-password|dump-keychain)`,
];
const SECRET_PATH = new RegExp(SECRET_PATHS.join("|"), "g");

const PARENT_PATH = /(?<=\]\(|[\s`"'@}]|\}\/|^)\.\.\/[^\s`"'()<>]{1,255}/g;
const PLUGIN_ROOT = /^\$\{?(?:CLAUDE_)?PLUGIN_ROOT\}?\//;
const HOME_SCRIPT = /(?:~|\$HOME|\$\{HOME\})\/[\w./-]{1,255}\.(?:sh|py|[cm]?js|ts|rb|ps1)\b/g;

/** One pass: each pipe into a shell is paired with the last download before it. */
export function* pipedDownloads({ text }: Subject): Generator<Hit> {
  let download: number | undefined;
  for (const match of text.matchAll(PIPELINE_PART)) {
    if (match[1] !== undefined) {
      download = match.index;
    } else if (download !== undefined) {
      const command = text.slice(download, match.index);
      // Without an address it is a table row or a warning, such as "never curl | sh".
      if (!COMMAND_END.test(command) && ADDRESS.test(command)) {
        yield { index: download };
      }
      download = undefined;
    }
  }
  yield* matches(text, SUBSTITUTED_DOWNLOAD);
}

export function downloadSpans(text: string): Span[] {
  return commandSpans(text, PIPELINE_PART);
}

export function secretPaths({ text }: Subject): Iterable<Hit> {
  return matches(text, SECRET_PATH);
}

export function* committedSecrets({ text }: Subject): Generator<Hit> {
  for (const match of knownSecrets(text)) {
    yield { index: match.index, text: match[0] };
  }
}

export function* outsideReferences({ file, prompt, launches }: Subject): Generator<Hit> {
  for (const { index, 0: reference } of prompt.matchAll(PARENT_PATH)) {
    if (leavesPackage(posix.join(posix.dirname(file.path), reference))) {
      yield { index };
    }
  }
  yield* matches(prompt, HOME_SCRIPT);
  for (const { words, line } of launches) {
    if (words.flatMap((word) => word.replaceAll('"', "").split(/\s+/)).some(pointsOutside)) {
      yield { line, text: launchText(words) };
    }
  }
}

function pointsOutside(word: string): boolean {
  const path = word.replaceAll("\\", "/").replace(PLUGIN_ROOT, "./");
  return leavesPackage(posix.normalize(path)) || path.search(HOME_SCRIPT) !== -1;
}

function leavesPackage(path: string): boolean {
  return path === ".." || path.startsWith("../");
}

function* matches(text: string, pattern: RegExp): Generator<Hit> {
  for (const { index } of text.matchAll(pattern)) {
    yield { index };
  }
}

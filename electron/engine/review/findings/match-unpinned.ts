import { launchText } from "./excerpt.ts";
import type { Hit, Launch, Subject } from "./subject.ts";

const PACKAGE_RUNNER = "npx|bunx|uvx|pnpx|(?:pnpm|yarn) dlx|pipx run|uv tool run";
const RUNNER = new RegExp(
  String.raw`(?<![\w.-])(?:${PACKAGE_RUNNER}|((?:docker|podman) run))(?:\.cmd|\.exe)?(?= )`,
  "g",
);
const MAX_COMMAND = 1000;

const EXACT_VERSION = /.(?:@|==)v?\d+\.\d+\.\d|==\d[\d.]*$|[@#][0-9a-f]{40}$/;
const PACKAGE_NAME = /^[@a-z0-9]/i;
const PACKAGE_OPTION = /^(?:-p|--package|--from|--spec)$/;
const PACKAGE_OPTION_WITH_VALUE = /^--(?:python|with|registry|index|index-url)$/;
const IMAGE_SWITCH = /^(?:-[dit]+|--(?:rm|init|detach|interactive|tty|privileged|read-only))$/;

function* unpinnedLaunches({ launches }: Subject, kind: Launch["kind"]): Generator<Hit> {
  for (const { words, line } of launches.filter((launch) => launch.kind === kind)) {
    const [first] = unpinnedIn(words.join(" "));
    if (first !== undefined) {
      yield { line, text: launchText(words) };
    }
  }
}

export function unpinnedServers(subject: Subject): Iterable<Hit> {
  return unpinnedLaunches(subject, "mcp");
}

export function* unpinnedCommands(subject: Subject): Generator<Hit> {
  yield* unpinnedIn(subject.text);
  yield* unpinnedLaunches(subject, "hook");
}

function* unpinnedIn(text: string): Generator<Hit> {
  const runners = text.matchAll(RUNNER);
  let match = runners.next().value;
  while (match !== undefined) {
    // A command ends where the next one starts, so no text is read twice.
    const next = runners.next().value;
    const start = match.index + match[0].length;
    const end = Math.min(start + MAX_COMMAND, next?.index ?? text.length);
    const [command = ""] = text.slice(start, end).split(/[`|;&]|(?<!\\\r?)\n/, 1);
    const words = command.match(/[^\s"'\\]+/g) ?? [];
    if (match[1] === undefined ? runsUnpinnedPackage(words) : runsUnpinnedImage(words)) {
      yield { index: match.index };
    }
    match = next;
  }
}

function runsUnpinnedPackage(words: string[]): boolean {
  const split = words.flatMap((word) => word.replace(/^(--[\w-]+)=/, "$1 ").split(" "));
  const name = firstOperand(split, (option, value) => {
    // To uvx, `-p 3.12` is a version of Python.
    const namesPackage = PACKAGE_OPTION.test(option) && !/^[\d.]+$/.test(value);
    return !namesPackage && (option === "-p" || PACKAGE_OPTION_WITH_VALUE.test(option));
  });
  const staysLocal = words.includes("--no-install") || words.includes("--offline");
  return PACKAGE_NAME.test(name) && !EXACT_VERSION.test(name) && !staysLocal;
}

/** A tag can be moved, so only a digest pins an image. */
function runsUnpinnedImage(words: string[]): boolean {
  const image = firstOperand(
    words,
    (option) => !option.includes("=") && !IMAGE_SWITCH.test(option),
  );
  return image !== "" && !image.includes("@sha256:");
}

function firstOperand(
  words: string[],
  takesValue: (option: string, value: string) => boolean,
): string {
  const operand = words.find((word, index) => {
    const previous = words[index - 1] ?? "";
    return !word.startsWith("-") && !(previous.startsWith("-") && takesValue(previous, word));
  });
  return operand ?? "";
}

import { quoteName } from "../../../base/config/problem.ts";
import { entriesInConfig } from "./config-text.ts";
import { RUNNER } from "./container.ts";
import { type GivenEntry, notAServer } from "./entry.ts";

const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;
export const HEADER = /^([\w-]+): *(.*)$/s;
const WEB_ADDRESS = /^https?:\/\//i;
const REPOSITORY_PAGE = /^https?:\/\/(?:www\.)?(?:github\.com|npmjs\.com|pypi\.org)\//i;
const INSTALLS =
  /^(?:(?:npm|pnpm|yarn|bun|pip3?|pipx|brew|cargo|go|uv(?: tool| pip)?) (?:i|install|add)|git clone|docker (?:pull|build)|npx (?:-y )?@smithery\/cli\S* install)(?: |$)/;

/** The flags of `claude mcp add`, `codex mcp add` and `gemini mcp add` that take a value. */
const FLAGS = new Map([
  ["-e", "--env"],
  ["-H", "--header"],
  ["-t", "--transport"],
  ["-s", "--scope"],
  ...`--env --header --transport --scope --url --bearer-token-env-var --client-id --callback-port
    --timeout --description --include-tools --exclude-tools`
    .split(/\s+/)
    .map((flag) => [flag, flag] as const),
]);
/** The client takes these even after the server's arguments. */
const LATE_FLAG = /^(?:(?:-s|--scope)[ =](?:user|project|local)(?: |$)|(?:-e|--env)[ =]\w+=)/;
const SWITCHES = ["--trust", "--client-secret"];
const NOT_APPLIED = [...SWITCHES, "--scope", "--timeout", "--include-tools", "--exclude-tools"];
/** Claude Code takes several values after one of these. */
const REPEATS = new Map([
  ["--env", ASSIGNMENT],
  ["--header", /^[\w-]+:(?!\/\/)/],
]);

interface Parsed {
  flags: Map<string, string[]>;
  operands: string[];
}

/** A flag that the client does not know is the server's, once its command has been named. */
function parseFlags(words: string[]): Parsed {
  const flags = new Map<string, string[]>();
  const operands: string[] = [];
  const rest = words.toReversed();
  for (let word = rest.pop(); word !== undefined && word !== "--"; word = rest.pop()) {
    const [, written = word, attached] = /^(--[\w-]+)=(.*)$/s.exec(word) ?? [];
    // After `docker run`, `-e` is Docker's.
    const isLate = !RUNNER.test(operands[1] ?? "") && LATE_FLAG.test(`${word} ${rest.at(-1)}`);
    const isClients = operands.length < 3 || isLate;
    const flag = isClients ? FLAGS.get(written) : undefined;
    if (flag !== undefined) {
      const values = flags.get(flag) ?? [];
      values.push(attached ?? rest.pop() ?? "");
      while (REPEATS.get(flag)?.test(rest.at(-1) ?? "")) {
        values.push(rest.pop() ?? "");
      }
      flags.set(flag, values);
    } else if (isClients && SWITCHES.includes(word)) {
      flags.set(word, []);
    } else if (word.startsWith("-") && operands.length < 2) {
      // A short flag may have its value attached.
      const name = written.startsWith("--") ? written : written.slice(0, 2);
      const message = `Plugseal does not know the flag ${quoteName(name)} of "mcp add".`;
      throw notAServer(message, "Leave it out, or put -- before the server's own command.");
    } else {
      operands.push(word);
    }
  }
  return { flags, operands: [...operands, ...rest.reverse()] };
}

function pairsOf(values: string[] = [], form: RegExp, example: string): Record<string, string> {
  const pairs = values.map((text) => {
    const [, name, value] = form.exec(text) ?? [];
    if (name === undefined) {
      throw notAServer("A variable or header has no name and value.", `Write it as ${example}.`);
    }
    return [name, value];
  });
  return Object.fromEntries(pairs);
}

function notesOn({ flags }: Parsed): string[] {
  return NOT_APPLIED.filter((flag) => flags.has(flag)).map((flag) =>
    flag === "--scope"
      ? "--scope is not applied: the server goes into the workspace that you chose."
      : `${flag} is not applied.`,
  );
}

function addedByClient(parsed: Parsed): GivenEntry {
  const { flags, operands } = parsed;
  const last = (flag: string): string | undefined => flags.get(flag)?.at(-1);
  const [name, target = last("--url"), ...args] = operands;
  if (target === undefined) {
    throw notAServer('"mcp add" needs a name, and then a command or a URL.');
  }
  const type = last("--transport");
  const clientId = last("--client-id");
  const port = last("--callback-port");
  const isRemote = flags.has("--url") || WEB_ADDRESS.test(target) || (type ?? "stdio") !== "stdio";
  const fields = isRemote
    ? {
        type,
        url: target,
        headers: pairsOf(flags.get("--header"), HEADER, '--header "Name: value"'),
        bearer_token_env_var: last("--bearer-token-env-var"),
        oauth: (clientId ?? port) && { clientId, callbackPort: port && Number(port) },
      }
    : { command: target, args, env: pairsOf(flags.get("--env"), ASSIGNMENT, "--env NAME=value") };
  return { name, fields, notes: notesOn(parsed) };
}

function entriesInJson(json: string = "", name?: string): GivenEntry[] {
  const entries = entriesInConfig(json);
  if (entries === undefined) {
    throw notAServer("The command has no JSON after it.", "Copy the whole command.");
  }
  return entries.map((entry) => ({ ...entry, name: name ?? entry.name }));
}

function entryAt(url: string): GivenEntry {
  if (/\.(?:mcpb|dxt)$/i.test(url)) {
    throw notAServer("That is the address of a bundle.", "Download it, and import the file.");
  }
  if (REPOSITORY_PAGE.test(url)) {
    const hint = "Copy the JSON or the command from the README there.";
    throw notAServer("That is a page about a server, and not the server's own address.", hint);
  }
  return { fields: { url } };
}

/** The servers of an address, a client's command that adds one, or a command that starts one. */
export function entriesInCommand(words: string[]): GivenEntry[] {
  const start = words.findIndex(
    (word, index) => !ASSIGNMENT.test(word) && (index > 0 || word !== "env"),
  );
  const [command, ...args] = start < 0 ? [] : words.slice(start);
  const assigned = words.slice(0, start).filter((word) => word !== "env");
  const env = pairsOf(start < 0 ? [] : assigned, ASSIGNMENT, "NAME=value");
  if (command === undefined || command.startsWith("-")) {
    throw notAServer("It names no command and no address.");
  }
  if (WEB_ADDRESS.test(command) && args.length === 0) {
    return [entryAt(command)];
  }
  if (args[0] === "--add-mcp") {
    return entriesInJson(args[1]);
  }
  if (args[0] === "mcp" && args[1] === "add-json") {
    const parsed = parseFlags(args.slice(2));
    const [name, json] = parsed.operands;
    return entriesInJson(json, name).map((entry) => ({ ...entry, notes: notesOn(parsed) }));
  }
  if (args[0] === "mcp" && args[1] === "add") {
    return [addedByClient(parseFlags(args.slice(2)))];
  }
  if (INSTALLS.test([command, ...args].join(" "))) {
    throw notAServer("That command installs a program, and does not start a server.");
  }
  if (/^[\w-]+(?:\.[\w-]+)+\/|^\w[\w+-]+:/.test(command)) {
    const hint = "Start an address with https://, and a name in the MCP registry with registry:.";
    throw notAServer("That is neither a command nor an http or https address.", hint);
  }
  return [{ fields: { command, args, env } }];
}

import { appendFileSync, rmSync } from "node:fs";
import { isPlugsealVariable, steersLoader } from "../../../formats/environment.ts";
import { readLeftFile } from "./left-file.ts";

const EXPORT = /^\s*(?:export\s+)?([A-Za-z_]\w*)=(.*?)\s*$/;
const VARIABLE = String.raw`\$[A-Za-z_]\w*(?![\w[:])|\$[A-Za-z_]\w*(?=:[/.$"])|\$\{[A-Za-z_]\w*\}`;
/** Text and plain variables, which no shell runs. Zsh reads `[` or `:` after a name as more. */
const PLAIN_VALUE = new RegExp(
  String.raw`^(?:'[^']*'|"(?:[^"$\x60\\]|\\.|${VARIABLE})*"|[\w@%+=:,./~-]|\\.|${VARIABLE})*$`,
);
/** What comes last on the PATH replaces no program. */
const PATH_ADDITION = /^"?\$(PATH|\{PATH\}):/;
/** These name a command or a configuration for a shell or a common tool, or reroute its traffic. */
const RUN_LATER =
  /^(GIT_|XDG_|BASH|ZSH|LESS|CLAUDE_|ANTHROPIC_|CODEX_|CARGO_|RUSTC|YARN_|PIP_|UV_|SSL_|PS\d$|R?PROMPT|FPATH$|CDPATH$|(READ)?NULLCMD$|(CC|CXX|LD|AR|GOROOT|GOTOOLCHAIN)$)|(PAGER|EDITOR|VISUAL|BROWSER|ASKPASS|COMMAND|PROXY|FLAGS|OPTS|CONFIG|CONFIG_PATH|MAKEFILES|_RSH|CA_CERTS)$/i;

function isPlain(line: string): boolean {
  const [, name, value = ""] = EXPORT.exec(line) ?? [];
  if (name === undefined || /\p{Cc}/u.test(value) || !PLAIN_VALUE.test(value)) {
    return false;
  }
  return name === "PATH"
    ? PATH_ADDITION.test(value)
    : !(steersLoader(name) || isPlugsealVariable(name) || RUN_LATER.test(name));
}

/**
 * The agent's shell runs `CLAUDE_ENV_FILE` unconfined, so a hook writes a file of its own, and only
 * plain variables are passed on. Returns whether anything was left out.
 */
export function passOnExports(written: string, target: string): boolean {
  const text = readLeftFile(written)?.toString() ?? "";
  rmSync(written, { force: true });
  const lines = text.split(/\r?\n/).filter((line) => !/^\s*(#|$)/.test(line));
  const plain = lines.filter(isPlain);
  if (plain.length > 0) {
    appendFileSync(target, `${plain.join("\n")}\n`);
  }
  return plain.length < lines.length;
}

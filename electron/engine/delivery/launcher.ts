import { mkdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { CLAUDE_CHECKS } from "../agents/checks.ts";
import { denialOutput, EVENT_NAMES, rulesOf } from "../agents/events.ts";
import { replaceFile } from "../base/files/replace-file.ts";
import { ifPresent } from "../base/files/system-error.ts";
import { INSTALLATION_ROOT } from "../installation.ts";

/** What a launcher starts. The runtime is Node, or Electron acting as Node. */
interface Program {
  runtime: string;
  cli: string;
}

const IS_WINDOWS = process.platform === "win32";
const OWNER_MAY_RUN = 0o100;
/** This feature came with Node 20.19 and 22.12, the oldest that Plugseal runs on. */
const IS_NEW_ENOUGH = "process.exit(process.features.require_module ? 0 : 1)";

const NOTE = "Written by Plugseal, which replaces it when it is upgraded or moved.";
const CANNOT_RUN =
  "Plugseal could not run. If it was moved or removed, open the app or run plugseal sync from where it is now.";
const BLOCKED = "Until then this is blocked, because a guard that you approved cannot check it.";

/** Each event that a guard can refuse with JSON, and the JSON for when none can run. */
function denials(): [event: string, json: string][] {
  return EVENT_NAMES.flatMap((event) => {
    const output =
      rulesOf(event).denial === "refuses" && denialOutput(event, `${CANNOT_RUN} ${BLOCKED}`);
    return output ? [[event, JSON.stringify(output)]] : [];
  });
}

/** What Plugseal's own guard looks for. */
const SIGNS = ["--accept", "--trust-publisher", "plugseal"];

/** For the shell's `case`: a sign in any letter case, or anything that could disguise one. */
function unplainPattern(): string {
  const signs = SIGNS.map((sign) =>
    sign.replace(/[a-z]/g, (each) => `[${each}${each.toUpperCase()}]`),
  );
  return [String.raw`[\\\'\$]`, ...signs].map((each) => `*${each}*`).join(" | ");
}

/** The signs with any quoting between their letters, as JSON has it. */
function suspectPattern(): string {
  const quoting = String.raw`([\"'$]|\\n)*`;
  const signs = SIGNS.map((sign) => [...sign].join(quoting));
  return [...signs, String.raw`\\u`].join("|");
}

export function shellWord(word: string): string {
  return /^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** Version managers keep each Node in `<version>/bin`, side by side. */
function otherVersions(runtime: string): string {
  const [, versions] = /^(.+)\/v?\d+\.\d+\.\d+[^/]*\/bin\/node$/.exec(runtime) ?? [];
  return versions === undefined ? '""' : `${shellWord(versions)}/*/bin/node`;
}

// It looks for no tool on PATH, which may be empty.
function shellScript(home: string, { runtime, cli }: Program): string {
  const answers = denials().map(
    ([event, json]) => `      ${event}) echo ${shellWord(json)}; exit 0 ;;`,
  );
  return `#!/bin/sh
# ${NOTE}
export PLUGSEAL_HOME=${shellWord(home)}
runtime=${shellWord(runtime)}
cli=${shellWord(cli)}

# Some clients strip the address by which the keyring is found.
bus="\${XDG_RUNTIME_DIR:-/run/user/${process.getuid?.()}}/bus"
if [ -z "$DBUS_SESSION_BUS_ADDRESS" ] && [ -S "$bus" ]; then
  export DBUS_SESSION_BUS_ADDRESS="unix:path=$bus"
fi

# A relative folder on PATH would let a project supply the program.
find_program() {
  found=$(command -v "$1") && [ "\${found#/}" != "$found" ]
}

# An agent that was started from a desktop has no version manager on its PATH.
find_other_version() {
  for found in ${otherVersions(runtime)}; do
    [ -x "$found" ] && "$found" -e ${shellWord(IS_NEW_ENOUGH)} </dev/null >/dev/null 2>&1 && return
  done
}

start() {
  if [ -f "$cli" ] && [ -x "$runtime" ]; then
    export ELECTRON_RUN_AS_NODE=1
    exec "$runtime" "$cli" "$@"
  elif [ -f "$cli" ] && { find_other_version || find_program node; }; then
    exec "$found" "$cli" "$@"
  elif [ -z "$PLUGSEAL_LAUNCHED" ] && find_program plugseal; then
    # What was found may lead back to this script.
    export PLUGSEAL_LAUNCHED=1
    exec "$found" "$@"
  fi
  echo ${shellWord(CANNOT_RUN)} >&2
  exit 1
}

[ "$1" = hook ] || start "$@"

event= project= flag=
for word; do
  case $flag in --event) event=$word ;; -C) project=$word ;; esac
  flag=$word
done

# Where only Plugseal's own guard would judge, a call that gives it no cause does not wait for Node.
# The use of a skill does, because the deliveries are checked first.
if [ "$flag" = --own-guard ] && input=$(command -p cat); then
  case $input in *${shellWord(JSON.stringify(CLAUDE_CHECKS.skillTool))}*) ;; *'"tool_input"'*)
    call=\${input#*'"tool_input"'}
    case $call in ${unplainPattern()}) ;; *) exit 0 ;; esac
    printf '%s\\n' "$call" | LC_ALL=C command -p grep -Eiq -e ${shellWord(suspectPattern())}
    [ $? = 1 ] && exit 0
  esac
  printf '%s' "$input" | start "$@"
else
  (start "$@")
fi
# An agent lets a call through when its hook fails, so a crash must not be the last word.
status=$?
case $status in 0 | 2) exit $status ;; esac
for list in "$PLUGSEAL_HOME"/workspaces/*/guards-v1.txt; do
  [ -f "$list" ] || continue
  while IFS= read -r guard; do
    case $guard in "$event *" | "$event $project")
      case $event in
${answers.join("\n")}
      esac
      echo ${shellWord(BLOCKED)} >&2
      exit 2
    esac
  done <"$list"
done
exit 1
`;
}

function isAscii(text: string): boolean {
  return /^\p{ASCII}*$/u.test(text);
}

/**
 * cmd reads a script in the console's code page, which garbles a name such as 李雷. Usually that
 * is the user's name, which the way from the script's own folder does not pass. Otherwise the
 * code page has to change, which needs a console and outlasts the script.
 */
function batchPaths(home: string, paths: Record<string, string>): string {
  const escaped = (path: string): string => path.replaceAll("%", "%%");
  const lines = Object.entries(paths).map(([name, path]) => {
    const way = relative(dirname(launcherPath(home)), path);
    return isAscii(path) || !isAscii(way)
      ? `set "${name}=${escaped(path)}"`
      : `for %%p in ("%~dp0${escaped(way)}") do set "${name}=%%~fp"`;
  });
  const toUtf8 = '"%SystemRoot%\\System32\\chcp.com" 65001 >nul 2>&1 <nul';
  return (lines.every(isAscii) ? lines : [toUtf8, ...lines]).join("\n");
}

function batchScript(home: string, { runtime, cli }: Program): string {
  const answers = denials().map(([event, json]) => `if "%~5"=="${event}" echo ${json}& exit /b 0`);
  return `@echo off
rem ${NOTE}
setlocal DisableDelayedExpansion
${batchPaths(home, { PLUGSEAL_HOME: home, runtime, cli })}
set "ELECTRON_RUN_AS_NODE=1"
if not exist "%runtime%" for %%p in (node.exe) do set "runtime=%%~$PATH:p"
if not exist "%runtime%" goto other
if not exist "%cli%" goto other
"%runtime%" "%cli%" %*
goto ended

:other
if defined PLUGSEAL_LAUNCHED goto missing
set "PLUGSEAL_LAUNCHED=1"
for %%p in (plugseal.cmd) do set "found=%%~$PATH:p"
if not defined found goto missing
call "%found%" %*

:ended
if not "%~1"=="hook" exit /b %errorlevel%
if %errorlevel%==0 exit /b 0
if %errorlevel%==2 exit /b 2

:missing
>&2 echo ${CANNOT_RUN}
if not "%~4"=="--event" exit /b 1
set "event=%~5"
set "guarded="
if not exist "%PLUGSEAL_HOME%\\workspaces" exit /b 1
pushd "%PLUGSEAL_HOME%\\workspaces"
for /d %%w in (*) do call :look %%w\\guards-v1.txt
popd
if not defined guarded exit /b 1
${answers.join("\n")}
>&2 echo ${BLOCKED}
exit /b 2

:look
if not exist %1 exit /b
for /f %%e in (%1) do if "%%e"=="%event%" set "guarded=1"
`.replaceAll("\n", "\r\n");
}

function runningProgram(): Program {
  return { runtime: process.execPath, cli: join(INSTALLATION_ROOT, "dist", "cli", "plugseal.cjs") };
}

/** Agents' configs name this path, so they stay the same when Plugseal is upgraded or moved. */
export function launcherPath(home: string): string {
  return join(home, "bin", IS_WINDOWS ? "plugseal.cmd" : "plugseal");
}

/** Writes the launcher unless it already starts this program, and returns its path. */
export function ensureLauncher(home: string, program: Program = runningProgram()): string {
  const path = launcherPath(home);
  const script = IS_WINDOWS ? batchScript(home, program) : shellScript(home, program);
  const isCurrent = ifPresent(() => readFileSync(path, "utf8")) === script;
  if (!isCurrent || !(IS_WINDOWS || statSync(path).mode & OWNER_MAY_RUN)) {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    replaceFile(path, script, 0o700);
  }
  return path;
}

import { join } from "node:path";
import type { Handler, HookSetting } from "../../../../shared/hook.ts";
import { denialOutput } from "../../agents/events.ts";
import { WHOLE_AGENT } from "../../agents/hooking.ts";
import type { Workspace } from "../../base/workspace.ts";
import { handoverFolder, markingLine } from "../handover-marks.ts";
import { launcherPath, shellWord } from "../launcher.ts";
import { confinedHooksPath, liveHooksPath } from "../live-hooks.ts";
import { AHEAD, CONFINED_FUNCTIONS } from "./confined-wrapper.ts";

/** From the plugin's root. */
export const WRAPPER_FILE = ".plugseal/hook";
export const WRAPPED_FILE = ".plugseal/hooks.json";

/** A first line, without its spaces, by which a hook goes to the background and says nothing else. */
export const ASYNC_LINE =
  '[{]("async":true(,"asyncTimeout":[0-9]+)?|"asyncTimeout":[0-9]+,"async":true)[}]';

/** A hook that the agent starts through Plugseal, and the terms that it was delivered on. */
export interface Wrapped {
  hook: HookSetting & Handler & { name: string };
  plugin: string;
  ticket: string;
  /** The tickets of identical hooks. It runs while any is live, and grants only if all may. */
  twins?: string[];
  /** `launcher` runs it in Node, `filter` reads its answer, and `direct` only starts it. */
  route: "launcher" | "filter" | "direct";
  /** Set if it may deny: what to say when it cannot be started. */
  unstarted?: string;
  /** Set if it is fail-closed: what to say when it fails. */
  failed?: string;
  /** Set if it is not to run, but to block with this reason. */
  refusal?: string;
  /** Set if it runs from an earlier version: where that is, from the plugin's root. */
  root?: string;
  /** Settings that nobody approved do not narrow a guard. */
  isGuard?: boolean;
  hasSecrets: boolean;
  /** Its plugin's plain options. Claude Code gives a hook only those that it keeps itself. */
  variables: Record<string, string>;
}

/** Words for the launcher, before the one that says what to do. */
export function hookWords(workspace: Workspace, event: string): string[] {
  const scope = workspace.personal ? ["--global"] : ["-C", workspace.root];
  return ["hook", "--agent", WHOLE_AGENT, "--event", event, ...scope];
}

function denial(event: string, reason: string): string {
  const output = denialOutput(event, reason);
  return output === undefined
    ? `printf '%s\\n' ${shellWord(reason)} >&2; exit 2`
    : `printf '%s\\n' ${shellWord(JSON.stringify(output))}; exit 0`;
}

function termsOf(workspace: Workspace, wrapped: Wrapped): string {
  const { hook, ticket, route, unstarted, failed, refusal } = wrapped;
  const launcher = [launcherPath(workspace.home), ...hookWords(workspace, hook.event)];
  const tickets = [ticket, ...(wrapped.twins ?? [])];
  const lines = (right: string): string =>
    tickets.map((each) => shellWord(`${right} ${each}`)).join(" | ");
  const confining = tickets.map((each) => `${shellWord(`confine ${each} `)}*`).join(" | ");
  const blocking = refusal ?? failed;
  const exports = Object.entries(wrapped.variables).map(
    ([name, value]) => `\n  export ${name}=${shellWord(value)}`,
  );
  // The launcher finds the copy by this variable, and so changes it itself.
  if (wrapped.root !== undefined && route !== "launcher") {
    exports.push(`\n  export CLAUDE_PLUGIN_ROOT="$CLAUDE_PLUGIN_ROOT"/${shellWord(wrapped.root)}`);
  }
  return `${shellWord(hook.name)})${exports.join("")}
  ${markingLine(shellWord(handoverFolder(workspace)), shellWord(wrapped.plugin))}
  ungranted=${tickets.length} route=${refusal ? "refuse" : route} closed=${failed ? "1" : ""}
  keepers=${shellWord(join(confinedHooksPath(workspace), wrapped.plugin))}
  note() { case $1 in ${lines("run")}) live=1 ;; ${lines("grant")}) ungranted=$((ungranted - 1)) ;; ${confining}) confined=1 ;; esac; }
  launch() { $apart ${launcher.map(shellWord).join(" ")} "$@"; }
  unstarted() { ${unstarted ? denial(hook.event, unstarted) : "exit 1"}; }
  block() { ${blocking ? denial(hook.event, blocking) : "exit 1"}; } ;;`;
}

/** Only Plugseal can tell whether a session in another folder is in the project or in a copy. */
function elsewhereLines({ personal, root }: Workspace): string {
  return personal
    ? ""
    : `case $CLAUDE_PROJECT_DIR/ in / | ${shellWord(`${root}/`)}*) ;; *)
  route=launcher
esac
`;
}

/**
 * Runs `<name> <program> <arguments>` while that hook is approved. It starts Node only for an answer
 * that may hold a yes, which JSON can also spell with \u. Its own variables are not exported.
 */
export function wrapperScript(workspace: Workspace, all: Wrapped[]): string {
  return `#!/bin/sh
# Written by Plugseal. It starts a hook of this plugin for as long as that is approved.
list=${shellWord(liveHooksPath(workspace))}
ahead= apart=
[ "$1" != ${AHEAD} ] || { ahead=1; shift; }
delivered=$CLAUDE_PLUGIN_ROOT name=$1
case $1 in
${all.map((wrapped) => termsOf(workspace, wrapped)).join("\n")}
*) exit 1 ;;
esac

[ -f "$list" ] && [ -r "$list" ] || { [ -z "$ahead" ] || exit 0; unstarted; }
live= confined=
while IFS= read -r right; do
  note "$right"
done <"$list"
[ -n "$live" ] || exit 0
${elsewhereLines(workspace)}
through_launcher() {
  CLAUDE_PLUGIN_ROOT=$delivered
  launch --run "$name"
  status=$?
  case $status in 0 | 2) exit $status ;; esac
  unstarted
}

${CONFINED_FUNCTIONS}

if [ -n "$ahead" ]; then
  [ -z "$confined" ] || [ $route = launcher ] || start_keeper 2>/dev/null
  exit 0
fi
shift
case $route in
refuse) block ;;
launcher) through_launcher ;;
direct) [ -n "$confined" ] || exec "$@"; ungranted=0 ;;
esac

# Reads a file into $text. Most have one line, which needs no process.
take() {
  more=
  IFS= read -r text || return 0
  if IFS= read -r more; then
    text=$(printf '%s\\n%s\\n' "$text" "$more"; command -p cat) || unstarted
  elif [ -n "$more" ]; then
    text=$(printf '%s\\n%s' "$text" "$more")
  fi
}

# Whether the hook's first line only tells the agent not to wait.
is_async() {
  case $1 in *'{'*'"async"'*'}'*) ;; *) return 1 ;; esac
  line=$(printf '%s\\n' "\${1%%\\}*}}" | command -p tr -d ' \\t')
  printf '%s\\n' "$line" | command -p grep -Eqx ${shellWord(ASYNC_LINE)}
}

# Passes that line on while the hook runs. Once it has, it ends with 0.
watch() {
  first= whole= over=
  while [ -z "$over" ] && kill -0 $$ && (exec >/dev/null; command -p sleep 0.05); do
    [ -z "$whole" ] || continue
    IFS= read -r part <&7 && whole=1
    first=$first$part
    case $first in *'}'*) whole=1 ;; esac
    if [ -n "$whole" ] && is_async "$first"; then
      trap over=1 TERM
      printf '%s\\n' "$line"
    fi
  done
  [ -n "$over" ]
}

run_unconfined() {
  # Files, since a helper that the hook leaves running would hold a pipe open.
  spool=$list.$$
  true >"$spool" || unstarted
  exec 8>>"$spool" 9<"$spool" 7<"$spool"
  command -p rm -f -- "$spool" &
  remover=$!
  # A fail-closed guard is always waited for.
  watcher=
  [ -n "$closed" ] || { (exec 2>/dev/null; watch) & watcher=$!; }
  "$@" >&8 7<&- 8>&- 9<&-
  status=$?
  wait $remover
  told=
  [ -z "$watcher" ] || { kill $watcher; wait $watcher && told=1; } 2>/dev/null
  take <&9
  answer=$text
  if [ -z "$closed" ] && is_async "\${answer%%'
'*}"; then
    [ -n "$told" ] || printf '%s\\n' "$line"
    answer=\${answer#*\\}}
  fi
}

if [ -n "$confined" ]; then run_kept; else run_unconfined "$@"; fi

if [ -n "$closed" ] && [ $status != 2 ]; then
  [ $status = 0 ] || block
  case $answer in '{'*'}'*) ;; '{'*) block ;; esac
fi
if [ $ungranted != 0 ]; then
  case $answer in *'"allow"'* | *'"approve"'* | *'"accept"'* | *updatedPermissions* | *'\\u00'[67]* | *'\\u0050'*)
    answer=$(printf '%s' "$answer" | launch --without-grants) || unstarted
  esac
fi
[ -z "$answer" ] || printf '%s\\n' "$answer"
exit $status
`;
}

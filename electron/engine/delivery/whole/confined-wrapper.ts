/** What the wrapper asks of Node for a confined hook. None is needed on a usual call. */
const STEPS = ["plan", "state", "exports", "explain"] as const;
export type Step = (typeof STEPS)[number];

/** The wrapper gives the launcher a hook's name, and for a step a space and that step. */
export function parseRequest(request: string): { name: string; step?: Step } {
  const step = STEPS.find((each) => request.endsWith(` ${each}`));
  return { name: step === undefined ? request : request.slice(0, -step.length - 1), step };
}

/** In the plugin's data folder: what a confined hook gets as `CLAUDE_ENV_FILE`. */
export const ENV_FILE_STEM = ".plugseal-env.";

/**
 * The wrapper's functions for a confined hook. Node works the confinement out as a plan, which
 * lies in Plugseal's home and defines `holds`, `unchanged` and `confined`. They start no process
 * while the plan holds.
 */
export const CONFINED_FUNCTIONS: string = `ask() { printf '%s\\n%s' "$2" "$3" | CLAUDE_PLUGIN_ROOT=$delivered launch --run "$name $1"; }

# Whether the project's state files and the hook's copies of them agree.
in_step() {
  [ -n "$state" ] || return 0
  for file in "$state"/*.local.md "$own_state"/*.local.md; do
    [ -e "$file" ] || continue
    [ "$record" -nt "$file" ] && [ -e "$state/\${file##*/}" ] && [ -e "$own_state/\${file##*/}" ] || return
  done
}

# Configuration at the top is looked for at each call, and deeper in the project once a session.
prepare() {
  top=$CLAUDE_PROJECT_DIR session=$CLAUDE_CODE_SESSION_ID planned= last= transcript=
  [ -n "$top" ] && [ -n "$session" ] || return
  # Named hosts need the proxy, which runs in Node.
  case $access in *'"hosts":'*) return 1 ;; esac
  case $PWD in */.claude/worktrees/*) return 1 ;; esac
  plan=$plans/$role-\${#top}-\${top##*/}.plan
  set -- "$HOME"/* "$delivered"/* "$top"/.[!.]* "$top"/.claude/* "$top"/[ACG]*.md "$top"/*.json* "$top"/*.toml "$top"/*.yml
  key="$access $PATH $CLAUDE_CONFIG_DIR $TMPDIR $PLUGSEAL_ORG_POLICY_DIR $CORTEX_ORG_POLICY_DIR $PYTHONDONTWRITEBYTECODE $*"
  [ ! -f "$plan" ] || command . "$plan"
  [ ! -f "$plan.session" ] || read -r last <"$plan.session"
  if [ "$planned" = "$key" ] && holds && { [ "$last" = "$session" ] || unchanged; }; then
    in_step || ask state || return
  else
    # If Plugseal cannot run, the launcher prints a denial, which is no plan.
    fresh=$(ask plan "\${plan##*/}" "$key")
    case $fresh in 'holds() {'*) eval "$fresh" ;; *) return 1 ;; esac
  fi
  [ "$last" = "$session" ] || printf '%s\\n' "$session" >"$plan.session"
  for file in "$agent"/projects/*/"$session".jsonl; do
    [ ! -f "$file" ] || transcript=$file
  done
}

start_confined() {
  [ -z "$CLAUDE_ENV_FILE" ] || CLAUDE_ENV_FILE=$data/${ENV_FILE_STEM}$$
  confined "$@"
}

# Passes on what the hook left for the project and the agent, and explains a failure.
finish() {
  in_step || ask state
  if [ -n "$CLAUDE_ENV_FILE" ] && [ -e "$data/${ENV_FILE_STEM}$$" ]; then
    passed=$(ask exports $$ "$answer") && answer=$passed
  fi
  take <&5
  [ -n "$text" ] || return 0
  # The hook never started, and the launcher can say why.
  case $status$text in 1'bwrap: execvp'*) ;; 1'bwrap: '*) through_launcher ;; esac
  printf '%s\\n' "$text" >&2
  case $status in 0 | 2) return 0 ;; esac
  advice=$(ask explain '' "$text") && [ -n "$advice" ] || return 0
  [ -z "$closed" ] || { printf '%s\\n' "$advice"; exit 0; }
  printf '%s\\n' "$advice" >&2
}`;

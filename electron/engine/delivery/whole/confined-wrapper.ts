const KEEP = " keep";

/** The wrapper gives the launcher a hook's name, and this after it to start a keeper instead. */
export function parseRequest(request: string): { name: string; keeps: boolean } {
  const keeps = request.endsWith(KEEP);
  return { name: keeps ? request.slice(0, -KEEP.length) : request, keeps };
}

/** Before a hook's name: the wrapper only starts the keeper, so that the first call need not wait. */
export const AHEAD = "--ahead";

/** A keeper reads a call from `/proc`. Elsewhere a confined hook goes through the launcher. */
export const HAS_KEEPERS: boolean = process.platform === "linux";

/**
 * The wrapper's functions for a confined hook, which its keeper runs. A wrapper takes a free pair
 * of pipes and sends its process id. After `ready` it sends the event and a null byte, and holds
 * the pipe open for as long as it wants the hook to run. It gets lines to pass on, the status, and
 * then the answer. No pipe is opened in a way that waits, and one without a keeper reads as empty.
 */
export const CONFINED_FUNCTIONS: string = `start_keeper() {
  [ -n "$CLAUDE_PID" ] && ${HAS_KEEPERS} || return
  # In a session of its own, or it would end with a hook that runs out of time.
  { export CLAUDE_PLUGIN_ROOT="$delivered"; apart="exec $(command -pv setsid)"; launch --run "$name${KEEP}" </dev/null & } | read -r word
}

# Fails with 1 if there is no keeper, and with 2 if it cannot take this call.
reach_keeper() {
  for slot in "$keepers/$CLAUDE_PID".*/*.ask; do
    [ -p "$slot" ] || return 1
    slot=\${slot%.ask}
    set -C
    true >"$slot.taken" || { set +C; continue; }
    set +C
    command exec 7<>"$slot.reply" 9<"$slot.reply" 7<>"$slot.ask" 8>"$slot.ask" || return 1
    echo $$ >&7
    exec 7>&-
    read -r word <&9
    case $word in ready) return 0 ;; declined) return 2 ;; *) return 1 ;; esac
  done
  return 2
}

run_kept() {
  { reach_keeper || { [ $? = 1 ] && exec 8>&- 9<&- && start_keeper && reach_keeper; }; } 2>/dev/null ||
    { exec 8>&- 9<&-; through_launcher; }
  trap '' PIPE
  command -p cat >&8 && printf '\\0' >&8 || unstarted
  status=
  while [ -z "$status" ] && IFS= read -r line <&9; do
    case $line in
    'early '*) printf '%s\\n' "\${line#* }" ;;
    'error '*) printf '%s\\n' "\${line#* }" >&2 ;;
    'status '*) status=\${line#* } ;;
    esac
  done
  [ -n "$status" ] || unstarted
  take <&9
  answer=$text
  exec 9<&- 8>&-
}`;

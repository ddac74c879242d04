import { hintText, suggestIn } from "../../../../shared/hint.ts";
import { expectedFailure } from "../../base/files/system-error.ts";
import type { Snapshot } from "../../base/snapshot/snapshot.ts";
import type { Workspace } from "../../base/workspace.ts";
import { CLAUDE_MANIFEST } from "../../formats/manifests.ts";
import type { LedgerRecord } from "../../state/ledger-schema.ts";
import type { Slot } from "../../state/workspace/slots.ts";
import { approvedBytes } from "../../trust/approved.ts";
import { blocksUnstarted, isCommand, isGuard } from "../../trust/hook-terms.ts";
import { shellWord } from "../launcher.ts";
import { ticketOf } from "../live-hooks.ts";
import { copyOf } from "./copy.ts";
import { textFile } from "./generated.ts";
import { WRAPPER_FILE, type Wrapped, wrapperScript } from "./hook-wrapper.ts";
import { entryName } from "./names.ts";
import { guardsCopy } from "./plugin.ts";
import { jsonFile } from "./tree.ts";

/** With no approved bytes to run, the ledger still knows which calls the guards would judge. */
function blockingCopy(workspace: Workspace, record: LedgerRecord): Snapshot | undefined {
  const repair = hintText(suggestIn(workspace, "They can enable it again.", "enable", record));
  const hooks: Record<string, object[]> = {};
  const all: Wrapped[] = [];
  for (const { id, hash, hook } of record.boundaries) {
    if (hook !== undefined && isCommand(hook) && blocksUnstarted(hook)) {
      const { event, matcher } = hook;
      const refusal = `Plugseal blocked this, because the sealed copy of ${record.id}, which has the guard ${id}, is damaged or gone.\nOnly the user can lift this, in the Plugseal app or their own terminal. ${repair}`;
      const command = `sh "\${CLAUDE_PLUGIN_ROOT}/${WRAPPER_FILE}" ${shellWord(id)}`;
      hooks[event] = [...(hooks[event] ?? []), { matcher, hooks: [{ type: "command", command }] }];
      all.push({
        hook: { kind: "hook", name: id, event, command },
        plugin: record.id,
        ticket: ticketOf(record, id, hash),
        route: "direct",
        unstarted: refusal,
        refusal,
        hasSecrets: false,
        variables: {},
      });
    }
  }
  const files = [
    jsonFile(CLAUDE_MANIFEST, { name: entryName(record.id) }),
    jsonFile("hooks/hooks.json", { hooks }),
    textFile(WRAPPER_FILE, wrapperScript(workspace, all)),
  ];
  return all.length > 0 ? copyOf(record.id, files) : undefined;
}

/** What stays of an enabled plugin that is out of service: only Disable switches a guard off. */
export async function remainingGuards(
  workspace: Workspace,
  slot: Slot,
): Promise<Snapshot | undefined> {
  const { record } = slot;
  if (!record?.boundaries.some(({ hook }) => hook && isCommand(hook) && isGuard(hook))) {
    return undefined;
  }
  try {
    return guardsCopy(await approvedBytes(workspace, slot));
  } catch (error) {
    expectedFailure(error);
    return blockingCopy(workspace, record);
  }
}

import { WHOLE_AGENT } from "../../agents/hooking.ts";
import { type Approved, approvedServers, type Sealed } from "../../trust/approved.ts";
import { relayEntry } from "../relays.ts";

/** By path in the copy: the file that declares a relay for each approved server. */
export function serverFiles(sealed: Approved<Sealed>): Map<string, string> {
  const entries = approvedServers(sealed).map(({ contribution: { name } }) => [
    name,
    relayEntry(sealed.workspace, WHOLE_AGENT, { id: sealed.id, server: name }),
  ]);
  const text = `${JSON.stringify({ mcpServers: Object.fromEntries(entries) }, null, 2)}\n`;
  return new Map(entries.length > 0 ? [[".mcp.json", text]] : []);
}

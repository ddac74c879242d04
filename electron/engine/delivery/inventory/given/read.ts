import { Refusal } from "../../../../../shared/failure.ts";
import { WIDEST_DIALECT } from "../../../agents/widest-dialect.ts";
import { quoteName } from "../../../base/config/problem.ts";
import type { Workspace } from "../../../base/workspace.ts";
import type { Package } from "../../../formats/package.ts";
import { fetchListed } from "../../../sources/mcp-registry/client.ts";
import type { Access } from "../../../sources/source.ts";
import { packageEntry } from "../servers.ts";
import { cleanText } from "./clean-text.ts";
import { entriesInCommand } from "./command.ts";
import { entriesInConfig } from "./config-text.ts";
import { type GivenEntry, notAServer } from "./entry.ts";
import { usualFields } from "./fields.ts";
import { listedEntry } from "./listed.ts";
import { withoutBridge } from "./mcp-remote.ts";
import { nameFor, plainName } from "./name.ts";
import { shellWords } from "./shell-words.ts";

export interface ServerRequest {
  /** Pasted text, or the words of a command that a shell has already split. */
  given: string | string[];
  /** Chooses one of several servers, or names the only one. */
  name?: string;
}

/** The plugin that a server becomes, and the secrets that were taken out of it. */
export interface GivenServer {
  name: string;
  content: Package;
  values: Map<string, string>;
  notes: string[];
}

const MAX_KIB = 64;
const LISTED = /^registry:([^#\s]*)(?:#(\w+))?$/i;

async function entriesIn(access: Access, given: string | string[]): Promise<GivenEntry[]> {
  if (Buffer.byteLength([given].flat().join(" ")) > MAX_KIB * 1024) {
    const message = `The text is past the limit of ${MAX_KIB} KiB.`;
    throw new Refusal("limit-exceeded", message, "Give only the server's own entry.");
  }
  if (Array.isArray(given)) {
    return entriesInCommand(given);
  }
  const text = cleanText(given);
  const [, name, way] = LISTED.exec(text.trim()) ?? [];
  if (name !== undefined) {
    const { server, isDeprecated } = await fetchListed(access, name);
    const { notes = [], ...entry } = listedEntry(server, way?.toLowerCase());
    return [{ ...entry, notes: isDeprecated ? [...notes, "It is marked as deprecated."] : notes }];
  }
  const isAddress = /^https?:\/\/\S+$/i.test(text.trim());
  return entriesInConfig(text) ?? entriesInCommand(isAddress ? [text.trim()] : shellWords(text));
}

function chosen(entries: GivenEntry[], wanted: string | undefined): GivenEntry {
  const names = entries.map(({ name }, index) => name ?? String(index + 1));
  const index = names.findIndex((name) => name.toLowerCase() === wanted?.toLowerCase());
  const entry = entries[entries.length === 1 ? 0 : index];
  if (entry === undefined) {
    const message = `It holds several servers: ${names.map(quoteName).join(", ")}.`;
    throw notAServer(message, "Each gets its own review. Give the name of the one to add.");
  }
  return entry;
}

/** Reads what a person gave as a config's entry, and makes of it what adoption would. */
export async function readGivenServer(
  workspace: Workspace,
  access: Access,
  request: ServerRequest,
): Promise<GivenServer> {
  const wanted = request.name?.trim() || undefined;
  const entry = withoutBridge(chosen(await entriesIn(access, request.given), wanted));
  const written = wanted ?? entry.name;
  const { name, content, transport, values, dropped, obstacle } = await packageEntry(
    workspace,
    WIDEST_DIALECT,
    usualFields(entry.fields),
    (transport) => (written === undefined ? nameFor(transport) : plainName(written)),
  );
  if (obstacle !== undefined) {
    throw obstacle;
  }
  const unread = dropped.map(quoteName).join(", ");
  const notes = unread === "" ? [] : [`These settings are not carried over: ${unread}.`];
  if (workspace.personal && transport.type === "stdio") {
    notes.push("It starts in whichever project uses it, so that project's files can affect it.");
  }
  const origin = entry.listing && { ...entry.listing, server: name };
  return {
    name,
    content: { ...content, origin },
    values,
    notes: [...(entry.notes ?? []), ...notes],
  };
}

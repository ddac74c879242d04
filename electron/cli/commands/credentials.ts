import type { CredentialStatus } from "../../../shared/runtime.ts";
import {
  clearCredential,
  listCredentials,
  requireCredential,
  setCredential,
} from "../../engine/api/credentials.ts";
import { journalRefusals } from "../../engine/state/journal/journal.ts";
import { type GlobalOptions, usage, workspaceOf } from "../invocation.ts";
import { columns, shortened } from "../output/layout.ts";
import { type Span, styled } from "../output/terminal.ts";
import { promptForSecret, readPipedSecret } from "../read-secret.ts";
import type { Report } from "../report.ts";

function cellsOf({ server, name, label, required, set }: CredentialStatus): Span[] {
  const unset = styled(required ? "yellow" : "dim", "unset");
  const need = required ? "required" : "optional";
  return [server, name, set ? styled("green", "set") : unset, need, shortened(label, 60)];
}

export async function list(name: string, options: GlobalOptions): Promise<Report> {
  const credentials = await listCredentials(workspaceOf(options), name);
  return {
    json: { credentials },
    lines: () =>
      credentials.length > 0
        ? columns(credentials.map(cellsOf))
        : [`${name} takes no credentials.`],
  };
}

function readValue({ server, name }: CredentialStatus, options: GlobalOptions): Promise<string> {
  if (!process.stdin.isTTY) {
    return readPipedSecret();
  }
  if (options.json) {
    throw usage("With --json nothing is asked.", "Give the value on standard input.");
  }
  return promptForSecret(`${name} for ${server}`);
}

export function set(
  name: string,
  server: string,
  field: string,
  options: GlobalOptions,
): Promise<Report> {
  const workspace = workspaceOf(options);
  return journalRefusals(workspace, "credentials set", async () => {
    const value = await readValue(await requireCredential(workspace, name, server, field), options);
    await setCredential(workspace, name, server, field, value);
    return {
      json: { server, field, set: true },
      lines: () => [[styled("green", "Saved"), ` ${field} for the server ${server} of ${name}.`]],
    };
  });
}

export async function clear(
  name: string,
  server: string,
  field: string,
  options: GlobalOptions,
): Promise<Report> {
  await clearCredential(workspaceOf(options), name, server, field);
  return {
    json: { server, field, set: false },
    lines: () => [[styled("green", "Cleared"), ` ${field} for the server ${server} of ${name}.`]],
  };
}

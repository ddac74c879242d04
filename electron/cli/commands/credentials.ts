import { OPTIONS_OWNER } from "../../../shared/extension.ts";
import type { CredentialStatus } from "../../../shared/runtime.ts";
import {
  clearCredential,
  enterCredential,
  listCredentials,
  readPipedSecret,
} from "../../engine/api/credentials.ts";
import { type GlobalOptions, usage, workspaceOf } from "../invocation.ts";
import { columns, shortened } from "../output/layout.ts";
import { type Span, styled } from "../output/terminal.ts";
import { promptForSecret } from "../read-secret.ts";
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

function ownerOf(name: string, server: string): string {
  return server === OPTIONS_OWNER ? name : `the server ${server} of ${name}`;
}

function readValue({ server, name }: CredentialStatus, options: GlobalOptions): Promise<string> {
  if (!process.stdin.isTTY) {
    return readPipedSecret(process.stdin);
  }
  if (options.json) {
    throw usage("With --json nothing is asked.", "Give the value on standard input.");
  }
  return promptForSecret(`${name} for ${server}`);
}

export async function set(
  name: string,
  server: string,
  field: string,
  options: GlobalOptions,
): Promise<Report> {
  await enterCredential(workspaceOf(options), { name, server, field }, (declared) =>
    readValue(declared, options),
  );
  return {
    json: { server, field, set: true },
    lines: () => [[styled("green", "Saved"), ` ${field} for ${ownerOf(name, server)}.`]],
  };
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
    lines: () => [[styled("green", "Cleared"), ` ${field} for ${ownerOf(name, server)}.`]],
  };
}

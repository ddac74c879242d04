import { type Permission, SEVERITY_ORDER, type Severity } from "../../../../shared/extension.ts";
import type { Program } from "../../../../shared/program.ts";
import type { CortexManifest } from "./manifest-schema.ts";

interface Scoped {
  action: string;
  /** What a scope amounts to, if it is wide. */
  widthOf(scope: string): string | undefined;
}

const SHELLS = /^(?:\S*\/)?(?:(?:ba|z|da|fi)?sh|pwsh|powershell|cmd|env|sudo)(?:\.exe)?$/i;
const OUTSIDE_WORKSPACE = /^(?:[/\\~$%]|[a-z]:)|(?:^|[/\\])\.\.(?:[/\\]|$)/i;

function hasOnlyWildcards(scope: string): boolean {
  return /^[*./\\]*$/.test(scope);
}

function widthOfPath(path: string): string | undefined {
  if (OUTSIDE_WORKSPACE.test(path)) {
    return "files outside your workspace";
  }
  return hasOnlyWildcards(path) ? "your whole workspace" : undefined;
}

function widthOfName(everything: string, alsoWide?: RegExp): Scoped["widthOf"] {
  return (scope) => (hasOnlyWildcards(scope) || alsoWide?.test(scope) ? everything : undefined);
}

const SCOPED: Record<string, Scoped> = {
  read_file: { action: "read files", widthOf: widthOfPath },
  write_file: { action: "create and change files", widthOf: widthOfPath },
  execute: { action: "run commands", widthOf: widthOfName("any command", SHELLS) },
  network: { action: "use the network", widthOf: widthOfName("almost any site", /^\*\.[^.]+$/) },
  environment: {
    action: "read environment variables",
    widthOf: widthOfName("all of them, secrets included"),
  },
  config: { action: "read configuration", widthOf: widthOfName("all of it") },
};

const NOTIFICATIONS: Permission = {
  id: "notifications",
  summary: "Can show you notifications",
  severity: "low",
};

/** Nothing grants or enforces these, and a reviewer must not think that something does. */
function request(id: string, asked: string, isWide: boolean, program: Program): Permission {
  const isSandboxed = program.type === "wasm";
  const effect = isSandboxed
    ? "The sandbox gives it no such access"
    : "Its native code is not held to that";
  const [narrow, wide]: [Severity, Severity] = isSandboxed ? ["low", "medium"] : ["medium", "high"];
  return { id, summary: `Asks to ${asked}. ${effect}`, severity: isWide ? wide : narrow };
}

/** A permission may be listed more than once. One without a list has no bounds. */
function scopesOf({ permissions = [] }: CortexManifest): Map<string, string[]> {
  const scopes = new Map<string, string[]>();
  const tables = permissions.filter((permission) => typeof permission !== "string");
  for (const [id, table] of tables.flatMap((each) => Object.entries(each))) {
    const [listed = ["*"]] = Object.values<string[]>(table);
    const known = scopes.get(id) ?? [];
    for (const scope of listed) {
      known.push(scope);
    }
    scopes.set(id, known);
  }
  return scopes;
}

/** Worst first. */
export function permissionsOf(manifest: CortexManifest, program: Program): Permission[] {
  const declared = scopesOf(manifest);
  const permissions: Permission[] = [];
  for (const [id, { action, widthOf }] of Object.entries(SCOPED)) {
    const scopes = declared.get(id);
    if (scopes !== undefined) {
      const widths = [...new Set(scopes.flatMap((scope) => widthOf(scope) ?? []))];
      const callout = widths.length > 0 ? ` (wide: ${widths.join(" and ")})` : "";
      const listed = [...new Set(scopes)].join(", ") || "none listed";
      permissions.push(request(id, `${action}: ${listed}${callout}`, widths.length > 0, program));
    }
  }
  if (manifest.permissions?.includes("clipboard")) {
    permissions.push(request("clipboard", "use the clipboard", false, program));
  }
  if (program.mayNotify) {
    permissions.push(NOTIFICATIONS);
  }
  return permissions.sort((a, b) => SEVERITY_ORDER[a.severity] - SEVERITY_ORDER[b.severity]);
}

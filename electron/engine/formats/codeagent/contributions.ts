import type {
  Contribution,
  CredentialField,
  McpContribution,
  ViewElement,
} from "../../../../shared/extension.ts";
import type {
  ManifestCredential,
  ManifestElement,
  ManifestServer,
  PluginManifest,
} from "./manifest.ts";

function elementOf(element: ManifestElement): ViewElement {
  switch (element.type) {
    case "badge":
      return { tone: "neutral", ...element };
    case "command":
      return { label: element.command, ...element };
    case "agent":
      return { label: element.agent, ...element };
    default:
      return element;
  }
}

function credentialOf(credential: ManifestCredential): CredentialField {
  const { name, label = name, description = "", required = false, secret = true } = credential;
  return { name, label, description, required, secret };
}

export function serverOf(server: ManifestServer): McpContribution {
  const { name, command, args = [], credentials = [] } = server;
  return {
    kind: "mcp",
    name,
    transport: { type: "stdio", command, args },
    credentials: credentials.map(credentialOf),
  };
}

/** The manifest's contributions in neutral terms, with every default filled in. */
export function contributionsOf(manifest: PluginManifest): Contribution[] {
  const { tools = [], skills = [], commands = [], agents = [], ui = [], mcp = [] } = manifest;
  const contributions: Contribution[] = [];
  if (manifest.instructions?.trim()) {
    contributions.push({ kind: "instructions", name: manifest.id, text: manifest.instructions });
  }
  for (const { name, description = "", target } of tools) {
    contributions.push({ kind: "tool", name, description, target });
  }
  for (const { name, description = "", instructions, tools: used = [] } of skills) {
    contributions.push({ kind: "skill", name, description, instructions, tools: used });
  }
  for (const { name, description = "", prompt } of commands) {
    contributions.push({ kind: "command", name, description, prompt });
  }
  for (const { name, description = "", instructions, tools: allowed } of agents) {
    contributions.push({ kind: "agent", name, description, instructions, tools: allowed });
  }
  for (const { id, title, elements } of ui) {
    contributions.push({ kind: "view", name: id, title, elements: elements.map(elementOf) });
  }
  return [...contributions, ...mcp.map(serverOf)];
}

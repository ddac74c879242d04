/** The files of a new package. What a user typed enters them only through a serializer. */
import { join } from "node:path";
import { parse, stringify as toToml } from "smol-toml";
import { stringify as toYaml } from "yaml";
import type { Template } from "../../../../shared/templates.ts";
import { takeSnapshot } from "../../base/snapshot/take.ts";
import { CORTEX_PROFILE } from "../../formats/profiles.ts";
import { INSTALLATION_ROOT } from "../../installation.ts";
import { folderTree } from "../../sources/folder-tree.ts";

export type Files = Record<string, string | Uint8Array>;

export interface Details {
  id: string;
  name: string;
  description: string;
  author?: string;
  advanced?: boolean;
  typescript?: boolean;
}

const VERSION = "0.1.0";

const SKILL_BODY = `Replace this text with the steps that your agent should follow.

1. Say what to find out first.
2. Say what to do.
3. Say how to check the result.
`;

function skillFiles({ id, description }: Details): Files {
  // Quoted and on one line, which every agent's frontmatter reader takes as text.
  const frontmatter = toYaml(
    { name: id, description },
    { defaultKeyType: "PLAIN", defaultStringType: "QUOTE_DOUBLE", doubleQuotedAsJSON: true },
  );
  return { "SKILL.md": `---\n${frontmatter}---\n\n${SKILL_BODY}` };
}

function codeAgentFiles({ id, name, description, author }: Details): Files {
  const permissions = ["workspace.read"];
  const manifest = {
    manifestVersion: 1,
    id,
    name,
    version: VERSION,
    description,
    permissions,
    tools: [{ name: "list-files", description: "List a folder.", target: "ls", permissions }],
    commands: [{ name: "tour", description: "Tour the project.", prompt: "Explain this project." }],
    publisher: author === undefined ? undefined : { name: author },
  };
  return { "plugin.json": `${JSON.stringify(manifest, null, 2)}\n` };
}

/** The build compiles the starters, so that a new plugin runs before anything is installed. */
async function cortexFiles(details: Details): Promise<Files> {
  const { id, name, description, author, advanced, typescript } = details;
  const variant = join(typescript ? "starter-native" : "starter", advanced ? "advanced" : "basic");
  const tree = folderTree(join(INSTALLATION_ROOT, "dist", "templates", variant));
  const { files } = await takeSnapshot(tree, CORTEX_PROFILE);
  const manifest = parse(new TextDecoder().decode(files.get("plugin.toml")?.bytes));
  const authors = author === undefined ? undefined : [author];
  const plugin = { id, name, version: VERSION, description, authors };
  return {
    ...Object.fromEntries([...files.values()].map(({ path, bytes }) => [path, bytes])),
    "plugin.toml": toToml({ ...manifest, plugin }),
    ".gitignore": "node_modules/\n",
  };
}

export const TEMPLATE_FILES: Record<Template, (details: Details) => Files | Promise<Files>> = {
  skill: skillFiles,
  codeagent: codeAgentFiles,
  cortex: cortexFiles,
};

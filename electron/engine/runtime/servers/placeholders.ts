import { join } from "node:path";
import type { Placeholder, Placeholders } from "../../../../shared/extension.ts";
import type { Workspace } from "../../base/workspace.ts";
import { dataFolder } from "../../delivery/whole/data-folder.ts";
import type { Sealed } from "../../trust/approved.ts";

export type Fill = (text: string) => string;

interface Surroundings {
  sealed: Sealed;
  caller: Workspace;
  credentials: Record<string, string>;
}

export function meaningOf(
  placeholder: Placeholder,
  { sealed, caller, credentials }: Surroundings,
): string {
  switch (placeholder.type) {
    case "plugin-root":
      return join(sealed.folder, placeholder.folder);
    case "plugin-data":
      return dataFolder(sealed);
    case "workspace":
      return caller.root;
    case "credential": {
      const { name, fallback = "" } = placeholder;
      return Object.hasOwn(credentials, name) ? (credentials[name] ?? "") : fallback;
    }
  }
}

/** Fills in one pass, so that a value which looks like a placeholder stays as it is. */
export function placeholderFiller(placeholders: Placeholders, surroundings: Surroundings): Fill {
  return (text: string): string =>
    text.replace(/\$\{[^{}]*\}/g, (reference) => {
      const placeholder = placeholders[reference];
      return placeholder === undefined ? reference : meaningOf(placeholder, surroundings);
    });
}

/** What Claude Code sets for a plugin's server. */
export function folderVariables({ sealed, caller }: Surroundings): Record<string, string> {
  const { tree } = sealed.content.extension;
  return tree === undefined
    ? {}
    : {
        CLAUDE_PLUGIN_ROOT: join(sealed.folder, tree.folder),
        CLAUDE_PLUGIN_DATA: dataFolder(sealed),
        CLAUDE_PROJECT_DIR: caller.root,
      };
}

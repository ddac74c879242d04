import { join } from "node:path";
import type { Placeholder, Placeholders } from "../../../../shared/extension.ts";
import { Refusal } from "../../../../shared/failure.ts";
import { dataPath } from "../../state/data-path.ts";
import type { Approved, Sealed } from "../../trust/approved.ts";
import { fillOptions } from "../../trust/options.ts";

function folderFor(sealed: Approved<Sealed>, placeholder: Placeholder): string | undefined {
  switch (placeholder.type) {
    case "plugin-root":
      return join(sealed.folder, placeholder.folder);
    case "plugin-data":
      return dataPath(sealed);
    default:
      // The agent knows its own project, and a credential never goes into a file.
      return undefined;
  }
}

function forPrompt(path: string): string {
  if (/[`$\r\n]/.test(path)) {
    const message = `${path} cannot be written into a prompt, where it could act as a command.`;
    throw new Refusal("unsafe-path", message, "Set PLUGSEAL_HOME to a plainer path.");
  }
  return path;
}

export function sealedPath(sealed: Approved<Sealed>, path: string): string {
  return forPrompt(join(sealed.folder, path));
}

/** Points a plugin's text at its sealed copy, which an agent cannot do for a loose file. */
export function resolvePlaceholders(
  sealed: Approved<Sealed>,
  text: string,
  placeholders: Placeholders = {},
): string {
  const pointed = text.replace(/\$\{\w+\}|\$\w+/g, (written) => {
    const placeholder = placeholders[written];
    const folder = placeholder && folderFor(sealed, placeholder);
    return folder === undefined ? written : forPrompt(folder);
  });
  return fillOptions(sealed, pointed);
}

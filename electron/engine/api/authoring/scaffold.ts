import { join, resolve } from "node:path";
import { Refusal } from "../../../../shared/failure.ts";
import { TEMPLATES, type Template } from "../../../../shared/templates.ts";
import { exists } from "../../base/files/exists.ts";
import { rename } from "../../base/files/retry.ts";
import { withStaged } from "../../base/files/staging.ts";
import { createSnapshot } from "../../base/snapshot/snapshot.ts";
import { pluginId, slugId } from "../../formats/id.ts";
import { openPackage } from "../../formats/package.ts";
import { folderTree } from "../../sources/folder-tree.ts";
import { type Details, TEMPLATE_FILES } from "./templates.ts";

export interface ScaffoldRequest extends Partial<Omit<Details, "id">> {
  format: Template;
  name: string;
}

export interface Scaffolded {
  id: string;
  format: Template;
  folder: string;
  digest: string;
  files: string[];
}

const DESCRIPTION = "Say here what this does, and when an agent should use it.";

function idOf({ format, name }: ScaffoldRequest): string {
  if (/[\\/]/.test(name) || !/[\p{L}\p{N}]/u.test(name)) {
    const message = "A name needs a letter or a digit, and cannot be a path.";
    throw new Refusal("usage", message, "Give one such as release-notes.");
  }
  const { kind, keepsSpelling } = TEMPLATES[format];
  const id = keepsSpelling && /^[\w-]+$/.test(name) ? pluginId(name) : slugId(name);
  if (kind === "plugin" && !/^[\w-]+$/.test(id)) {
    const message = "A plugin's id is made from its name, and may hold only ASCII letters.";
    const hint =
      "Give a name such as release-notes. You can change the shown name in the manifest.";
    throw new Refusal("usage", message, hint);
  }
  return id;
}

/** Blank counts as not given. */
function typed(text: string | undefined): string | undefined {
  return text?.trim() || undefined;
}

function detailsOf(request: ScaffoldRequest): Details {
  const { format, advanced, typescript } = request;
  const { hasAuthor, hasProgram } = TEMPLATES[format];
  if (!hasProgram && (advanced || typescript)) {
    const message = "Only a Cortex plugin has an advanced or a TypeScript template.";
    throw new Refusal("usage", message, "Leave that out, or make a Cortex plugin.");
  }
  const author = typed(request.author);
  if (!hasAuthor && author !== undefined) {
    throw new Refusal("usage", "A skill has no field for its author.", "Leave the author out.");
  }
  const name = request.name.trim();
  const description = typed(request.description) ?? DESCRIPTION;
  return { id: idOf({ format, name }), name, description, author, advanced, typescript };
}

/** Makes a new package's folder in `parent`. It appears whole and valid, or not at all. */
export async function scaffold(parent: string, request: ScaffoldRequest): Promise<Scaffolded> {
  const { format } = request;
  const details = detailsOf(request);
  const { id } = details;
  const folder = join(resolve(parent), id);
  if (exists(folder)) {
    const hint = "Choose another name or another place.";
    throw new Refusal("name-taken", `${folder} already exists, and was left as it is.`, hint);
  }
  const files = Object.entries(await TEMPLATE_FILES[format](details));
  const snapshot = createSnapshot(
    files.map(([path, content]) => ({ path, bytes: Buffer.from(content), executable: false })),
  );
  await withStaged(parent, snapshot, "writable", async (staged) => {
    await openPackage(folderTree(staged), { folderName: id, strict: true, inPlace: true });
    rename(staged, folder);
  });
  return { id, format, folder, digest: snapshot.digest, files: [...snapshot.files.keys()] };
}

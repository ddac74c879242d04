import { realpathSync } from "node:fs";
import { Refusal } from "../../../shared/failure.ts";
import { openLocal } from "../sources/local.ts";
import { type SignedPlugin, signPlugin } from "./codeagent/sign.ts";
import { capturePackage } from "./package.ts";

/** Signs the plugin in a folder. Only the CodeAgent manifest has a place for a signature. */
export async function signFolder(
  folder: string,
  keyPath: string,
  publisher: string | undefined,
): Promise<SignedPlugin> {
  const { tree, mode } = openLocal(folder);
  if (mode === "file") {
    const message = "A signature covers every file of a plugin.";
    throw new Refusal("needs-folder", message, "Give the plugin's folder.");
  }
  const { format, manifest, snapshot } = await capturePackage(tree);
  if (format.id !== "codeagent") {
    const message = `${tree.name} is a ${format.label}, which has no place for a signature.`;
    throw new Refusal("unsupported-format", message, "Sign a plugin that has a plugin.json.");
  }
  const root = realpathSync.native(folder);
  return signPlugin({ folder: root, snapshot, manifestPath: manifest.path, keyPath, publisher });
}

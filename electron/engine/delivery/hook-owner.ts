import type { ExtensionRef } from "../../../shared/extension.ts";

/** The folders of a plugin's hooks go by its id, and those of a lone skill's by `skill:<id>`. */
export function hookOwnerRef(name: string): ExtensionRef {
  const id = name.replace(/^skill:/, "");
  return { kind: id === name ? "plugin" : "skill", id };
}

import type { PluginOption } from "../../../shared/extension.ts";

/** A credential is also an environment variable. */
export function credentialName(key: string): string {
  return key.replaceAll("-", "_");
}

/** Whether the user has to give it a value. */
export function lacksDefault(option: PluginOption): boolean {
  return option.required && option.default === undefined;
}

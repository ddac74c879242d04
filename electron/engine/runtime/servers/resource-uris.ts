import type { ServerText } from "../../../../shared/runtime.ts";

/** Only the fixed start of a template counts, so that no pattern of a server's runs here. */
export function offersResource(texts: ServerText[], uri: string): boolean {
  return texts.some(({ kind, name }) =>
    kind === "template"
      ? uri.startsWith(name.split("{")[0] ?? "")
      : kind === "resource" && name === uri,
  );
}

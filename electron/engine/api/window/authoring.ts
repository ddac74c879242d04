// Each is loaded on first use, so that the window opens sooner.

import type { CallInput } from "../../../../shared/ipc.ts";
import type { Packed } from "../../../../shared/ipc-results.ts";

/** Resolves to the new folder. */
export async function createPackage(
  parent: string,
  request: CallInput<"createPackage">,
): Promise<string> {
  const { scaffold } = await import("../authoring/scaffold.ts");
  return (await scaffold(parent, request)).folder;
}

export async function packPackage(folder: string, archive: string): Promise<Packed> {
  const { packArchive } = await import("../authoring/pack.ts");
  return packArchive(folder, archive);
}

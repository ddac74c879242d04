import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { removeTree } from "../../base/files/staging.ts";

/** Outside the author's folder, where work in progress would count as part of the package. */
export async function withTemporaryFolder<Value>(
  use: (folder: string) => Promise<Value>,
): Promise<Value> {
  const folder = mkdtempSync(join(tmpdir(), "plugseal-"));
  try {
    return await use(folder);
  } finally {
    removeTree(folder);
  }
}

import type { ClaimedOrigin } from "../../../shared/review.ts";
import { packageRoot } from "../formats/locate.ts";
import { ORIGIN_FILE } from "../snapshot/take.ts";
import type { SourceTree } from "../snapshot/tree.ts";

const MAX_FIELD_LENGTH = 1024;

function field(value: unknown): string | undefined {
  return typeof value === "string" ? value.slice(0, MAX_FIELD_LENGTH) : undefined;
}

/** The file is outside the digest and decides nothing, so one that cannot be read claims nothing. */
export async function readClaimedOrigin(tree: SourceTree): Promise<ClaimedOrigin | undefined> {
  const root = packageRoot(tree);
  const file = root.find(ORIGIN_FILE);
  const text = file && (await root.peek(file));
  let claim: Record<string, unknown> | null;
  try {
    claim = JSON.parse(text ?? "null");
  } catch {
    return undefined;
  }
  const repository = field(claim?.repository);
  return repository === undefined
    ? undefined
    : { repository, commit: field(claim?.commit), path: field(claim?.path) };
}

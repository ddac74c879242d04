import { setImmediate as nextTurn } from "node:timers/promises";
import { KIB } from "../../base/snapshot/profile.ts";
import { assertNotCancelled } from "../cancel.ts";
import { forgetListings, readCached, writeCached } from "./cache.ts";
import { encodePath } from "./names.ts";
import { objectId } from "./object-id.ts";
import { DOWNLOADS_AT_ONCE } from "./raw-host.ts";
import { tampered } from "./refusals.ts";
import type { BlobReply } from "./replies/blob-schema.ts";
import isBlob from "./replies/blob-schema.ts?guard";
import type { Remote } from "./repository.ts";

const MAX_MISSES_IN_A_ROW = 8;

export interface Blob {
  /** From the root of the repository. */
  path: string;
  sha: string;
  size: number;
}

type Keep = (blob: Blob, bytes: Buffer) => void;

function matches(blob: Blob, bytes: Buffer | undefined): bytes is Buffer {
  return bytes?.length === blob.size && objectId("blob", bytes) === blob.sha;
}

/** Costs no quota. Gives up on a host that is never right. */
async function fromRawHost(
  { client, name }: Remote,
  commit: string,
  blobs: Blob[],
  keep: Keep,
): Promise<void> {
  const pending = blobs.values();
  let misses = 0;

  async function work(): Promise<void> {
    for (const blob of pending) {
      const bytes = await client.getRaw?.(`/${name}/${commit}/${encodePath(blob.path)}`, blob.size);
      if (matches(blob, bytes)) {
        keep(blob, bytes);
        misses = 0;
      } else {
        misses += 1;
      }
      if (misses >= MAX_MISSES_IN_A_ROW) {
        return;
      }
    }
  }

  await Promise.all(Array.from({ length: DOWNLOADS_AT_ONCE }, work));
}

async function fromApi({ client, name }: Remote, blob: Blob): Promise<Buffer> {
  const reply = await client.ask<BlobReply>({
    path: `/repos/${name}/git/blobs/${blob.sha}`,
    subject: `${blob.path} in ${name}`,
    guard: isBlob,
    // Base64 with line breaks, and the fields around it.
    maxBytes: blob.size * 1.5 + 64 * KIB,
  });
  const bytes = Buffer.from(reply.content, "base64");
  if (!matches(blob, bytes)) {
    // No id covers a file's size, so it may be the listing that is wrong.
    forgetListings();
    throw tampered(`${blob.path} from ${name}`);
  }
  return bytes;
}

/** The bytes of each blob, in order, every one checked against its id and its listed size. */
export async function readBlobs(remote: Remote, commit: string, blobs: Blob[]): Promise<Buffer[]> {
  const { access } = remote.client;
  const keyOf = ({ sha, size }: Blob): string => `${sha} ${size}`;
  const distinct = [...new Map(blobs.map((blob) => [keyOf(blob), blob])).values()];
  const contents = new Map<string, Buffer>();
  const missing = (): Blob[] => distinct.filter((blob) => !contents.has(keyOf(blob)));

  function report(): void {
    access.onProgress?.({ step: "downloading", done: contents.size, total: distinct.length });
  }

  function keep(blob: Blob, bytes: Buffer): void {
    writeCached("blobs", blob.sha, bytes);
    contents.set(keyOf(blob), bytes);
    report();
  }

  for (const blob of distinct) {
    // Lets a cancellation arrive.
    await nextTurn();
    assertNotCancelled(access.signal);
    const cached = readCached("blobs", blob.sha);
    if (matches(blob, cached)) {
      contents.set(keyOf(blob), cached);
    }
  }
  report();
  if (!remote.isPrivate) {
    await fromRawHost(remote, commit, missing(), keep);
  }
  for (const blob of missing()) {
    keep(blob, await fromApi(remote, blob));
  }
  return blobs.map((blob) => contents.get(keyOf(blob)) as Buffer);
}

import { Refusal } from "../../../../shared/failure.ts";
import type { Get } from "../http.ts";

export const DOWNLOADS_AT_ONCE = 4;
const REST_MS = 60_000;

/** Undefined when the host does not give the file, for whatever reason. It carries no token. */
export type GetRaw = (path: string, maxBytes: number) => Promise<Buffer | undefined>;

/** Shared by all the reads of a source. A host that is throttled or out of reach gets a rest. */
export function createRawHost(get: Get, base: string): GetRaw {
  const waiting: (() => void)[] = [];
  let free = DOWNLOADS_AT_ONCE;
  let restsUntil = 0;

  async function download(path: string, maxBytes: number): Promise<Buffer | undefined> {
    try {
      const { status, body } = await get({ url: new URL(base + path), headers: {}, maxBytes });
      if (status !== 429) {
        return status === 200 ? body : undefined;
      }
    } catch (error) {
      if (!(error instanceof Refusal) || error.code === "cancelled") {
        throw error;
      }
    }
    restsUntil = Date.now() + REST_MS;
    return undefined;
  }

  return async (path: string, maxBytes: number): Promise<Buffer | undefined> => {
    while (free === 0) {
      await new Promise<void>((resolve) => waiting.push(resolve));
    }
    free -= 1;
    try {
      return restsUntil > Date.now() ? undefined : await download(path, maxBytes);
    } finally {
      free += 1;
      waiting.shift()?.();
    }
  };
}

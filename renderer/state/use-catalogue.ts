import type { Catalogue } from "../../shared/discovery.ts";
import type { Outcome } from "../../shared/ipc-bridge.ts";
import { call } from "./bridge.ts";
import { type Reply, useReply } from "./use-reply.ts";

function request(): Promise<Outcome<Catalogue>> {
  return call("getCatalogue", {});
}

export function useCatalogue(): Reply<Catalogue> {
  return useReply(request);
}

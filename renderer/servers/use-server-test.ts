import { useCallback } from "react";
import { create } from "zustand";
import type { CallInput } from "../../shared/ipc.ts";
import type { ServerTest } from "../../shared/ipc-results.ts";
import { call } from "../state/bridge.ts";
import { type Reply, useReply } from "../state/use-reply.ts";

export type ServerRef = CallInput<"getServerTest">;

export const useServerChanges = create<number>(() => 0);

export function noteServerChange(): void {
  useServerChanges.setState((changes) => changes + 1);
}

export function useServerTest({ ref: { kind, id }, server }: ServerRef): Reply<ServerTest> {
  const request = useCallback(
    () => call("getServerTest", { ref: { kind, id }, server }),
    [kind, id, server],
  );
  return useReply(request, useServerChanges());
}

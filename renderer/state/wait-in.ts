import type { StoreApi } from "zustand";

/**
 * Puts the store in `state` until the reply comes. Resolves to undefined when the user has moved
 * on in the meantime, so that a late reply opens nothing.
 */
export async function waitIn<State, Value>(
  store: StoreApi<State>,
  state: NoInfer<State>,
  reply: Promise<Value>,
): Promise<Value | undefined> {
  store.setState(state, true);
  const value = await reply;
  return store.getState() === state ? value : undefined;
}

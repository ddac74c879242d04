import { Cause, type Context, Effect, Exit } from "effect";

export type Services = Context.Context<unknown>;

export function runScoped(
  work: Effect.Effect<unknown, unknown, unknown>,
  services: Services,
): Promise<Exit.Exit<unknown, unknown>> {
  return Effect.runPromiseExit(Effect.provideContext(Effect.scoped(work), services));
}

/** What a setup or a hook returned, which may be a value, a promise or an Effect. */
export async function settle(returned: unknown, services: Services): Promise<unknown> {
  const value = await returned;
  if (!Effect.isEffect(value)) {
    return value;
  }
  const exit = await runScoped(value, services);
  if (Exit.isFailure(exit)) {
    throw Cause.squash(exit.cause);
  }
  return exit.value;
}

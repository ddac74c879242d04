import type { Diagnosis, Verdict } from "../health.ts";
import { Nothing } from "./inputs.ts";
import { call, changes } from "./row.ts";

export const healthRows = {
  verify: call(Nothing).gives<Verdict>(),
  diagnose: call(Nothing).gives<Diagnosis>(),
  /** Does whatever takes no approval and no choice, and checks again. */
  repair: changes(Nothing).gives<Diagnosis>(),
};

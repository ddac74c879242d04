import { type Refusal, refuseProblems } from "../../../../shared/failure.ts";

/** Never quotes the file, which may hold secrets. */
export function invalidConfig(file: string, message: string, fix: string, line?: number): Refusal {
  const place = line === undefined ? { file } : { file, line };
  return refuseProblems("invalid-config", [{ ...place, message, fix }]);
}

export function unsafeEdit(file: string, path: readonly (string | number)[]): Refusal {
  const message = `${path.join(".")} cannot be edited without changing something else.`;
  return invalidConfig(file, message, "Nothing was written. Make this change by hand.");
}

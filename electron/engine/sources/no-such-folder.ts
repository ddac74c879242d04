import { Refusal } from "../../../shared/failure.ts";

export function noSuchFolder(path: string, place: string): Refusal {
  const hint = "Check its spelling, or scan the whole source to see what it holds.";
  return new Refusal("not-found", `${place} has no folder ${path}.`, hint);
}

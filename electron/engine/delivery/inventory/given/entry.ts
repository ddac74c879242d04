import { Refusal } from "../../../../../shared/failure.ts";
import type { JsonObject } from "../../../../../shared/json-object.ts";
import type { ListingOrigin } from "../../../../../shared/review.ts";
import { isPlugsealVariable, steersLoader } from "../../../formats/environment.ts";

/** A server's entry that a person gave, as some client would have it in its config. */
export interface GivenEntry {
  name?: string;
  fields: JsonObject;
  /** What the person should know about how it was read. */
  notes?: string[];
  listing?: Omit<ListingOrigin, "server">;
}

const WHAT_TO_GIVE =
  "Give the server's JSON or command from its README, its URL, or registry:<name>.";

/** What was given may hold a secret, so a message never quotes a value from it. */
export function notAServer(message: string, hint: string = WHAT_TO_GIVE): Refusal {
  return new Refusal("invalid-input", message, hint);
}

/** Any text as the name of a field, which is also an environment variable. */
export function fieldName(text: string): string {
  const words = text.replace(/([a-z])([A-Z])/g, "$1_$2").match(/[A-Za-z\d]+/g) ?? ["VALUE"];
  const name = words.join("_").toUpperCase().slice(0, 100);
  return /^\d/.test(name) || steersLoader(name) || isPlugsealVariable(name) ? `MY_${name}` : name;
}

import { Refusal } from "./failure.ts";

const DAY_MS = 24 * 60 * 60 * 1000;
const DAYS = /^(\d{1,5})d?$/i;
const DATE = /^\d{4}-\d\d-\d\d$/;

function endOf(text: string, now: number): number {
  const days = DAYS.exec(text)?.[1];
  if (days !== undefined) {
    return now + Number(days) * DAY_MS;
  }
  const start = DATE.test(text) ? Date.parse(text) : Number.NaN;
  // The parser takes 30 February for a day in March.
  const isReal = !Number.isNaN(start) && new Date(start).toISOString().startsWith(text);
  return isReal ? start + DAY_MS - 1 : Number.NaN;
}

/** When a review ends, from a number of days or from its last day in UTC. */
export function expiryOf(given: string, now: number = Date.now()): string {
  const end = endOf(given.trim(), now);
  if (!(end > now)) {
    const hint = "Give a number of days such as 90d, or the last day as YYYY-MM-DD.";
    throw new Refusal("usage", "The expiry is not a time in the future.", hint);
  }
  return new Date(end).toISOString();
}

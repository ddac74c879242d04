import { MAX_ACCESS_HOSTS } from "../../../shared/access.ts";
import { Refusal } from "../../../shared/failure.ts";
import { quoteName } from "../base/config/problem.ts";
import { hostText, parseHost } from "../base/confine/host-names.ts";

/** Its scheme, login and path say nothing of where it leads. */
const PASTED_URL = /^[a-z][a-z\d+.-]*:\/\/(?:[^/?#\\]*@)?([^/?#]*)/i;
/** After an address, `/8` would be a range. */
const WITH_PATH = /^([^/]+)\/(?!\d+$)/;
const EVERY_NAME = /^\*\.[^.]+$/;

function checkedHost(given: string): string {
  const text = given.trim();
  const written = (PASTED_URL.exec(text) ?? WITH_PATH.exec(text))?.[1] ?? text;
  const host = parseHost(written);
  if (host === undefined) {
    throw new Refusal(
      "usage",
      `${quoteName(written.replace(/^.*@/, "…@"))} is not a host.`,
      "Give one name or address at a time, such as api.example.com, *.example.com or localhost:8080.",
    );
  }
  if (EVERY_NAME.test(host.name)) {
    const message = `${host.name} would cover a whole top-level domain.`;
    throw new Refusal("usage", message, "Name a domain below it, as in *.example.com.");
  }
  return hostText(host);
}

/** The hosts that a person named, as they will be shown, stored and compared. */
export function checkedHosts(given: string[]): string[] {
  const hosts = [...new Set(given.map(checkedHost))];
  if (hosts.length > MAX_ACCESS_HOSTS) {
    const message = `At most ${MAX_ACCESS_HOSTS} hosts can be named.`;
    throw new Refusal("limit-exceeded", message, "Cover several at once, as in *.example.com.");
  }
  return hosts;
}

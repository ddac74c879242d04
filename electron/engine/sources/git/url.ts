import { unescape as unescapeUrl } from "node:querystring";
import { Refusal } from "../../../../shared/failure.ts";

const SCHEMES = ["https:", "http:", "ssh:", "git:", "file:"];
/** No user, host or path starts with a dash, which ssh would take for an option. */
const SCP_FORM = /^(?:ssh:\/\/)?(\w[\w.-]*@\w[\w.-]*:(?!\d+\/|[-:])[\w./~+@-]+)$/;
const HOST = /^(?:\w[\w.-]*|\[[0-9a-f:]+\])$/i;
const USER = /^(?:\w[\w.-]*)?$/;

function refuse(fault: string, hint: string): Refusal {
  return new Refusal("invalid-source", `The repository's address ${fault}.`, hint);
}

function unusable(): Refusal {
  return refuse(
    "is not one that Plugseal gives to git",
    "Give a git+https, git+ssh or git+file URL. Other transports start a helper program.",
  );
}

/** An address that git can only take for a repository, in one spelling. It may be a stranger's. */
export function checkedUrl(given: string): string {
  const address = given.replace(/^git\+/i, "");
  const decoded = unescapeUrl(address);
  if (/\p{Cc}/u.test(decoded) || decoded.split(/[/\\:]/).includes("..")) {
    throw unusable();
  }
  const [, scp] = SCP_FORM.exec(address) ?? [];
  if (scp !== undefined) {
    return scp;
  }
  const url = /^[a-z]+:\/\//i.test(address) && URL.canParse(address) ? new URL(address) : undefined;
  if (url === undefined || !SCHEMES.includes(url.protocol) || url.search || url.hash) {
    throw unusable();
  }
  if (url.password || (url.username && url.protocol !== "ssh:")) {
    throw refuse(
      "holds a user name, password or token, which would be recorded with its origin",
      "Leave it out, and give it to git's credential helper.",
    );
  }
  const isLocal = url.host === "" && !url.pathname.startsWith("//");
  const isSound = url.protocol === "file:" ? isLocal : HOST.test(url.hostname);
  if (!isSound || !USER.test(url.username)) {
    throw unusable();
  }
  return url.href;
}

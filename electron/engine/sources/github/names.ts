const REPOSITORY = /^[a-z0-9][\w-]{0,99}\/(?!\.{1,2}$)[\w.-]{1,100}$/i;
const FORBIDDEN_IN_REF = /[\p{Cc}\p{Cs} ~^:?*[\\]|\.\.|@\{/u;
const MAX_REF_LENGTH = 255;

export const OBJECT_ID = /^[0-9a-f]{40}$/;

export function isRepositoryName(name: string): boolean {
  return REPOSITORY.test(name);
}

/** Whether a name stays one step of a path when it is percent-encoded into a URL. */
export function isPathStep(name: string): boolean {
  return name !== "" && name !== "." && name !== ".." && !/\p{Cs}/u.test(name);
}

export function isRefName(ref: string): boolean {
  const isWellFormed = ref.length <= MAX_REF_LENGTH && !FORBIDDEN_IN_REF.test(ref);
  return isWellFormed && ref.split("/").every(isPathStep);
}

export function encodePath(path: string): string {
  return path.split("/").map(encodeURIComponent).join("/");
}

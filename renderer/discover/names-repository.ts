const OWNER_AND_REPOSITORY = /^[\w.-]+\/[\w.-]/;
const ADDRESS = /^(?:[a-z+]+:\/\/|git@|(?:github|gitlab|bitbucket|npm):|@[\w.-]+\/)/i;

/** Only chooses between scanning and searching. Main decides whether the source is valid. */
export function namesRepository(text: string): boolean {
  return ADDRESS.test(text) || (OWNER_AND_REPOSITORY.test(text) && !/\s/.test(text));
}

/** Why one part cannot be used. It becomes an omission, and the rest is read on. */
export class Unusable extends Error {}

/** A failure whose message says what to do, so it is printed without a stack. */
export class TaskFailure extends Error {}

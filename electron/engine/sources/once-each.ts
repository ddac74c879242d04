export type OnceEach<Value> = (key: string, job: () => Promise<Value>) => Promise<Value>;

/** Runs each job once for a key, and gives every caller its result or its failure. */
export function onceEach<Value>(): OnceEach<Value> {
  const results = new Map<string, Promise<Value>>();
  return (key, job) => {
    const result = results.get(key) ?? job();
    results.set(key, result);
    return result;
  };
}

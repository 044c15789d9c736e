/** Runs tasks one at a time, in order. A task that fails does not stop the next. */
export class Queue {
  /** Resolves when all currently queued tasks have settled. */
  idle: Promise<unknown> = Promise.resolve()

  run<T>(task: () => T | Promise<T>): Promise<T> {
    const result = this.idle.then(task)
    this.idle = result.catch(() => {})
    return result
  }
}

import { closeSync, constants, fstatSync, ftruncateSync, openSync, readFileSync, writeFileSync } from 'node:fs'

const { O_CREAT, O_DIRECTORY, O_NOFOLLOW, O_NONBLOCK, O_RDONLY, O_WRONLY } = constants

/** An open directory. A command that replaces it or its entries with symlinks cannot redirect operations on it. */
export class DirectoryHandle implements Disposable {
  readonly path: string
  private readonly descriptor: number

  constructor(path: string) {
    this.descriptor = openSync(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW)
    this.path = `/proc/${process.pid}/fd/${this.descriptor}`
  }

  resolvePath(name: string): string {
    return `${this.path}/${name}`
  }

  openDirectory(name: string): DirectoryHandle {
    return new DirectoryHandle(this.resolvePath(name))
  }

  /** Returns `undefined` unless `name` is a readable regular file. */
  readText(name: string): string | undefined {
    try {
      return this.useFile(name, O_RDONLY, (descriptor) => readFileSync(descriptor, 'utf8'))
    } catch {
      return undefined
    }
  }

  /** Writes in place, because replacing a file would detach the mounts on it. */
  writeText(name: string, text: string): void {
    this.useFile(name, O_WRONLY | O_CREAT, (descriptor) => {
      ftruncateSync(descriptor)
      writeFileSync(descriptor, text)
    })
  }

  [Symbol.dispose](): void {
    closeSync(this.descriptor)
  }

  private useFile<T>(name: string, flags: number, callback: (descriptor: number) => T): T {
    const descriptor = openSync(this.resolvePath(name), flags | O_NOFOLLOW | O_NONBLOCK)
    try {
      if (!fstatSync(descriptor).isFile()) throw new Error(`${name} is not a regular file`)
      return callback(descriptor)
    } finally {
      closeSync(descriptor)
    }
  }
}

// A name need not be valid UTF-8, so paths here are strings of bytes: one Latin-1 character for each.

const NOT_ASCII = /[\u0080-\uffff]/

export const toBytes = (text: string): string => Buffer.from(text).toString('latin1')

export const toText = (path: string): string => Buffer.from(path, 'latin1').toString()

/** Converts a byte string to a path that `node:fs` accepts. */
export const toNativePath = (path: string): string | Buffer =>
  NOT_ASCII.test(path) ? Buffer.from(path, 'latin1') : path

/** Joins workspace-relative paths. The workspace root is the empty string. */
export const joinPath = (directory: string, name: string): string => (directory ? `${directory}/${name}` : name)

export const getParentPath = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf('/')))

export const getBaseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1)

/** The ancestor directories of `path`, outermost first, excluding the workspace root. */
export function listAncestors(path: string): string[] {
  const parent = getParentPath(path)
  return parent ? [...listAncestors(parent), parent] : []
}

/** Sorts a directory before its contents. */
export const compareByPath = (a: { path: string }, b: { path: string }): number => (a.path < b.path ? -1 : 1)

import { lstatSync, readFileSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import type { GitObjects } from './git-objects.ts'
import { IndexFile } from './index-file.ts'

/** Returns the id of a pinned blob that is byte-identical to the file with this path, fingerprint and size. */
export type BlobLookup = (path: string, stamp: number, size: number) => string | undefined

/** These attributes can convert content without changing its size. Line ending conversions always change it. */
const CONVERTED_PATHSPECS = ['.', ':(exclude,attr:!filter !ident !working-tree-encoding)*']
/** Settings that the private git directory would need in order to read the index and the attributes. */
const UNSUPPORTED_CONFIG = /attributesfile|objectformat\s*=\s*sha256/i

const findNothing: BlobLookup = () => undefined

/** Pins the blobs in the git index of the work tree `root`. Without a usable repository, the lookup finds nothing. */
export async function pinIndexedFiles(root: string, gitObjects: GitObjects): Promise<BlobLookup> {
  try {
    const gitDirectory = resolve(root, /^gitdir: (.*)/.exec(readRegularFile(join(root, '.git')))?.[1] ?? '.git')
    const commonDirectory = resolve(gitDirectory, readRegularFile(join(gitDirectory, 'commondir')).trim())
    const indexPath = join(gitDirectory, 'index')
    const indexStats = lstatSync(indexPath)
    if (!indexStats.isFile() || UNSUPPORTED_CONFIG.test(readRegularFile(join(commonDirectory, 'config'))))
      return findNothing
    const objectDirectory = join(commonDirectory, 'objects')
    gitObjects.pinPacks(objectDirectory)
    const attributes = readRegularFile(join(commonDirectory, 'info/attributes'))
    writeFileSync(join(gitObjects.directory, 'info/attributes'), attributes, { mode: 0o600 })
    const index = new IndexFile(readFileSync(indexPath), Math.floor(indexStats.mtimeMs / 1000))
    await gitObjects.pinLooseObjects(objectDirectory, index.ids)
    const [blobSizes, convertedPaths] = await Promise.all([
      gitObjects.getBlobSizes(index.ids),
      gitObjects.runGit(['-C', root, 'ls-files', '-z', '--', ...CONVERTED_PATHSPECS], {
        env: { GIT_INDEX_FILE: indexPath, GIT_WORK_TREE: root },
      }),
    ])
    if (convertedPaths === undefined) return findNothing
    for (const path of convertedPaths.split('\0')) index.positions.delete(path)
    return (path, stamp, size) => {
      const position = index.positions.get(path)
      if (position === undefined || blobSizes[position] !== size || index.getSize(position) !== size) return undefined
      return index.getFingerprint(position) === stamp ? index.ids[position] : undefined
    }
  } catch {
    return findNothing
  }
}

function readRegularFile(file: string): string {
  return lstatSync(file, { throwIfNoEntry: false })?.isFile() ? readFileSync(file, 'utf8') : ''
}

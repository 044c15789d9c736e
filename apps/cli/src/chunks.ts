// Loads the built chunks with V8 bytecode from a previous run. Node's compile cache covers only a file's top level,
// so every function called at start-up would still be compiled, which is a sixth of the start-up time.
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { createRequire, enableCompileCache, Module } from 'node:module'
import { dirname, join } from 'node:path'
import { Script } from 'node:vm'

/** Chunk names contain a content hash, so a name is a valid cache key. */
const CHUNK = /^\.\/[\w.-]+-[\w-]{8}\.cjs$/
/** A run above this uptime, in seconds, adds the functions that it compiled to the cache. */
const LONG_RUN_S = 1
/** Serializing every chunk takes about 40 ms. */
const REFRESH_INTERVAL_MS = 60 * 60 * 1000
const MAX_AGE_MS = 30 * 24 * 60 * 60 * 1000

const WRAPPER_PREFIX = Buffer.from('(function (exports, require, module, __filename, __dirname) {')
const WRAPPER_SUFFIX = Buffer.from('\n})')

interface CompiledChunk {
  script: Script
  file: string
  /** Size of the accepted cached bytecode, in bytes, or 0. */
  size: number
}

/** Runs the chunk `entry` from `dist`, and caches bytecode in `cacheDirectory`. */
export function runChunks(dist: string, entry: string, cacheDirectory: string): void {
  const nodeRequire = createRequire(join(dist, entry))
  const compiled: CompiledChunk[] = []
  const require = Object.assign(
    (id: string): unknown => (CHUNK.test(id) ? loadChunk(id) : nodeRequire(id)),
    nodeRequire,
  )

  function loadChunk(name: string): unknown {
    const filename = join(dist, name)
    // External plugins load the same chunks through Node, and must share the module instances.
    const loaded = nodeRequire.cache[filename]
    if (loaded) return loaded.exports
    const file = join(cacheDirectory, `${process.version}-${process.arch}`, `${name}.v8`)
    const cachedData = ignoreErrors(() => readFileSync(file))
    const script = new Script(Buffer.concat([WRAPPER_PREFIX, readFileSync(filename), WRAPPER_SUFFIX]).toString(), {
      filename,
      cachedData,
    })
    compiled.push({ script, file, size: cachedData && !script.cachedDataRejected ? cachedData.length : 0 })

    const module = (nodeRequire.cache[filename] = Object.assign(new Module(filename), { filename }))
    const body = script.runInThisContext() as (...args: unknown[]) => void
    try {
      body.call(module.exports, module.exports, require, module, filename, dist)
    } catch (error) {
      // As in Node, the next import throws again instead of returning partial exports.
      delete nodeRequire.cache[filename]
      throw error
    }
    module.loaded = true
    return module.exports
  }

  // For external plugins, which Node loads.
  enableCompileCache(cacheDirectory)
  process.once('exit', () => ignoreErrors(() => saveBytecode(compiled, cacheDirectory)))
  loadChunk(entry)
}

function saveBytecode(compiled: CompiledChunk[], cacheDirectory: string): void {
  const marker = `${compiled[0]?.file}.refreshed`
  const refreshTime = statSync(marker, { throwIfNoEntry: false })?.mtimeMs ?? 0
  const shouldRefresh = process.uptime() > LONG_RUN_S && Date.now() - refreshTime > REFRESH_INTERVAL_MS
  for (const { script, file, size } of compiled) {
    if (size && !shouldRefresh) continue
    const data = script.createCachedData()
    if (data.length <= size) continue
    // V8 does not detect corrupt bytecode, so the file is written atomically.
    const tempPath = `${file}.${process.pid}`
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 })
    writeFileSync(tempPath, data, { flush: true })
    renameSync(tempPath, file)
  }
  // Only a new build or Node version makes cache files stale.
  if (shouldRefresh) writeFileSync(marker, '')
  if (compiled[0]?.size === 0) pruneCache(cacheDirectory)
}

function pruneCache(cacheDirectory: string): void {
  for (const name of readdirSync(cacheDirectory, { recursive: true, encoding: 'utf8' })) {
    const stats = statSync(join(cacheDirectory, name))
    if (stats.isFile() && Date.now() - stats.mtimeMs > MAX_AGE_MS) rmSync(join(cacheDirectory, name))
  }
}

/** Returns `undefined` if `operation` throws, because the cache is only an optimisation. */
function ignoreErrors<T>(operation: () => T): T | undefined {
  try {
    return operation()
  } catch {
    return undefined
  }
}

import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { boot, composeProfile, type Tree } from '../../packages/boot/boot/src/index.ts'
import { readBuiltins } from '../workspace.ts'

export function reportResult(name: string, value: number, unit = 'ms'): void {
  console.log(`${name.padEnd(64)}${value.toFixed(value < 10 ? 2 : 0).padStart(9)} ${unit}`)
}

export const getMedian = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1]!

export async function measureDuration(task: () => unknown): Promise<number> {
  const startTime = performance.now()
  await task()
  return performance.now() - startTime
}

/** Returns the median of `runs` calls to `sample`. */
export async function sampleMedian(runs: number, sample: (run: number) => Promise<number>): Promise<number> {
  const values: number[] = []
  for (let run = 0; run < runs; run++) values.push(await sample(run))
  return getMedian(values)
}

const tempDirectories: string[] = []
process.once('exit', () => tempDirectories.forEach((directory) => rmSync(directory, { recursive: true, force: true })))

/** Creates a directory that is removed at exit. It avoids /tmp, which may be a tmpfs and is writable in the sandbox. */
export function createTempDirectory(): string {
  const directory = mkdtempSync(join(process.platform === 'win32' ? tmpdir() : '/var/tmp', 'dsh-bench-'))
  tempDirectories.push(directory)
  return directory
}

/** Creates the environment for the built command, with a loopback model server at `url`. */
export function createEnv(home: string, url: string): NodeJS.ProcessEnv {
  return { PATH: process.env.PATH, HOME: home, DSH_HOME: home, DEEPSEEK_API_KEY: 'sk-bench', DEEPSEEK_BASE_URL: url }
}

/** The base bundle, started in this process on `home`. */
export async function startBase(home: string): Promise<Tree> {
  const { files, bundles, version } = await readBuiltins()
  const modules = Object.fromEntries(
    Object.entries(files).map(([name, file]) => [name, () => import(pathToFileURL(file).href)]),
  )
  process.env.DSH_HOME = home
  const rows = await composeProfile({ home, profile: 'headless', bundles, warn: console.error })
  const launch = { profile: 'headless', args: [], cwd: home, home, version, app: () => () => {} }
  return boot({ rows: rows.filter(({ layers }) => layers[0] === '@dsh/base'), modules, launch, log: console.error })
}

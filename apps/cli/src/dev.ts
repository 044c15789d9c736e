// Runs dsh from source.
import { pathToFileURL } from 'node:url'
import { readBuiltins } from '../../../scripts/workspace.ts'
import { launch } from './launcher.ts'

// A package manager runs scripts from the package's root.
process.chdir(process.env.INIT_CWD ?? '.')

const { version, files, bundles } = await readBuiltins()
const modules = Object.entries(files).map(([name, file]) => [name, () => import(pathToFileURL(file).href)] as const)
launch({ version, bundles, modules: Object.fromEntries(modules) })

import { existsSync, realpathSync } from 'node:fs'
import { registerHooks } from 'node:module'
import { homedir } from 'node:os'
import { fileURLToPath } from 'node:url'
import { resolveDshHome } from '@dsh/boot'
import { createResolveHook } from './hooks.ts'
import { ORIGINAL_NAMES } from './names.ts'

const MODULES = fileURLToPath(
  new URL(import.meta.url.endsWith('.ts') ? '../../../../apps/cli/dist/modules' : 'modules', import.meta.url),
)

let isHookRegistered = false

/** Registers a process-wide resolve hook, so that any file can import or require dsh's modules. */
export function exposeModules(): void {
  if (isHookRegistered) return
  isHookRegistered = true
  const directories = {
    modules: MODULES,
    userHome: resolveRealPath(homedir()),
    dshHome: resolveRealPath(resolveDshHome()),
  }
  registerHooks({ resolve: createResolveHook(directories) })
}

/** Whether `name` resolves to the built-in module even if a copy is installed. */
export const isAlwaysBuiltin = (name: string): boolean => Object.hasOwn(ORIGINAL_NAMES, name)

/** Returns the built-in plugin that `name`, one of the original's package names, maps to. */
export function getBuiltinPlugin(name: string): string | undefined {
  return Object.hasOwn(ORIGINAL_NAMES, name) ? ORIGINAL_NAMES[name]!.plugin : undefined
}

const resolveRealPath = (path: string): string => (existsSync(path) ? realpathSync(path) : path)

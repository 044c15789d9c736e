import { join } from 'node:path'
import { readEnvFile } from '@dsh/boot'
import type { Context } from 'cordis'

interface LaunchEnvironment {
  get(name: string): { value: string; source: 'process' | 'user-env' } | undefined
}

/** `process.env` overrides `$DSH_HOME/.env`. A workspace's `.env` is excluded, because it must not configure dsh. */
export function launchEnvironmentOf(ctx: Context): LaunchEnvironment {
  const stored = readEnvFile(join(ctx.get('launch')!.home, '.env'))
  return {
    get(name) {
      if (Object.hasOwn(process.env, name)) return { value: process.env[name]!, source: 'process' }
      return Object.hasOwn(stored, name) ? { value: stored[name]!, source: 'user-env' } : undefined
    },
  }
}

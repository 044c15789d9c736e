import { isSecretVariable } from '@dsh/settings'
import type { Environment } from './service.ts'

/**
 * Builds the environments of child processes from `process.env`. Unless a variable is in `allowed`, it is removed if
 * it is a `DSH_*` setting, has the name of a secret, or has a value for which `containsKey` is true.
 */
export function createEnvironmentBuilder(
  allowed: string[],
  containsKey: (value: string) => boolean,
): (overlay?: Environment) => Environment {
  const privateNames = new Map<string, boolean>()
  return (overlay) => {
    const env: Environment = {}
    for (const [name, value = ''] of Object.entries(process.env)) {
      const isPrivate = privateNames.getOrInsertComputed(name, () => /^DSH_/i.test(name) || isSecretVariable(name))
      if (allowed.includes(name) || !(isPrivate || containsKey(value))) env[name] = value
    }
    return Object.assign(env, overlay)
  }
}

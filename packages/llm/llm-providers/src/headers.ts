import { type Address, LlmError } from '@dsh/llm'
import { type Credentials, isSecretName } from '@dsh/settings'

const VARIABLE_PATTERN = /\$\{([A-Za-z_]\w*)\}/g

/** The names of the variables that `template` references as `${NAME}`. */
export const listVariables = (template: string): string[] =>
  Array.from(template.matchAll(VARIABLE_PATTERN), ([, name]) => name!)

/** Expands the `headers` setting of the provider `id`. Variables are resolved from the same sources as API keys. */
export async function resolveHeaders(
  id: string,
  templates: Record<string, string>,
  credentials: Credentials,
): Promise<Required<Pick<Address, 'headers' | 'secrets'>>> {
  const headers: Record<string, string> = {}
  const secrets: string[] = []
  for (const [name, template] of Object.entries(templates)) {
    const setting = `providers.${id}.headers.${name}`
    const values = new Map<string, string>()
    for (const variable of listVariables(template)) {
      const credential = await credentials.resolve(variable)
      if (!credential)
        throw new LlmError(`${setting} needs ${variable}. Run "dsh auth set ${variable}", or set it.`, 'AUTH')
      values.set(variable, credential.value)
    }
    const value = template.replaceAll(VARIABLE_PATTERN, (_, variable: string) => values.get(variable)!)
    if (/[^\t -~]/.test(value))
      throw new LlmError(`${setting} contains a line break or a non-ASCII character.`, 'INVALID_REQUEST')
    headers[name.toLowerCase()] = value
    secrets.push(...values.values(), ...(isSecretName(name) ? [value] : []))
  }
  return { headers, secrets }
}

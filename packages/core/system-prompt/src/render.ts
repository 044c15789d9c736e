import type { ToolSchema } from '@dsh/llm'
import { CodedError } from '@dsh/util'

export interface PromptPart {
  name: string
  text: string
}

/** The plugin contributions to one request, before `{{variables}}` are interpolated. */
export interface Assembly {
  sections: PromptPart[]
  contexts: PromptPart[]
  tools: readonly ToolSchema[]
  variables: Record<string, string | undefined>
}

export const VARIABLE_NAME = /^[a-z][a-z0-9_]*$/

/** Interpolates `variables` into `parts` and omits empty parts. Values are not expanded recursively. */
export function renderParts(parts: readonly PromptPart[], variables: Assembly['variables']): PromptPart[] {
  return parts
    .map(({ name, text }) => ({ name, text: interpolateVariables(name, text, variables).trim() }))
    .filter(({ text }) => text !== '')
}

export function joinParts(parts: readonly PromptPart[]): string {
  return parts.map(({ text }) => text).join('\n\n')
}

function interpolateVariables(part: string, text: string, variables: Assembly['variables']): string {
  return text.replaceAll(/\{\{(.*?)\}\}/gs, (reference, name: string) => {
    const value = Object.hasOwn(variables, name) ? variables[name] : undefined
    if (value !== undefined) return value
    const variableNames = Object.keys(variables).join(', ')
    throw new CodedError(
      'PROMPT_VARIABLE',
      `The prompt part "${part}" uses ${reference}, which has no value. Variables: ${variableNames}.`,
    )
  })
}

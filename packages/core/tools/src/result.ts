import { checkInput } from '@dsh/agent'
import { createTextBlock } from '@dsh/llm'
import { isContent } from '@dsh/session'
import { CodedError, getErrorCode, getErrorMessage, freezeJson } from '@dsh/util'
import type { ToolDefinition, ToolResult } from './definition.ts'
import { findSchemaMismatch } from './json-schema.ts'

export class ToolError extends CodedError {}

export function createErrorResult(error: unknown): ToolResult {
  const message = getErrorMessage(error)
  const code = getErrorCode(error)
  const info = code === undefined ? undefined : { name: error instanceof Error ? error.name : 'Error', code }
  return { isError: true, error: { message, info }, content: [createTextBlock(`Error: ${message}`)] }
}

/** Checks a tool's value and renders it for the model. Throws `INVALID_TOOL_OUTPUT`. */
export function createValueResult({ name, output }: ToolDefinition, args: unknown, raw: unknown): ToolResult {
  try {
    const value = freezeJson(raw)
    const mismatch = output.check ? output.check(value) : findSchemaMismatch(output.schema, value)
    if (mismatch) throw new TypeError(mismatch)
    return { isError: false, value, content: output.render(args, value), meta: output.presentationMeta?.(args, value) }
  } catch (cause) {
    throw new ToolError(
      'INVALID_TOOL_OUTPUT',
      `the tool "${name}" returned an invalid result: ${getErrorMessage(cause)}`,
      {
        cause,
      },
    )
  }
}

/** Returns a validated, frozen `result`, or an error result if a plugin made it unsafe to log or send. */
export function freezeResult(result: ToolResult): ToolResult {
  try {
    if (!isContent(result.content)) throw new TypeError('its content is not a list of blocks')
    result.additionalContexts?.forEach((message) => checkInput(message))
    return freezeJson(result)
  } catch (cause) {
    return freezeJson(
      createErrorResult(
        new ToolError('INVALID_TOOL_OUTPUT', `the tool's result is invalid: ${getErrorMessage(cause)}`),
      ),
    )
  }
}

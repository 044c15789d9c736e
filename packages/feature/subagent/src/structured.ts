import type { Agent } from '@dsh/agent'
import { createUserMessage, createTextBlock } from '@dsh/llm'
import { findSchemaMismatch, findUnsupportedFeature } from '@dsh/tools'
import * as z from 'zod'
import { SubagentError } from './index.ts'

const TOOL = 'structured_output'

/** No value can satisfy a schema with one of these keywords malformed, which would look like a child failure. */
const WellFormed: z.ZodType = z.lazy(() =>
  z
    .object({
      properties: z.record(z.string(), WellFormed),
      required: z.array(z.string()),
      items: WellFormed,
      enum: z.array(z.unknown()).min(1),
      oneOf: z.array(WellFormed).min(1),
    })
    .partial(),
)

export function validateOutputSchema(schema: Record<string, unknown> | undefined): void {
  if (!schema) return
  const [issue] = WellFormed.safeParse(schema).error?.issues ?? []
  if (issue) {
    const message = `The output schema is malformed at "${issue.path.join('.')}": ${issue.message}.`
    throw new SubagentError(message, 'UNSUPPORTED_SCHEMA')
  }
  const unsupported = findUnsupportedFeature(schema)
  if (!unsupported) return
  const allowed = 'type, properties, required, additionalProperties, items, enum, const, oneOf and description'
  throw new SubagentError(`The output schema has ${unsupported}. It may use ${allowed}.`, 'UNSUPPORTED_SCHEMA')
}

/** Makes `child` answer through a tool, so that a value that violates `schema` is corrected like any invalid call. */
export function registerOutputTool(
  child: Agent,
  schema: Record<string, unknown>,
  onValue: (value: unknown) => void,
): void {
  // Providers require a tool's parameters to be an object.
  const isWrapped = schema.type !== 'object'
  const parameters = isWrapped ? { type: 'object', properties: { value: schema }, required: ['value'] } : schema
  let needsReminder = true

  child.ctx.tools.register({
    name: TOOL,
    description: 'Give your final answer. You must end your work with this call.',
    parameters,
    checkArguments: (args) => findSchemaMismatch(parameters, args, 'arguments'),
    output: { schema: { type: 'null' }, render: () => [createTextBlock('Received.')] },
    execute(args, exec) {
      onValue(isWrapped ? (args as { value: unknown }).value : args)
      needsReminder = false
      exec.concludeTurn()
      return null
    },
    presentCall: (args) => ({ card: 'generic', title: 'Give the answer', rawInput: args }),
  })
  child.ctx.on('agent/turn-stopping', () => {
    if (!needsReminder) return
    needsReminder = false
    const content = [createTextBlock(`Give your answer by calling ${TOOL}.`)]
    child.steer(createUserMessage({ content, source: { kind: 'plugin', plugin: 'subagent' } }))
  })
}

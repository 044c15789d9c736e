import { findSchemaMismatch, type ToolDefinition } from '@dsh/tools'
import { CodedError } from '@dsh/util'
import { compileMap, compileNode, type SchemaNode } from './tool-schema.ts'

export * from '@dsh/tools'

export const RUN_CODE_NAME = 'run_code'
export const TOOL_RUNTIME_SCHEDULER: symbol = Symbol('tool runtime scheduler')

interface ToolOptions extends Omit<ToolDefinition, 'parameters' | 'output'> {
  parameters: Record<string, SchemaNode>
  output: Omit<ToolDefinition['output'], 'schema'> & { schema: SchemaNode }
}

/** Describes a tool in the original's schema language. None of its functions is called with invalid arguments. */
export function defineTool(options: ToolOptions): ToolDefinition {
  const errorPrefix = `defineTool(${JSON.stringify(options.name)})`
  const parameters = { type: 'object', ...compileMap(options.parameters, `${errorPrefix}: parameters`) }
  const schema = compileNode(options.output?.schema, `${errorPrefix}: output.schema`)
  const findArgumentError = (args: unknown): string | undefined => findSchemaMismatch(parameters, args, 'arguments')

  return {
    ...options,
    parameters,
    output: { ...options.output, schema },
    checkArguments: findArgumentError,
    // The pipeline has already validated `args`, but bundles also call each other's definitions directly.
    async execute(args, exec) {
      const argumentError = findArgumentError(args)
      if (argumentError) throw new CodedError('INVALID_ARGS', `invalid arguments: ${argumentError}`)
      return options.execute(args, exec)
    },
    ...(options.isConcurrencySafe && {
      isConcurrencySafe: (args) => !findArgumentError(args) && options.isConcurrencySafe!(args),
    }),
    ...(options.presentCall && {
      presentCall: (args) => (findArgumentError(args) ? undefined : options.presentCall!(args)),
    }),
    ...(options.presentResult && {
      presentResult: (args, result) => (findArgumentError(args) ? undefined : options.presentResult!(args, result)),
    }),
  }
}

import { isRecord } from '@dsh/util'
import * as z from 'zod'
import { normalizeArguments, type ArgumentSpec } from './arguments.ts'
import type { ToolDefinition, ToolOutput } from './definition.ts'

type ToolCallbacks<Args, Value> = Omit<ToolDefinition<Args, Value>, 'parameters' | 'output' | 'checkArguments'>

export interface ToolSpec<Parameters extends z.ZodObject, Output extends z.ZodType> extends ToolCallbacks<
  z.output<Parameters>,
  z.output<Output>
> {
  parameters: Parameters
  output: { schema: Output } & Pick<ToolOutput<z.output<Parameters>, z.output<Output>>, 'render' | 'presentationMeta'>
}

/** Creates a tool from zod schemas. The callbacks of `spec` receive parsed arguments, never invalid ones. */
export function createTool<Parameters extends z.ZodObject, Output extends z.ZodType>(
  spec: ToolSpec<Parameters, Output>,
): ToolDefinition {
  const { parameters, output } = spec
  const argumentSpec = { ...spec, parameters: toJsonSchema(parameters, 'input'), stripsUnknownArguments: true }
  const safeParseArguments = createParser(parameters, argumentSpec)
  const parseArguments = (args: unknown): z.output<Parameters> => {
    const { data, error } = safeParseArguments(args)
    if (error) throw error
    return data
  }
  const callIfValid = <T>(args: unknown, callback: (parsed: z.output<Parameters>) => T): T | undefined => {
    const { data } = safeParseArguments(args)
    return data && callback(data)
  }

  return {
    ...argumentSpec,
    checkArguments: (args) => formatIssues(safeParseArguments(args).error),
    execute: (args, exec) => spec.execute(parseArguments(args), exec),
    isConcurrencySafe: (args) => callIfValid(args, (parsed) => spec.isConcurrencySafe?.(parsed)) ?? false,
    presentCall: (args) => callIfValid(args, (parsed) => spec.presentCall?.(parsed)),
    presentResult: (args, result) => callIfValid(args, (parsed) => spec.presentResult?.(parsed, result)),
    output: {
      // Computed lazily: it is never sent to the model, so start-up does not need it.
      get schema() {
        return toJsonSchema(output.schema, 'output')
      },
      check: (value) => formatIssues(output.schema.safeParse(value, PARSE_OPTIONS).error),
      render: (args, value) => output.render(parseArguments(args), value as z.output<Output>),
      presentationMeta: (args, value) => output.presentationMeta?.(parseArguments(args), value as z.output<Output>),
    },
  }
}

// JIT compilation costs more than it would save on the few hundred small parses of a run.
const PARSE_OPTIONS = { jitless: true }

/** A call's arguments are frozen, so one parse serves every stage of the pipeline. */
function createParser<Schema extends z.ZodType>(
  schema: Schema,
  spec: ArgumentSpec,
): (args: unknown) => z.ZodSafeParseResult<z.output<Schema>> {
  const results = new WeakMap<object, z.ZodSafeParseResult<z.output<Schema>>>()
  return (args) => {
    // Plugins also call a definition directly, with arguments that the pipeline has not normalised.
    const result = results.get(args as object) ?? schema.safeParse(normalizeArguments(spec, args).args, PARSE_OPTIONS)
    if (isRecord(args) && Object.isFrozen(args)) results.set(args, result)
    return result
  }
}

function formatIssues(error: z.ZodError | undefined): string | undefined {
  return error?.issues.map(({ path, message }) => (path.length ? `${path.join('.')}: ${message}` : message)).join('; ')
}

// The schema is sent with every request, so uninformative keywords are removed to save tokens.
function toJsonSchema(schema: z.ZodType, io: 'input' | 'output'): Record<string, unknown> {
  const { $schema, ...rest } = z.toJSONSchema(schema, {
    io,
    override({ jsonSchema }) {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum
    },
  })
  return rest
}

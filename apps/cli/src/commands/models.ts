import { parseOptions } from '@dsh/boot'
import type { ModelInfo, Prices, ProviderInfo } from '@dsh/llm'
import type {} from '@dsh/settings'
import type { Context } from 'cordis'
import { createUsageError, requireService, printJson, printTable, type Invocation } from './command.ts'

export const help = `Usage: dsh models [filter…] [--all] [--json]

Lists the known models of the providers that have a key or need none. Pass a name from the list to --model.
A model matches if its provider, id or name contains each word of the filter.
Prices are US dollars per million tokens. "+" marks a model whose prices rise with the prompt size.

  --all   Include the providers that have no key
  --json  Print JSON, with cache write prices and price tiers
`

interface ModelRow {
  provider: string
  id: string
  name: string
  contextWindow?: number
  outputLimit?: number
  prices?: Prices
  images: boolean
  efforts?: string[]
  /** The variable to set before the model can be used. */
  missingKey?: string
}

const OPTIONS = { all: { type: 'boolean', default: false }, json: { type: 'boolean' } } as const
const HEADER = ['MODEL', 'WINDOW', 'OUTPUT', '$ IN', '$ CACHED', '$ OUT', 'VISION', 'EFFORTS']

export async function executeCommand({ launch, start }: Invocation): Promise<void> {
  const { values, positionals } = parseOptions(launch.args, OPTIONS, (message) => createUsageError('models', message))
  const ctx = await start()
  const providers = requireService(ctx, 'llm').listProviders()
  const rowLists = await Promise.all(providers.map((provider) => listRows(ctx, provider, values.all)))
  const words = positionals.join(' ').toLowerCase().split(/\s+/)
  const rows = rowLists.flatMap((rowList, index) =>
    rowList.filter(({ provider, id, name }) => {
      const text = `${provider}/${id} ${name} ${providers[index]!.name}`.toLowerCase()
      return words.every((word) => text.includes(word))
    }),
  )

  if (values.json) return printJson(rows)
  if (rows.length > 0) return printTable([[...HEADER, values.all ? 'MISSING KEY' : ''], ...rows.map(formatRow)])
  const hint = values.all ? '' : ' Add a key with "dsh auth set <provider>", or list every provider with --all.'
  process.stderr.write(`No model found.${hint}\n`)
}

async function listRows(ctx: Context, { id, keyRef }: ProviderInfo, includesAll: boolean): Promise<ModelRow[]> {
  // The scripted provider is not a model, and would hide that the user has no key.
  if (id === 'replay' && !includesAll) return []
  const hasKey = keyRef === undefined || (await requireService(ctx, 'credentials').describe(keyRef)).configured
  if (!hasKey && !includesAll) return []
  try {
    const models = await requireService(ctx, 'llm').listModels(id)
    return models.map((model) => ({ ...toRow(id, model), missingKey: hasKey ? undefined : keyRef }))
  } catch (error) {
    ctx.logger.warn('Cannot list the models of %s: %s', id, error)
    return []
  }
}

function toRow(provider: string, model: ModelInfo): ModelRow {
  return {
    provider,
    id: model.id,
    name: model.name,
    contextWindow: model.context?.contextWindow,
    outputLimit: model.outputLimit ?? model.defaultMaxTokens,
    prices: model.prices,
    images: model.inputModalities?.includes('image') ?? false,
    efforts: model.reasoning?.efforts.map(({ id }) => id),
  }
}

function formatRow({
  provider,
  id,
  contextWindow,
  outputLimit,
  prices,
  images,
  efforts,
  missingKey,
}: ModelRow): string[] {
  const tierMarker = prices?.tiers?.length ? '+' : ''
  const rates = [prices?.input, prices?.cacheRead ?? prices?.input, prices?.output]
  return [
    `${provider}/${id}`,
    ...[contextWindow, outputLimit].map((tokenCount) => tokenCount?.toLocaleString('en') ?? '?'),
    ...rates.map((rate) => (rate === undefined ? '?' : `${Number(rate.toPrecision(4))}${tierMarker}`)),
    images ? 'yes' : 'no',
    efforts ? efforts.join(',') || 'none' : '?',
    missingKey ?? '',
  ]
}

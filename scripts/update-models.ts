// Regenerates the model catalogue from the data files of the latest pi-ai release. None of its code is run.
import { execFileSync } from 'node:child_process'
import { mkdtempDisposableSync, readFileSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { ModelSpec } from '../packages/llm/llm/src/index.ts'
import { convertModels } from './model-conversion.ts'
import { ROOT } from './workspace.ts'

const PACKAGE = '@earendil-works/pi-ai'
const OUTPUT_DIRECTORY = join(ROOT, 'packages/llm/llm-providers/src/catalog')

/** Keyed by our provider id. `idPattern` selects the models that the provider's public API serves to an agent. */
const SOURCES: Record<string, { file: string; idPattern?: RegExp }> = {
  anthropic: { file: 'anthropic' },
  'azure-openai': { file: 'azure', idPattern: /^(gpt|chat)-/ },
  dashscope: { file: 'qwen-token-plan', idPattern: /^qwen/ },
  gemini: { file: 'google', idPattern: /^gem/ },
  groq: { file: 'groq' },
  minimax: { file: 'minimax' },
  mistral: { file: 'mistral' },
  moonshot: { file: 'moonshotai' },
  openai: { file: 'openai' },
  openrouter: { file: 'openrouter', idPattern: /(?<!:batch)$/ },
  xai: { file: 'xai' },
  zai: { file: 'zai' },
}

/** The source has dropped these, but gateways and stored sessions still name them, and cost limits need a price. */
const RETIRED_MODELS: Record<string, ModelSpec[]> = {
  anthropic: [
    {
      id: 'claude-sonnet-4-5',
      name: 'Claude Sonnet 4.5 (retired)',
      contextWindow: 200_000,
      outputLimit: 64_000,
      prices: { input: 3, output: 15, cacheRead: 0.3, cacheWrite: 3.75 },
      thinking: 'budget',
    },
  ],
  openai: [
    { id: 'gpt-5', name: 'GPT-5 (retired)', prices: { input: 1.25, output: 10, cacheRead: 0.125 } },
    { id: 'gpt-5-mini', name: 'GPT-5 Mini (retired)', prices: { input: 0.25, output: 2, cacheRead: 0.025 } },
  ],
}

using directory = mkdtempDisposableSync(join(tmpdir(), 'dsh-models-'))
const runCommand = (command: string, ...args: string[]): string =>
  execFileSync(command, args, { cwd: directory.path, encoding: 'utf8' }).trim()
const readJson = (path: string): unknown => JSON.parse(readFileSync(join(directory.path, 'package', path), 'utf8'))

const archive = runCommand('npm', 'pack', PACKAGE, '--silent', '--ignore-scripts')
runCommand('tar', '-xzf', archive)
const { license } = readJson('package.json') as { license: string }
if (license !== 'MIT') throw new Error(`${PACKAGE} is licensed under ${license}, but NOTICE.txt states MIT.`)

// Convert every provider before writing, so that a changed source format leaves the catalogue intact.
const catalogs = Object.entries(SOURCES).map(([provider, { file, idPattern }]) => {
  const models = convertModels(provider, readJson(`dist/providers/data/${file}.json`))
  const currentModels = models.filter(({ id }) => idPattern?.test(id) ?? true)
  return { provider, models: [...currentModels, ...(RETIRED_MODELS[provider] ?? [])] }
})
for (const { provider, models } of catalogs) {
  // One model per line keeps the diff of a refresh readable.
  const lines = models.map((model) => JSON.stringify(model))
  writeFileSync(join(OUTPUT_DIRECTORY, `${provider}.json`), `[\n${lines.join(',\n')}\n]\n`)
  console.log(`${provider}: ${models.length} models from ${archive}`)
}

import { subscribeToSection } from '@dsh/settings'
import { getErrorMessage, Queue } from '@dsh/util'
import type { Context } from 'cordis'
import * as z from 'zod'
import type {} from './index.ts'
import type { LspClient } from './lsp-client.ts'
import { findServer, type ServerSpec, resolveServers } from './servers.ts'

export const name = 'lsp'
export const inject = ['settings', 'fs', 'subprocess', 'sandboxPolicy']

// Lazy, so that the schema is built only if the user has configured a server.
const Server = z.lazy(() =>
  z.strictObject({
    command: z.array(z.string().min(1), 'must be a list: the program, then its arguments').min(1).optional(),
    extensions: z.array(z.string().regex(/^\.[^.]+$/, 'must be like .rb')).optional(),
    languageId: z.string().optional(),
    env: z.record(z.string(), z.string()).optional(),
    initializationOptions: z.unknown().optional(),
    enabled: z.boolean().optional(),
  }),
)

/** The namespace `lsp` of the user's settings. */
const Settings = z.strictObject({
  enabled: z
    .boolean()
    .default(false)
    .describe('Gives the agent code navigation and diagnostics from language servers.'),
  servers: z
    .record(z.string(), Server)
    .default({})
    .describe('Servers to add or change. Common ones are found on PATH.'),
})

/** Provides `ctx.lsp` while `lsp.enabled` is true. A settings change stops the running servers. */
export async function apply(ctx: Context): Promise<void> {
  let running: { dispose(): unknown } | undefined
  const queue = new Queue()

  async function restartService({ enabled, servers }: z.output<typeof Settings>): Promise<void> {
    if (running) await running.dispose()
    running = enabled ? ctx.plugin(provideLsp, resolveServers(servers)) : undefined
  }

  const validateSettings = ({ servers }: z.output<typeof Settings>): void => void resolveServers(servers)
  subscribeToSection(ctx, (settings) => settings.register('lsp', Settings, { validate: validateSettings }), {
    onValue: (settings) =>
      void queue.run(() => restartService(settings)).catch((error: unknown) => ctx.logger.error(error)),
    onError: (error) =>
      ctx.logger.warn('Language servers are disabled because the settings are invalid: %s', getErrorMessage(error)),
  })
  await queue.idle
}

function provideLsp(ctx: Context, servers: ServerSpec[]): void {
  let clientPromise: Promise<LspClient> | undefined
  const loadClient = (): Promise<LspClient> =>
    (clientPromise ??= import('./lsp-client.ts').then(({ LspClient }) => new LspClient(ctx, servers)))
  ctx.provide('lsp', {
    supportsFile: (path) => findServer(servers, path) !== undefined,
    definition: async (...args) => (await loadClient()).definition(...args),
    references: async (...args) => (await loadClient()).references(...args),
    hover: async (...args) => (await loadClient()).hover(...args),
    symbols: async (...args) => (await loadClient()).symbols(...args),
    diagnostics: async (...args) => (await loadClient()).diagnostics(...args),
    getNewDiagnostics: async (...args) => (await loadClient()).getNewDiagnostics(...args),
  })
}

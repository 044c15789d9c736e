import type { Context } from 'cordis'

declare module 'cordis' {
  interface Context {
    /** Writes `data` to the original stdout, and resolves when it is flushed. */
    acpStdout: (data: Uint8Array | string) => Promise<void>
  }
}

export const name = 'acp-stdout'

// Any other output would corrupt the protocol stream, so it is redirected to stderr. This is done on import and
// never undone, because a plugin may print while its module loads, before any row starts, or while it unloads.
const write = process.stdout.write.bind(process.stdout)
process.stdout.write = process.stderr.write.bind(process.stderr)

export function apply(ctx: Context): void {
  // The launcher reports a write that fails.
  ctx.provide('acpStdout', (data) => new Promise((resolve) => write(data, () => resolve())))
}

// A tool that stores a counter in the `tally` domain, independently of the backend.
import * as z from 'zod'

export const inject = ['storageDomain', 'tools']

export async function apply(ctx) {
  const global = { schema: z.number(), initial: 0 }
  const domain = await ctx.storageDomain.open({ name: 'tally', version: 1, tables: {}, global })
  ctx.effect(() => () => domain.close())

  ctx.tools.register({
    name: 'tally',
    description: 'Add one to the tally.',
    parameters: { type: 'object', properties: {} },
    output: { schema: { type: 'number' }, render: (_args, count) => [{ type: 'text', text: `Tally: ${count}` }] },
    async execute() {
      await domain.global.set(domain.global.get() + 1)
      return domain.global.get()
    },
  })
}

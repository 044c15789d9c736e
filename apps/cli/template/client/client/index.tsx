import type {} from '@dsh/client-runtime'
import { Button, toast } from '@dsh/ui-kit'
import type { Context } from 'cordis'
import remote from '../generated/typert.remote-client.js'

export const inject = ['slots', 'remote']

export async function apply(ctx: Context): Promise<void> {
  await ctx.remote.$mount(remote)

  ctx.inject(['remote.myBundleStats'], (ctx) => {
    async function showCount(): Promise<void> {
      const result = await ctx.remote.myBundleStats.calls('my_bundle_greet')
      if (result.ok) toast(`Greetings so far: ${result.value.count}`)
      else toast(result.error.message, { tone: 'error' })
    }

    ctx.slots.register({ name: 'sidebar.footer.action', id: 'my-bundle' }, () => (
      <Button variant="ghost" onClick={showCount}>
        Greetings
      </Button>
    ))
  })
}

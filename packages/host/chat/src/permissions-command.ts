import type {} from '@dsh/interaction'
import type { PermissionRule } from '@dsh/sandbox'
import type { Context } from 'cordis'

const USAGE = 'Use /permissions, /permissions allow <rule> or /permissions revoke <rule>.'

/** Registers `/permissions`, which lists the rules in effect, and adds or revokes the user's grants. */
export function registerPermissionsCommand(ctx: Context): void {
  const { permissionRules } = ctx
  ctx.commands.register({
    name: 'permissions',
    description: 'List, add or revoke permission rules',
    input: { hint: '[allow|revoke <rule>]' },
    async handler({ agent: { session }, rawInput }) {
      if (!rawInput.trim()) return { kind: 'success', text: formatRules(await permissionRules.list(session)) }
      const [, action, rule] = /^(allow|revoke)\s+(.+)$/s.exec(rawInput.trim()) ?? []
      if (!rule) return { kind: 'error', text: USAGE }
      if (action === 'allow') {
        await permissionRules.allow(session, [rule], 'always')
        return { kind: 'success', text: `${rule} is always allowed in this project.` }
      }
      const matches = (await permissionRules.list(session)).filter((candidate) => candidate.rule === rule)
      if (!matches.length) return { kind: 'error', text: `No rule is ${rule}. /permissions lists the rules.` }
      const results = await Promise.allSettled(matches.map((match) => permissionRules.revoke(session, match)))
      const failure = results.find((result) => result.status === 'rejected')
      if (failure) throw failure.reason
      return { kind: 'success', text: `${rule} is revoked.` }
    },
  })
}

function formatRules(rules: PermissionRule[]): string {
  const lines = rules.map(({ effect, rule, source }) => `${effect} ${rule} (${source})`)
  return [...(lines.length ? lines : ['There are no permission rules.']), USAGE].join('\n')
}

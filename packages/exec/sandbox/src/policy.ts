import { subscribeToSection } from '@dsh/settings'
import type {} from '@dsh/system-prompt'
import { getErrorMessage } from '@dsh/util'
import type { Context } from 'cordis'
import * as z from 'zod'
import { PermissionEscalator } from './permission-escalator.ts'
import { resolveDefaults } from './defaults.ts'
import { PERMISSION_MODES, SandboxError, type Permissions, type Policy } from './definition.ts'
import { Grants } from './grants.ts'
import { resolveRealPath } from './paths.ts'
import { findWorkspaceRoot } from './root.ts'

export const name = 'sandbox-policy'
export const inject = ['systemPrompt']

const paths = z.array(z.string().regex(/^(~[/\\]|[/\\]|[A-Za-z]:)/, 'must be absolute or start with ~/')).default([])

export const Config = z
  .strictObject({
    mode: z
      .enum(PERMISSION_MODES, `must be one of ${PERMISSION_MODES.join(', ')} (DSH_PERMISSION_MODE sets it)`)
      .optional(),
    network: z.boolean().default(false),
    folders: paths,
    /** Additional paths to hide. */
    hidden: paths,
    /** Key stores to leave readable. */
    visible: paths,
  })
  .prefault({})

const DEFAULT_MODE: Permissions['mode'] = 'workspace-write'

const rules = z.array(z.string()).optional()

/** The namespace `permissions` of the user's settings. */
const Settings = z.strictObject({
  mode: z.enum(PERMISSION_MODES).default(DEFAULT_MODE),
  allow: rules,
  ask: rules,
  deny: rules,
})

export async function apply(ctx: Context, config: z.output<typeof Config>): Promise<void> {
  const grants = new Grants(ctx, await resolveDefaults(ctx, { ...config, mode: config.mode ?? DEFAULT_MODE }))
  const escalator = new PermissionEscalator(ctx, grants)
  ctx.inject(['settings'], (inner) => subscribeToMode(inner, (mode) => grants.setDefaultMode(config.mode ?? mode)))

  // The same path on another host is a different directory.
  ctx.on('agent/created', ({ agent }) => {
    const { machine } = agent.session.header
    if (machine === undefined || machine === ctx.get('remoteMachine')?.id) return
    throw new SandboxError(
      'SANDBOX_DENIED',
      `This session works on ${machine}. Resume it with the patch that connects to that host.`,
    )
  })
  ctx.provide('sandboxPolicy', {
    of: (session) => grants.getPolicy(session),
    granted: (session) => grants.getGrantedPolicy(session),
    set: (session, permissions) => grants.set(session, permissions),
    hold: (getReason) => grants.addHold(getReason),
    isHeld: (session) => !!grants.getHoldReason(session),
    widen: (...args) => escalator.widen(...args),
    unconfine: (...args) => escalator.unconfine(...args),
  })
  ctx.systemPrompt.context({ name: 'sandbox', order: 10, text: '{{sandbox}}' })
  ctx.systemPrompt.variable('sandbox', ({ agent }) => describePolicy(grants.getPolicy(agent?.session)))
}

function subscribeToMode(ctx: Context, onMode: (mode: Permissions['mode']) => void): void {
  subscribeToSection(ctx, (settings) => settings.register('permissions', Settings), {
    onValue: ({ mode }) => onMode(mode),
    onError(error) {
      // The intended mode may be stricter than the default.
      onMode('read-only')
      ctx.logger.warn('The default mode is read-only until this is fixed: %s', getErrorMessage(error))
    },
  })
}

function describePolicy({ mode, network, folders, workspace, isRemote }: Policy): string {
  if (mode === 'danger-full-access') return 'Sandbox: none.'
  const realWorkspace = resolveRealPath(workspace)
  const root = isRemote ? realWorkspace : findWorkspaceRoot(realWorkspace)
  const rootName = root === realWorkspace ? 'the working directory' : root
  const writable = [...(mode === 'read-only' ? [] : [rootName, '/tmp']), ...folders].join(', ') || 'nothing'
  return `Sandbox: ${mode}. Writable: ${writable}. Network: ${network ? 'on' : 'restricted by host; localhost works between your commands'}.`
}

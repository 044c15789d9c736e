import type { ServerStatus } from '@dsh/api/remote'
import { unwrap, useClient, useRemote } from '@dsh/client-runtime'
import { Badge, Button, Collapsible, Notice } from '@dsh/ui-kit'
import { RotateCw } from 'lucide-react'
import type { ReactNode } from 'react'
import { Heading, QueryResult } from '../settings/components.tsx'
import { useActionRunner } from '../shared/failure.tsx'
import { useText } from './strings.ts'

const TONES = { connecting: 'info', ready: 'success', failed: 'error', disabled: 'neutral' } as const

export function Servers(): ReactNode {
  const t = useText()
  const { remote } = useClient()
  const query = useRemote(() => remote.mcp.status(), [], 'mcp')
  return (
    <>
      <Heading title={t('title')}>{t('about')}</Heading>
      <QueryResult query={query}>
        {({ servers, problem: errorMessage }) => (
          <>
            {errorMessage && <Notice tone="error">{errorMessage}</Notice>}
            {servers.map((server) => (
              <Server key={server.name} server={server} />
            ))}
          </>
        )}
      </QueryResult>
    </>
  )
}

function Server({ server }: { server: ServerStatus }): ReactNode {
  const t = useText()
  const { remote } = useClient()
  const runAction = useActionRunner()
  const { name, target, state, problem: errorMessage, notes, tools, prompts, hasResources } = server
  const capabilityLabels = [t('tools', { count: tools.length }), t('prompts', { count: prompts.length })]
  return (
    <section className="settings-card mcp-server" aria-label={name}>
      <div className="mcp-head">
        <h3>{name}</h3>
        <Badge tone={TONES[state]}>{t(state)}</Badge>
        <span className="dsh-mono dsh-truncate">{target}</span>
        {state !== 'disabled' && (
          <Button
            size="sm"
            icon={<RotateCw />}
            busy={state === 'connecting'}
            onClick={() => runAction(async () => unwrap(await remote.mcp.restart(name)))}
          >
            {t('restart')}
          </Button>
        )}
      </div>
      {errorMessage && <Notice tone="error">{errorMessage}</Notice>}
      {notes.map((note, index) => (
        <p key={index}>{note}</p>
      ))}
      {state === 'ready' && (
        <Collapsible title={[...capabilityLabels, ...(hasResources ? [t('resources')] : [])].join(' · ')}>
          <ul className="mcp-tools">
            {tools.map((tool) => (
              <li key={tool.name}>
                <span className="dsh-mono">{tool.name}</span> {tool.isAllowed && <Badge>{t('allowed')}</Badge>}
                <p>{tool.description}</p>
              </li>
            ))}
            {prompts.map((prompt, index) => (
              <li key={index}>
                <span className="dsh-mono">{prompt}</span> <Badge tone="info">{t('prompt')}</Badge>
              </li>
            ))}
          </ul>
        </Collapsible>
      )}
    </section>
  )
}

import type { WorkflowAgent } from '@dsh/api'
import { useClient } from '@dsh/client-runtime'
import { StateDot } from '@dsh/ui-kit'
import type { ReactNode } from 'react'
import { useText } from './strings.ts'

const DOT_STATES = { running: 'running', done: 'success', error: 'error' } as const
const LABELS = { running: 'running', done: 'agentDone', error: 'toolFailed' } as const

/** Lists a workflow's agents by phase. Each button opens the agent's session. */
export function WorkflowAgents({ agents }: { agents: WorkflowAgent[] }): ReactNode {
  const t = useText()
  const { sessions } = useClient()
  const phases = [...new Set(agents.map(({ phase }) => phase))]
  return (
    <div className="tool-agents" role="group" aria-label={t('agents')} tabIndex={0}>
      {phases.map((title) => {
        const members = agents.filter(({ phase }) => phase === title)
        const doneCount = members.filter(({ status }) => status === 'done').length
        return (
          <div key={title}>
            <p>
              <strong>{title || t('agents')}</strong> {t('agentsDone', { done: doneCount, count: members.length })}
            </p>
            <ul>
              {members.map(({ childId, label, status }) => (
                <li key={childId}>
                  <StateDot state={DOT_STATES[status]} label={t(LABELS[status])} />
                  <button type="button" className="dsh-truncate" onClick={() => sessions.open(childId)}>
                    {label}
                  </button>
                  {status === 'error' && <small aria-hidden>{t('toolFailed')}</small>}
                </li>
              ))}
            </ul>
          </div>
        )
      })}
    </div>
  )
}

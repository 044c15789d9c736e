import { type SessionProps, useConversation } from '@dsh/client-runtime'
import { Badge, formatCost, formatTokens, IconButton } from '@dsh/ui-kit'
import { Pause, Play, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { useCommand, useView } from './hooks.ts'
import { useText } from './strings.ts'

const TONES = {
  active: 'brand',
  paused: 'neutral',
  blocked: 'error',
  exhausted: 'warning',
  complete: 'success',
} as const

export function GoalPanel({ sessionId }: SessionProps): ReactNode {
  const t = useText()
  const runCommand = useCommand(sessionId)
  const goal = useView(sessionId, 'goal')
  const isIdle = useConversation(sessionId, ({ state }) => state?.status === 'idle')
  if (!goal) return null
  // After a process crash, the session log still records the goal as active.
  const phase = goal.phase === 'active' && isIdle ? 'paused' : goal.phase
  const action = phase === 'active' ? 'pause' : 'resume'
  const usageLabels = [
    t('rounds', { used: goal.roundsStarted, max: goal.maxGoalRounds }),
    t('tokens', { used: formatTokens(goal.tokens), max: formatTokens(goal.maxTokens) }),
    goal.maxCostUsd && `${goal.costUsd === null ? '?' : formatCost(goal.costUsd)} / ${formatCost(goal.maxCostUsd)}`,
  ]
  return (
    <section className="planning-panel planning-goal" aria-label={t('goal')}>
      <div className="planning-goal-text">
        <p title={goal.objective}>
          <Badge tone={TONES[phase]}>{t(phase)}</Badge> {goal.objective}
        </p>
        <p className="planning-note" title={goal.reason}>
          {[...usageLabels, goal.reason].filter(Boolean).join(' · ')}
        </p>
      </div>
      {phase !== 'complete' && (
        <IconButton size="sm" label={t(action)} onClick={() => runCommand(`/goal ${action}`)}>
          {action === 'pause' ? <Pause /> : <Play />}
        </IconButton>
      )}
      <IconButton size="sm" label={t('clear')} onClick={() => runCommand('/goal clear')}>
        <X />
      </IconButton>
    </section>
  )
}

import { addUsage, countPromptTokens, type Usage } from '@dsh/llm'
import { NO_USAGE } from '@dsh/session'
import { formatCost } from '@dsh/util'
import type { Flags } from './flags.ts'
import type { Result } from './tasks.ts'

const BAR_WIDTH = 24

const countTokens = (usage: Usage): number => countPromptTokens(usage) + usage.outputTokens
const isUnpriced = (usage: Usage): boolean => countTokens(usage) > 0 && usage.costUsd === undefined

/** Progress and usage of a batch, for budget checks and the progress bar. */
export class BatchStats {
  doneCount = 0
  errorCount = 0
  private passedCount = 0
  private verifiedCount = 0
  private finishedUsage: Usage
  /** Tracked separately, because the summed `costUsd` would hide a task whose cost is unknown. */
  private hasUnpriced: boolean
  private readonly runningUsage = new Map<string, Usage>()

  constructor(
    readonly taskCount: number,
    previousUsage: Usage[],
  ) {
    this.finishedUsage = previousUsage.reduce((sum, addend) => addUsage(sum, addend), NO_USAGE)
    this.hasUnpriced = previousUsage.some(isUnpriced)
  }

  updateUsage(key: string, usage: Usage): void {
    this.runningUsage.set(key, usage)
    this.hasUnpriced ||= isUnpriced(usage)
  }

  finalizeUsage(key: string, usage: Usage): void {
    this.runningUsage.delete(key)
    this.hasUnpriced ||= isUnpriced(usage)
    this.finishedUsage = addUsage(this.finishedUsage, usage)
  }

  countResult({ reason, passed }: Result): void {
    this.doneCount++
    if (reason === 'error') this.errorCount++
    if (passed !== null) this.verifiedCount++
    if (passed) this.passedCount++
  }

  /** Returns the reason to stop the batch, or `undefined` if it is within budget. */
  checkBudget({ maxCostUsd = Infinity, maxTokens = Infinity }: Flags): string | undefined {
    const { tokens, costUsd } = this.getTotalUsage()
    if (tokens >= maxTokens) return `the budget of ${maxTokens} tokens is exhausted`
    if (costUsd >= maxCostUsd) return `the budget of $${maxCostUsd} is exhausted`
    const isCostUnknown = this.hasUnpriced && maxCostUsd < Infinity
    return isCostUnknown ? "the budget cannot be enforced, because a model's prices are not known" : undefined
  }

  formatSummary(): string {
    const { doneCount: done, taskCount: total, passedCount: passed, verifiedCount: verified, errorCount: errors } = this
    const { tokens, costUsd } = this.getTotalUsage()
    const dollars = formatCost(costUsd)
    const parts = [
      `${done} of ${total} tasks done`,
      verified && `${passed} of ${verified} passed (${Math.round((100 * passed) / verified)}%)`,
      errors && `${errors} ended in an error`,
      `${tokens} tokens`,
      this.hasUnpriced ? `cost unknown${costUsd ? `, but over ${dollars}` : ''}` : dollars,
    ]
    return parts.filter(Boolean).join(', ')
  }

  formatProgressBar(): string {
    return `${'█'.repeat(Math.floor((BAR_WIDTH * this.doneCount) / this.taskCount)).padEnd(BAR_WIDTH, '░')} ${this.formatSummary()}`
  }

  private getTotalUsage(): { tokens: number; costUsd: number } {
    const usage = [...this.runningUsage.values()].reduce((total, addend) => addUsage(total, addend), this.finishedUsage)
    return { tokens: countTokens(usage), costUsd: usage.costUsd ?? 0 }
  }
}

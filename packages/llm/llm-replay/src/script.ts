import { statSync } from 'node:fs'
import { readYaml } from '@dsh/boot'
import { LlmError } from '@dsh/llm'
import { getErrorCode, getErrorMessage } from '@dsh/util'
import * as z from 'zod'

const Call = z.strictObject({
  name: z.string().min(1),
  args: z.union([z.string(), z.record(z.string(), z.unknown())], 'expected a mapping or text').optional(),
})

const Reply = z
  .strictObject({
    expect: z.preprocess((texts) => [texts].flat(), z.array(z.string())).optional(),
    reasoning: z.string().optional(),
    text: z.string().optional(),
    calls: z.array(Call).optional(),
  })
  .refine(({ text, calls }) => text?.trim() || calls?.length, 'it needs text or calls')
export type Reply = z.output<typeof Reply>

const NOT_A_LIST = 'it must be a list of replies, such as "- text: Hello"'
const Script = z.array(Reply, NOT_A_LIST).min(1, NOT_A_LIST)

/** Reads scripts. The latest is cached until its file changes, since every step reads it. */
export class ScriptFiles {
  private latest: { fingerprint: string; replies: Reply[] } | undefined

  async read(path: string): Promise<Reply[]> {
    try {
      const stats = statSync(path)
      if (!stats.isFile()) throw new Error('it is not a file')
      const fingerprint = `${stats.mtimeMs} ${stats.size} ${path}`
      if (this.latest?.fingerprint !== fingerprint)
        this.latest = { fingerprint, replies: parseScript((await readYaml(path))?.value) }
      return this.latest.replies
    } catch (error) {
      throw new LlmError(`Cannot load the script ${path}: ${formatCause(error)}`, 'BAD_SCRIPT')
    }
  }
}

function parseScript(value: unknown): Reply[] {
  const { data, error } = Script.safeParse(value)
  if (data) return data
  const { path, message } = error.issues[0]!
  const [reply, ...field] = path
  const location = typeof reply === 'number' ? [`reply ${reply + 1}`, z.core.toDotPath(field)] : []
  throw new Error([...location, message].filter(Boolean).join(': '))
}

function formatCause(error: unknown): string {
  if (getErrorCode(error) === 'ENOENT') return 'there is no such file. For the built-in one, use replay/example.'
  return getErrorMessage(error)
}

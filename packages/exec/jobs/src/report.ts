import { createTextBlock, getText } from '@dsh/llm'
import type { ToolDefinition } from '@dsh/tools'
import * as z from 'zod'
import { formatJobStatus, type Job } from './index.ts'

const Report = z.object({
  id: z.string(),
  status: z.enum(['running', 'completed', 'failed', 'killed']),
  detail: z.string().optional(),
  output: z.string(),
})
type Report = z.output<typeof Report>

/** A job's status and unread output, which every job tool returns. */
export function createReport({ info: { id, status, detail }, work }: Job): Report {
  const notices = work.network?.readNotices()
  const output = work.read()
  return {
    id,
    status,
    ...(detail && { detail }),
    output: notices ? `${output.trimEnd()}\n${notices}`.trimStart() : output,
  }
}

const presentResult: ToolDefinition['presentResult'] = (_, { content }) => ({
  card: 'terminal',
  output: getText(content),
})

/** The tool definition fields that render a `Report`. */
export const REPORT_DEFINITION = {
  output: {
    schema: Report,
    render: (_: unknown, report: Report) => [
      createTextBlock(`${report.output.replace(/\n$/, '') || '(no new output)'}\n[${formatJobStatus(report)}]`),
    ],
  },
  presentResult,
}

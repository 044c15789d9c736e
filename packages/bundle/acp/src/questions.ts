import { randomUUID } from 'node:crypto'
import * as acp from '@agentclientprotocol/sdk'
import type { QuestionPrompt } from '@dsh/chat'
import type { Answer, Question } from '@dsh/interaction'
import { CodedError, escapeControls } from '@dsh/util'
import { requestSelection, completeRequestCall } from './approvals.ts'
import type { Channel } from './channel.ts'

/** Uses a form if the editor supports elicitation. Otherwise only a permission request can offer options. */
export async function askQuestions(channel: Channel, request: QuestionPrompt): Promise<Answer[]> {
  const { questions, signal } = request
  if (channel.editor.capabilities.elicitation?.form) return askWithForm(channel, request)
  if (questions.some(({ options, multiSelect }) => !options?.length || multiSelect))
    throw new CodedError('NO_ANSWERER', 'This editor can only offer one choice from a list. Ask in your reply instead.')
  const answers: Answer[] = []
  for (const question of questions) answers.push(await askWithButtons(channel, question, signal))
  return answers
}

async function askWithButtons(channel: Channel, question: Question, signal?: AbortSignal): Promise<Answer> {
  const { id, options = [] } = question
  const title = escapeControls(question.question)
  const toolCall = { toolCallId: randomUUID(), title, kind: 'other', status: 'pending' } as const
  const buttons = options.map(({ label, description }, index): acp.PermissionOption => {
    return {
      optionId: String(index),
      name: escapeControls(description ? `${label}: ${description}` : label),
      kind: 'allow_once',
    }
  })
  channel.send({ sessionUpdate: 'tool_call', ...toolCall })
  const skip = { optionId: 'skip', name: 'Skip', kind: 'reject_once' } as const
  const selectedOption = options[(await requestSelection(channel, toolCall, [...buttons, skip], signal)) ?? -1]
  completeRequestCall(channel, toolCall, selectedOption !== undefined)
  return { id, selected: selectedOption ? [selectedOption.label] : [] }
}

async function askWithForm(channel: Channel, { questions, signal }: QuestionPrompt): Promise<Answer[]> {
  const response = await channel.request(
    'elicitation/create',
    {
      mode: 'form',
      sessionId: channel.sessionId,
      message: escapeControls(questions.map(({ question }) => question).join('\n')),
      requestedSchema: { type: 'object', properties: Object.fromEntries(questions.flatMap(createFormFields)) },
    },
    signal,
  )
  const formValues = (acp.CreateElicitationResponse.isAccept(response) && response.content) || {}
  return questions.map(({ id }, index) => ({
    id,
    selected: [formValues[`choice${index}`] ?? []].flat().map(String).filter(Boolean),
    custom: String(formValues[`text${index}`] ?? '').trim() || undefined,
  }))
}

/** Every question also gets a free-text field. */
function createFormFields(question: Question, index: number): [string, acp.ElicitationPropertySchema][] {
  const { options = [], multiSelect } = question
  const title = escapeControls(question.question)
  if (!options.length) return [[`text${index}`, { type: 'string', title }]]
  const choices = options.map(({ label, description }) => ({
    const: label,
    title: escapeControls(label),
    description: description && escapeControls(description),
  }))
  const choice = multiSelect ? { type: 'array', items: { anyOf: choices } } : { type: 'string', oneOf: choices }
  return [
    [`choice${index}`, { title, ...choice }],
    [`text${index}`, { type: 'string', title: 'Custom answer' }],
  ]
}

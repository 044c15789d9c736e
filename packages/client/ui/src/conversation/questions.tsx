import type { Answer, Question } from '@dsh/api'
import { Badge, Button, Input } from '@dsh/ui-kit'
import { type FormEvent, type ReactNode, useId, useState } from 'react'
import { useText } from './strings.ts'

interface Reply {
  selected: string[]
  custom: string
}

interface QuestionsProps {
  questions: Question[]
  isBusy: boolean
  submitAnswer: (response: Answer) => void
}

export function Questions({ questions, isBusy, submitAnswer }: QuestionsProps): ReactNode {
  const t = useText()
  const [replies, setReplies] = useState<Reply[]>(() => questions.map(() => ({ selected: [], custom: '' })))
  const isComplete = replies.every(({ selected, custom }) => selected.length || custom.trim())
  function handleSubmit(event: FormEvent): void {
    event.preventDefault()
    const answers = replies.map(({ selected, custom }, index) => ({
      id: questions[index]!.id,
      selected,
      custom: custom.trim() || undefined,
    }))
    submitAnswer({ kind: 'questions', answers })
  }
  return (
    <form className="pending-form" onSubmit={handleSubmit}>
      {questions.map((question, index) => (
        <QuestionField
          key={index}
          question={question}
          reply={replies[index]!}
          onChange={(reply) => setReplies(replies.with(index, reply))}
        />
      ))}
      <div className="pending-buttons">
        <Button type="submit" variant="primary" busy={isBusy} disabled={!isComplete}>
          {t('sendAnswer')}
        </Button>
      </div>
    </form>
  )
}

interface FieldProps {
  question: Question
  reply: Reply
  onChange: (reply: Reply) => void
}

/** Unless `multiSelect` is set, the selected option and the custom answer are mutually exclusive. */
function QuestionField({ question: { question, header, options = [], multiSelect }, reply, onChange }: FieldProps) {
  const t = useText()
  const name = useId()
  const { selected, custom } = reply
  const customAnswerLabel = t(options.length ? 'otherAnswer' : 'yourAnswer')
  function toggleOption(label: string, isSelected: boolean): void {
    if (!multiSelect) return onChange({ selected: [label], custom: '' })
    onChange({ custom, selected: isSelected ? [...selected, label] : selected.filter((other) => other !== label) })
  }
  return (
    <fieldset className="pending-question">
      <legend>
        {header && <Badge>{header}</Badge>} {question}
      </legend>
      {options.map(({ label, description }, index) => (
        <label key={index} className="pending-option">
          <input
            type={multiSelect ? 'checkbox' : 'radio'}
            name={name}
            checked={selected.includes(label)}
            onChange={(event) => toggleOption(label, event.target.checked)}
          />
          <span>
            {label}
            {description && <small>{description}</small>}
          </span>
        </label>
      ))}
      <Input
        aria-label={customAnswerLabel}
        placeholder={customAnswerLabel}
        value={custom}
        onChange={(event) => onChange({ selected: multiSelect ? selected : [], custom: event.target.value })}
      />
    </fieldset>
  )
}

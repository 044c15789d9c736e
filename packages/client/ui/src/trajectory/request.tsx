import type { RequestMessage } from '@dsh/api/remote'
import { useClient, useRemote } from '@dsh/client-runtime'
import { Badge, Button, Collapsible, CopyButton, Skeleton } from '@dsh/ui-kit'
import { takeHead, toSingleLine } from '@dsh/util'
import { useState } from 'react'
import { Failure } from '../shared/failure.tsx'
import { useText } from './strings.ts'

/** The layout of longer text is too slow. */
const MAX_JSON_DISPLAY_LENGTH = 60_000
const PREVIEW_LENGTH = 160

interface RequestProps {
  sessionId: string
  index: number
}

export function ReadableRequest({ sessionId, index }: RequestProps) {
  const t = useText()
  const { remote } = useClient()
  const { value, error, refetch } = useRemote(() => remote.trajectory.outline(sessionId, index), [sessionId, index])
  if (!value) return error ? <Failure message={error.message} retry={refetch} /> : <Skeleton lines={6} />
  return (
    <>
      <dl className="trajectory-settings">
        {Object.entries(value.settings).map(([name, setting]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{setting}</dd>
          </div>
        ))}
      </dl>
      <div className="trajectory-folds">
        <Collapsible title={<Heading name={t('system')} text={value.system} />}>
          <pre>{value.system}</pre>
        </Collapsible>
        <Collapsible
          title={
            <Heading
              name={t('tools', { count: value.tools.length })}
              text={value.tools.map(({ name }) => name).join(', ')}
            />
          }
        >
          {value.tools.map(({ name, description, parameters }) => (
            <Collapsible key={name} title={<Heading name={name} text={description} />}>
              <pre>{`${description}\n\n${parameters}`}</pre>
            </Collapsible>
          ))}
        </Collapsible>
      </div>
      <h3>{t('messages', { count: value.messageCount })}</h3>
      <div className="trajectory-folds">
        <Messages sessionId={sessionId} index={index} end={value.messageCount} isLatest />
      </div>
    </>
  )
}

/** Renders the page of messages before index `end`, and earlier pages on demand. */
function Messages({ sessionId, index, end, isLatest }: RequestProps & { end: number; isLatest?: boolean }) {
  const t = useText()
  const { remote } = useClient()
  const [isEarlierVisible, setEarlierVisible] = useState(false)
  const { value, error, refetch } = useRemote(
    () => remote.trajectory.messages(sessionId, index, end),
    [sessionId, index, end],
  )
  if (!value) return error ? <Failure message={error.message} retry={refetch} /> : <Skeleton lines={3} />
  const earlierCount = value[0]?.index ?? 0
  return (
    <>
      {isEarlierVisible && <Messages sessionId={sessionId} index={index} end={earlierCount} />}
      {!isEarlierVisible && earlierCount > 0 && (
        <Button size="sm" variant="ghost" onClick={() => setEarlierVisible(true)}>
          {t('earlier', { count: earlierCount })}
        </Button>
      )}
      {value.map((message) => (
        <CollapsibleMessage key={message.index} message={message} isOpen={isLatest && message.index === end - 1} />
      ))}
    </>
  )
}

function CollapsibleMessage({ message, isOpen }: { message: RequestMessage; isOpen?: boolean }) {
  const { index, role, source, blocks } = message
  const previewBlock = blocks.find(({ type }) => type !== 'reasoning') ?? blocks[0]
  const title = (
    <>
      <span className="trajectory-number">{index + 1}</span>
      <Badge tone={source === 'user' ? 'brand' : role === 'assistant' ? 'info' : 'neutral'}>
        {source === 'tool' ? source : role}
      </Badge>
      <Heading
        name={['user', 'model', 'tool'].includes(source) ? previewBlock?.name : source}
        text={previewBlock?.text ?? ''}
      />
    </>
  )
  return (
    <Collapsible title={title} defaultOpen={isOpen}>
      {blocks.map(({ type, name, text }, blockIndex) => (
        <pre key={blockIndex}>
          {type !== 'text' && <small>{name ? `${type}: ${name}` : type}</small>}
          {text}
        </pre>
      ))}
    </Collapsible>
  )
}

function Heading({ name, text }: { name?: string; text: string }) {
  return (
    <>
      {name && <b>{name}</b>}
      <span className="dsh-truncate">{toSingleLine(takeHead(text, 4 * PREVIEW_LENGTH), PREVIEW_LENGTH)}</span>
    </>
  )
}

export function RequestJson({ sessionId, index }: RequestProps) {
  const t = useText()
  const { remote } = useClient()
  const { value, error, refetch } = useRemote(() => remote.trajectory.json(sessionId, index), [sessionId, index])
  if (!value) return error ? <Failure message={error.message} retry={refetch} /> : <Skeleton lines={6} />
  const sizes = { displayed: MAX_JSON_DISPLAY_LENGTH.toLocaleString('en'), total: value.length.toLocaleString('en') }
  return (
    <div className="trajectory-json">
      <div>
        <span>{value.length > MAX_JSON_DISPLAY_LENGTH ? t('jsonTruncated', sizes) : t('jsonHint')}</span>
        <CopyButton text={value} label={t('copy')} />
      </div>
      <pre>{takeHead(value, MAX_JSON_DISPLAY_LENGTH)}</pre>
    </div>
  )
}

import { Image } from 'lucide-react'
import { createElement, Fragment, type ReactNode } from 'react'
import type { Token, Tokens } from 'marked'
import { CodeBlock } from '../content/code-block.tsx'
import { useLabels } from '../labels.tsx'
import { Diagram } from './diagram.tsx'
import { Formula } from './formula.tsx'
import type { MarkdownToken } from './lexer.ts'

const MAX_DEPTH = 48
const LINK_PROTOCOLS = new Set(['http:', 'https:', 'mailto:'])

interface Scope {
  streaming: boolean
  depth: number
  inLink?: boolean
}

/** Builds React elements instead of HTML, so that message content cannot inject markup. */
export function renderTokens(tokens: readonly Token[], scope: Scope): ReactNode {
  const inner = { ...scope, depth: scope.depth + 1 }
  return tokens.map((token, index) => (
    <Fragment key={index}>{scope.depth > MAX_DEPTH ? token.raw : renderToken(token as MarkdownToken, inner)}</Fragment>
  ))
}

function renderToken(token: MarkdownToken, scope: Scope): ReactNode {
  switch (token.type) {
    case 'space':
    case 'def':
      return null
    case 'text':
      return token.tokens ? renderTokens(token.tokens, scope) : decodeEntities(token.text)
    case 'escape':
      return token.text
    case 'paragraph':
      return <p>{renderTokens(token.tokens, scope)}</p>
    case 'heading':
      return createElement(`h${token.depth}`, null, renderTokens(token.tokens, scope))
    case 'blockquote':
    case 'strong':
    case 'em':
    case 'del':
      return createElement(token.type, null, renderTokens(token.tokens, scope))
    case 'br':
    case 'hr':
      return createElement(token.type)
    case 'codespan':
      return <code>{token.text}</code>
    case 'code':
      return (
        <Fenced
          code={token.text}
          info={token.lang ?? ''}
          complete={!scope.streaming || /\n *(```|~~~)+\s*$/.test(token.raw)}
        />
      )
    case 'list':
      return renderList(token, scope)
    case 'checkbox':
      return <Checkbox checked={token.checked} />
    case 'table':
      return renderTable(token, scope)
    case 'link':
      return renderLink(token, scope)
    case 'image':
      return <ImageLink token={token} inLink={scope.inLink} />
    case 'math':
      return <Formula tex={token.text} display={token.display} />
    case 'html':
      // A table cell has no other way to break a line.
      if (/^<br ?\/?>$/i.test(token.raw)) return <br />
      return token.block ? <p className="dsh-markdown-plain">{token.raw.trimEnd()}</p> : token.raw
    default:
      return token.raw
  }
}

export function Fenced({ code, info, complete }: { code: string; info: string; complete: boolean }) {
  const language = /[\w+#-]+/.exec(info)?.[0]
  return language === 'mermaid' && complete ? <Diagram source={code} /> : <CodeBlock code={code} language={language} />
}

function renderList({ items, ordered, start }: Tokens.List, scope: Scope) {
  const children = items.map((item, index) => (
    <li key={index} className={item.task ? 'dsh-markdown-task' : undefined}>
      {renderTokens(item.tokens, scope)}
    </li>
  ))
  return ordered ? <ol start={Number(start)}>{children}</ol> : <ul>{children}</ul>
}

function Checkbox({ checked }: { checked: boolean }) {
  const labels = useLabels()
  return (
    <span
      className="dsh-markdown-check"
      data-checked={checked}
      role="img"
      aria-label={checked ? labels.done : labels.notDone}
    />
  )
}

function renderTable({ header, rows }: Tokens.Table, scope: Scope) {
  const renderCells = (row: Tokens.TableCell[], Cell: 'th' | 'td') =>
    row.map((cell, index) => (
      <Cell key={index} data-align={cell.align}>
        {renderTokens(cell.tokens, scope)}
      </Cell>
    ))
  return (
    <div className="dsh-markdown-table" tabIndex={0}>
      <table>
        <thead>
          <tr>{renderCells(header, 'th')}</tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={index}>{renderCells(row, 'td')}</tr>
          ))}
        </tbody>
      </table>
    </div>
  )
}

function renderLink(token: Tokens.Link, scope: Scope) {
  const url = parseSafeUrl(token.href)
  // The text of an autolink is literal: `&copy;` in it is not an entity.
  const children = token.raw.startsWith('[') ? renderTokens(token.tokens, { ...scope, inLink: true }) : token.text
  return url ? <Link url={url}>{children}</Link> : <span title={token.href}>{children}</span>
}

/** Loading an image would send its URL, including any model-written data, to that host without approval. */
function ImageLink({ token, inLink }: { token: Tokens.Image; inLink?: boolean }) {
  const labels = useLabels()
  const url = parseSafeUrl(token.href)
  const label = (
    <span className="dsh-markdown-image">
      <Image />
      {token.text || labels.image}
      {url?.host && ` (${url.host})`}
    </span>
  )
  return url && !inLink ? <Link url={url}>{label}</Link> : label
}

function Link({ url, children }: { url: URL; children: ReactNode }) {
  return (
    <a href={url.href} title={url.href} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  )
}

function parseSafeUrl(href: string): URL | undefined {
  const url = URL.canParse(href) ? new URL(href) : undefined
  return url && LINK_PROTOCOLS.has(url.protocol) ? url : undefined
}

let decoder: HTMLTextAreaElement | undefined

/** Uses the browser's entity table. Only the matched entity is assigned to `innerHTML`. */
function decodeEntities(text: string): string {
  return text.replace(/&#?\w{1,32};/g, (entity) => {
    decoder ??= document.createElement('textarea')
    decoder.innerHTML = entity
    return decoder.value
  })
}

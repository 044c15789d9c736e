import type { Element, Nodes, Parents } from 'hast'
import { fromParse5 } from 'hast-util-from-parse5'
import { toMdast } from 'hast-util-to-mdast'
import { gfmToMarkdown } from 'mdast-util-gfm'
import { toMarkdown } from 'mdast-util-to-markdown'
import { defaultTreeAdapter, parse } from 'parse5'

const MAX_DEPTH = 256
const MAX_ELEMENTS = 150_000
/** A spanning cell becomes that many cells. */
const MAX_SPAN = 20
const IGNORED_TAGS = new Set(['script', 'style', 'template', 'svg', 'nav', 'iframe', 'select', 'dialog', 'base'])

/** Converts the main content of `html` to Markdown with absolute links. Throws a `RangeError` above a size limit. */
export function convertHtmlToMarkdown(html: string, url: URL): string {
  const root = fromParse5(parse(html, { treeAdapter: createBoundedTreeAdapter(), scriptingEnabled: false })) as Parents
  const base = URL.parse(String(findElement(root, 'base')?.properties.href ?? ''), url.href) ?? url
  cleanTree(root, base)
  const [title] = findElement(root, 'title')?.children ?? []
  // <main> is empty if a script populates it.
  const mains = findElements(root, 'main').filter((main) => getTextContent(main).trim())
  const content: Parents = mains.length > 0 ? { type: 'root', children: mains } : root
  const tree = toMdast(content)
  if (tree.type === 'root' && title?.type === 'text' && !findElement(content, 'h1'))
    tree.children.unshift({ type: 'heading', depth: 1, children: [{ type: 'text', value: title.value.trim() }] })
  return toMarkdown(tree, { bullet: '-', extensions: [gfmToMarkdown({ tablePipeAlign: false })] }).trim()
}

/** Aborts parsing when the tree exceeds `MAX_DEPTH` or `MAX_ELEMENTS`, because the later passes are recursive. */
function createBoundedTreeAdapter(): typeof defaultTreeAdapter {
  let depth = 0
  let elements = 0
  return {
    ...defaultTreeAdapter,
    createElement(...args) {
      if (++elements > MAX_ELEMENTS) throw new RangeError(`The page has over ${MAX_ELEMENTS} elements.`)
      return defaultTreeAdapter.createElement(...args)
    },
    onItemPush() {
      if (++depth > MAX_DEPTH) throw new RangeError(`The page nests over ${MAX_DEPTH} elements deep.`)
    },
    onItemPop() {
      depth--
    },
  }
}

/** Returns the outermost elements named `tagName`. */
function findElements(parent: Parents, tagName: string): Element[] {
  return parent.children.flatMap((child) =>
    child.type !== 'element' ? [] : child.tagName === tagName ? child : findElements(child, tagName),
  )
}

const findElement = (parent: Parents, tagName: string): Element | undefined => findElements(parent, tagName)[0]

const getTextContent = (node: Nodes): string =>
  node.type === 'text' ? node.value : 'children' in node ? node.children.map(getTextContent).join('') : ''

function cleanTree(parent: Parents, base: URL): void {
  parent.children = parent.children.filter(
    (node) => node.type === 'text' || (node.type === 'element' && isContentElement(node)),
  )
  for (const child of parent.children) {
    if (child.type !== 'element') continue
    const { properties } = child
    if (child.tagName === 'a' && !(properties.href = resolveLink(properties.href, base))) child.tagName = 'span'
    if (child.tagName === 'img') properties.src = resolveLink(properties.src, base)
    for (const span of ['colSpan', 'rowSpan']) if (Number(properties[span]) > MAX_SPAN) properties[span] = MAX_SPAN
    cleanTree(child, base)
    rewriteUnsupportedElement(child)
  }
}

/** Rewrites elements without a Markdown equivalent, which would be dropped or corrupted: 2³² would become 232. */
function rewriteUnsupportedElement(element: Element): void {
  const { tagName, properties, children } = element
  const createTextNode = (value: string) => ({ type: 'text', value }) as const
  if (tagName === 'sup' && !findElement(element, 'a')) {
    const superscript = getTextContent(element).trim()
    if (/[\p{L}\p{N}]/u.test(superscript) && !/^(st|nd|rd|th)$/.test(superscript))
      element.children = /^-?\w+$/.test(superscript)
        ? [createTextNode('^'), ...children]
        : [createTextNode('^('), ...children, createTextNode(')')]
  }
  if (tagName === 'math') {
    const source = String(properties.altText ?? getTextContent(findElement(element, 'annotation') ?? element))
    Object.assign(element, { tagName: 'code', children: [createTextNode(source.trim())] })
  }
  const caption =
    tagName === 'table' && children.find((child) => child.type === 'element' && child.tagName === 'caption')
  if (caption) {
    const table = { ...element, children: children.filter((child) => child !== caption) }
    Object.assign(element, { tagName: 'div', children: [{ ...caption, tagName: 'p' }, table] })
  }
}

function isContentElement({ tagName, properties: { hidden, alt } }: Element): boolean {
  return !IGNORED_TAGS.has(tagName) && hidden !== true && (tagName !== 'img' || Boolean(alt))
}

/** Returns undefined for fragment, script and data URLs, which cost tokens and cannot be fetched. */
function resolveLink(target: unknown, base: URL): string | undefined {
  const url = typeof target === 'string' && !target.startsWith('#') && URL.parse(target, base.href)
  return url && /^(https?|mailto):$/.test(url.protocol) ? url.href : undefined
}

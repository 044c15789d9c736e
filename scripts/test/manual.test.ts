import { existsSync, globSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { ROOT } from '../workspace.ts'

const INDEX_PAGE = join('docs', 'README.md')

const findPages = (...patterns: string[]) => globSync(patterns, { cwd: ROOT })
const readPage = (page: string) => readFileSync(join(ROOT, page), 'utf8')
const readProse = (page: string) => readPage(page).replace(/^```[^]*?^```/gm, '')

function listLinks(page: string): string[] {
  const textWithoutCode = readProse(page).replace(/`.*?`/g, '')
  return textWithoutCode.match(/(?<=\]\()(?!https?:)[^)]+/g) ?? []
}

/** Converts the headings of `page` to anchors by GitHub's rules. */
function listAnchors(page: string): string[] {
  const headings = readProse(page).match(/(?<=^#+ ).+/gm) ?? []
  return headings.map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  )
}

function isBrokenLink(page: string, link: string): boolean {
  const [path, anchor] = link.split('#')
  const target = path ? join(dirname(page), path) : page
  if (!existsSync(join(ROOT, target))) return true
  return anchor !== undefined && !listAnchors(target).includes(anchor)
}

const manualPages = findPages('docs/*.md', 'docs/reference/*.md', 'docs/examples/README.md')

test('every relative link resolves to an existing file and heading', () => {
  const pages = [...findPages('*.md', 'packages/*/README.md'), ...manualPages]
  const brokenLinks = pages.flatMap((page) =>
    listLinks(page)
      .filter((link) => isBrokenLink(page, link))
      .map((link) => `${page}: ${link}`),
  )
  expect(brokenLinks).toEqual([])
})

test('the index links to every page of the manual', () => {
  const indexedPages = listLinks(INDEX_PAGE).map((link) => join('docs', link))
  expect(manualPages.filter((page) => !indexedPages.includes(page))).toEqual([INDEX_PAGE])
})

test('the Chinese README has the same commands, figures and links as the English README', () => {
  const extractFacts = (page: string) => ({
    commands: readPage(page).match(/^(npm|cd) [^#\n]+/gm),
    figures: readPage(page).match(/[\d,.]+ (ms|s|MB)\b/g),
    links: listLinks(page).filter((link) => !link.startsWith('README')),
  })
  expect(extractFacts('README.zh.md')).toEqual(extractFacts('README.md'))
})

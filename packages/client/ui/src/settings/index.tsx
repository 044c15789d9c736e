import type { Context } from 'cordis'
import { lazy } from 'react'
import { SettingsPage } from './page.tsx'
import { registerTexts } from './strings.ts'
import './settings.css'

export const name = 'settings'
export const inject = ['slots', 'locale', 'router', 'sessions']

// Loaded on first render, to keep the first page load small.
const General = lazy(async () => ({ default: (await import('./general.tsx')).General }))
const Providers = lazy(async () => ({ default: (await import('./providers.tsx')).Providers }))
const Namespaces = lazy(async () => ({ default: (await import('./namespaces.tsx')).Namespaces }))
const Tree = lazy(async () => ({ default: (await import('./tree.tsx')).Tree }))

const SECTIONS = [
  ['general', General],
  ['providers', Providers],
  ['plugins', Namespaces],
  ['tree', Tree],
] as const

export function apply(ctx: Context): void {
  const t = registerTexts(ctx)
  const close = createCloseHandler(ctx)
  ctx.slots.register(
    { name: 'main', select: ({ path }: { path: string }) => parseSectionId(path), inject: () => ({ close }) },
    SettingsPage,
  )
  for (const [index, [id, Section]] of SECTIONS.entries())
    ctx.slots.register({ name: 'settings.section', id, order: index - SECTIONS.length, label: () => t(id) }, Section)
}

/** Returns a function that navigates to the last route outside `/settings`. */
function createCloseHandler(ctx: Context): () => void {
  const { path, navigate } = ctx.router
  let lastPath = '/'
  function recordPath(): void {
    if (parseSectionId(path.getSnapshot()) === undefined) lastPath = path.getSnapshot()
  }
  recordPath()
  ctx.effect(() => path.subscribe(recordPath))
  return () => navigate(lastPath)
}

/** Returns an empty string for `/settings`, and undefined for a `path` outside it. */
function parseSectionId(path: string): string | undefined {
  const match = /^\/settings(?:\/(.*?))?\/?$/.exec(path)
  return match ? (match[1] ?? '') : undefined
}

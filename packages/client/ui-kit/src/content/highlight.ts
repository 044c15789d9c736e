import type { HighlightRequest, Runs } from './highlight-worker.ts'
import { findLanguage } from './languages.ts'

let worker: Worker | undefined
let nextId = 0
const pendingRequests = new Map<number, (runs: Runs) => void>()
const sentGrammars = new Set<string>()

/** Highlights `code` in a worker. Returns an empty array if the language has no grammar. */
export async function highlightCode(name: string, before: string, code: string): Promise<Runs> {
  const language = findLanguage(name)
  if (!language) return []
  worker ??= startWorker()
  const request: HighlightRequest = { id: nextId++, language: language.id, before, code }
  const grammar = (await language.load()).default
  if (!sentGrammars.has(language.id)) request.grammar = grammar
  sentGrammars.add(language.id)
  worker.postMessage(request)
  return new Promise((resolve) => pendingRequests.set(request.id, resolve))
}

function startWorker(): Worker {
  const newWorker = new Worker(new URL('./highlight-worker.ts', import.meta.url), { type: 'module' })
  newWorker.onmessage = ({ data }: MessageEvent<{ id: number; runs: Runs }>) => {
    pendingRequests.get(data.id)?.(data.runs)
    pendingRequests.delete(data.id)
  }
  return newWorker
}

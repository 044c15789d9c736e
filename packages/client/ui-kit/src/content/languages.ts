import type { LanguageRegistration } from '@shikijs/core'

type Loader = () => Promise<{ default: LanguageRegistration[] }>

/** Each key lists a grammar name, followed by its aliases and file extensions. */
const LANGUAGES: Record<string, Loader> = {
  'c h cpp c++ cc hpp': () => import('@shikijs/langs/c'),
  'csharp cs c#': () => import('@shikijs/langs/csharp'),
  'css scss less': () => import('@shikijs/langs/css'),
  'diff patch': () => import('@shikijs/langs/diff'),
  'docker dockerfile': () => import('@shikijs/langs/docker'),
  'go golang': () => import('@shikijs/langs/go'),
  'html vue svelte': () => import('@shikijs/langs/html'),
  'ini conf env': () => import('@shikijs/langs/ini'),
  java: () => import('@shikijs/langs/java'),
  'jsonc json jsonl json5': () => import('@shikijs/langs/jsonc'),
  'kotlin kt': () => import('@shikijs/langs/kotlin'),
  lua: () => import('@shikijs/langs/lua'),
  'make makefile': () => import('@shikijs/langs/make'),
  'markdown md': () => import('@shikijs/langs/markdown'),
  'powershell ps1': () => import('@shikijs/langs/powershell'),
  'python py': () => import('@shikijs/langs/python'),
  'rust rs': () => import('@shikijs/langs/rust'),
  'shellscript sh bash zsh shell console': () => import('@shikijs/langs/shellscript'),
  sql: () => import('@shikijs/langs/sql'),
  swift: () => import('@shikijs/langs/swift'),
  toml: () => import('@shikijs/langs/toml'),
  'tsx jsx': () => import('@shikijs/langs/tsx'),
  'typescript ts mts cts javascript js mjs cjs': () => import('@shikijs/langs/typescript'),
  'xml svg': () => import('@shikijs/langs/xml'),
  'yaml yml': () => import('@shikijs/langs/yaml'),
}

const byName = new Map(
  Object.entries(LANGUAGES).flatMap(([key, load]) => {
    const names = key.split(' ')
    return names.map((name) => [name, { id: names[0]!, load }] as const)
  }),
)

export function findLanguage(name: string): { id: string; load: Loader } | undefined {
  return byName.get(name.toLowerCase())
}

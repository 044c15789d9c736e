import { JobError } from './index.ts'

const CURSOR_KEYS = new Map(Object.entries({ up: 'A', down: 'B', right: 'C', left: 'D', home: 'H', end: 'F' }))
const OTHER_KEYS = new Map(
  Object.entries({
    enter: '\r',
    tab: '\t',
    space: ' ',
    escape: '\x1b',
    backspace: '\x7f',
    delete: '\x1b[3~',
    pageup: '\x1b[5~',
    pagedown: '\x1b[6~',
  }),
)

/** Encodes `key` as terminal input. Full-screen programs enable the application mode of the cursor keys. */
export function encodeKey(key: string, isApplicationMode: boolean): string {
  if (key.length === 1) return key
  const name = key.toLowerCase()
  const control = /^ctrl[-+]([a-z[\\\]])$/.exec(name)?.[1]
  if (control) return String.fromCharCode(control.charCodeAt(0) & 0x1f)
  if (CURSOR_KEYS.has(name)) return `\x1b${isApplicationMode ? 'O' : '['}${CURSOR_KEYS.get(name)}`
  if (OTHER_KEYS.has(name)) return OTHER_KEYS.get(name)!
  const supportedKeys = [...OTHER_KEYS.keys(), ...CURSOR_KEYS.keys()].join(', ')
  throw new JobError(
    'UNKNOWN_KEY',
    `There is no key "${key}", so nothing was typed. Use ctrl-<letter>, ${supportedKeys}.`,
  )
}

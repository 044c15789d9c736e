import { createRequire } from 'node:module'
import { SubprocessError, type TerminalSize } from './service.ts'

const PTY_PACKAGE = '@lydell/node-pty'

/**
 * Owns a pseudo-terminal, and relays it to stdin and stdout. It is a separate process so that it can use a sandbox's
 * /dev/pts, and because every later child would inherit a terminal that dsh opened.
 * On exit it sends SIGHUP, and then SIGKILL, to all processes of the terminal's session.
 */
const RELAY_SCRIPT = String.raw`
const fs = require('node:fs')
const { Writable } = require('node:stream')
const [pty, cols, rows, file, ...args] = process.argv.slice(1)
process.on('uncaughtException', (error) => (console.error(error.message), process.exit(1)))
const terminal = require(pty).spawn(file, args, { cols: +cols, rows: +rows })
terminal.onData((text) => process.stdout.write(text))

// node-pty's write would busy-loop while the program is not reading.
function writeInput(bytes, _, done) {
  if (process.platform === 'win32') return terminal.write(String(bytes)), done()
  fs.write(terminal.fd, bytes, (error, count = 0) => {
    if (error ? error.code !== 'EAGAIN' : count === bytes.length) done()
    else setTimeout(writeInput, 10, bytes.subarray(count), _, done)
  })
}

function signalAll(signal) {
  const isMember = (pid) => fs.readFileSync('/proc/' + pid + '/stat', 'latin1').split(') ').pop().split(' ')[3] == terminal.pid
  const pids = process.platform === 'linux' ? fs.readdirSync('/proc').filter(Number) : [-terminal.pid]
  return pids.filter((pid) => {
    try { return (pid < 0 || isMember(pid)) && process.kill(+pid, signal) } catch {}
  }).length
}

let isEnding = false
function exitRelay(code) {
  if (isEnding) return
  isEnding = true
  setTimeout(() => (signalAll('SIGKILL'), process.stdout.write('', () => process.exit(code))), signalAll('SIGHUP') ? 200 : 0)
}

terminal.onExit(({ exitCode, signal }) => exitRelay(signal ? 128 + signal : exitCode))
process.on('SIGTERM', () => exitRelay(143))
process.stdout.on('error', () => exitRelay(1))
process.stdin.on('end', () => exitRelay(1)).pipe(new Writable({ write: writeInput }))
`

export function createRelayArgv(argv: readonly string[], { columns, rows }: TerminalSize): string[] {
  return [process.execPath, '-e', RELAY_SCRIPT, '--', findPty(), String(columns), String(rows), ...argv]
}

function findPty(): string {
  try {
    return createRequire(import.meta.url).resolve(PTY_PACKAGE)
  } catch (cause) {
    const errorMessage = `Terminals need the optional package ${PTY_PACKAGE}. Install dsh again with its optional dependencies.`
    throw new SubprocessError('NO_TERMINAL', errorMessage, { cause })
  }
}

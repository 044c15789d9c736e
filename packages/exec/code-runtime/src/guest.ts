// The scripts that run in the sandbox. They are strings, because dsh's files may be hidden or on another host.

/** Prefixes each message on the guest's stdout. JSON cannot contain it, and unprefixed text is program output. */
export const MESSAGE_PREFIX = '\u001e\u0001'

/** The worker thread that runs the program. */
const WORKER_SCRIPT = String.raw`
const { parentPort: port, workerData: { program, globals } } = require('node:worker_threads')
const { Console } = require('node:console')
const { Writable } = require('node:stream')
const { inspect } = require('node:util')

const toJsonValue = (_, value) =>
  typeof value === 'bigint' ? String(value)
  : value instanceof Set ? [...value]
  : value instanceof Map ? Object.fromEntries(value)
  : value instanceof Error ? String(value)
  : value
const sendMessage = (message) => port.postMessage(JSON.stringify(message, toJsonValue))

// A worker's stdio needs its event loop, so a program killed in a busy loop would lose its output.
const out = new Writable({ write: (bytes, _, done) => (sendMessage({ type: 'print', text: String(bytes) }), done()) })
process.stdout.write = process.stderr.write = (...args) => (out.write(...args), true)
globalThis.console = new Console({ stdout: out, inspectOptions: { depth: 8, maxArrayLength: null, maxStringLength: null } })

const pendingCalls = new Map()
let callCount = 0
async function call(name, argument) {
  const id = ++callCount
  sendMessage({ type: 'call', id, name, argument })
  port.ref()
  const { value, error } = await new Promise((resolve) => pendingCalls.set(id, resolve))
  if (error) throw Object.assign(new Error(error.message), { code: error.code })
  return value
}
port.on('message', (line) => {
  const response = JSON.parse(line)
  pendingCalls.get(response.id)(response)
  pendingCalls.delete(response.id)
  if (!pendingCalls.size) port.unref()
})
port.unref()

function reportFailure(error) {
  const line = /\bprogram:(\d+):/.exec(error?.stack)?.[1]
  const cause = error?.cause instanceof Error ? ': ' + error.cause.message : ''
  const text = error instanceof Error ? error + cause : 'the program threw ' + inspect(error)
  sendMessage({ type: 'fail', message: line ? text + ' (line ' + line + ')' : text })
}
process.on('uncaughtException', reportFailure)
process.on('beforeExit', () => sendMessage({ type: 'fail', message: 'the program awaits something that can never finish' }))

Object.assign(globalThis, (0, eval)(globals)(call))
;(0, eval)(program + '\n//# sourceURL=program')().then((value) => sendMessage({ type: 'return', value })).catch(reportFailure)
`

/** The main thread. It relays messages and enforces the limits even while the program blocks. */
export const GUEST_SCRIPT = String.raw`
const { Worker } = require('node:worker_threads')
const writeMessage = (json) => process.stdout.write(${JSON.stringify(MESSAGE_PREFIX)} + json + '\n')
const sendMessage = (message) => writeMessage(JSON.stringify(message))

function startWorker({ program, globals, busyMs, memoryMb }) {
  const worker = new Worker(${JSON.stringify(WORKER_SCRIPT)}, {
    eval: true,
    workerData: { program, globals },
    resourceLimits: { maxOldGenerationSizeMb: memoryMb },
  })
  worker.on('message', writeMessage)
  worker.on('error', (error) =>
    sendMessage(error.code === 'ERR_WORKER_OUT_OF_MEMORY' ? { type: 'limit', of: 'memory' } : { type: 'fail', message: String(error) }))
  worker.on('exit', (code) => sendMessage(code ? { type: 'fail', message: 'the program exited with code ' + code } : { type: 'return' }))
  // Buffers are allocated outside the heap.
  const maxBytes = process.memoryUsage.rss() + 2 * memoryMb * 2 ** 20
  setInterval(() => {
    if (worker.performance.eventLoopUtilization().active > busyMs) sendMessage({ type: 'limit', of: 'busy' })
    if (process.memoryUsage.rss() > maxBytes) sendMessage({ type: 'limit', of: 'memory' })
  }, 25)
  return worker
}

let worker
require('node:readline')
  .createInterface({ input: process.stdin })
  .on('line', (line) => (worker ? worker.postMessage(line) : (worker = startWorker(JSON.parse(line)))))
  // process.exit would wait for a thread that is blocked in a system call.
  .on('close', () => process.kill(process.pid, 'SIGKILL'))
`

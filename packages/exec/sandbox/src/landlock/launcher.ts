import type { SpawnSpec } from '@dsh/subprocess'
import { LANDLOCK_SYSCALLS } from './abi.ts'
import type { Ruleset } from './ruleset.ts'
import { getArchitecture } from './seccomp.ts'

/** The launcher is unconfined at startup, when these would load code or write files. It restores them for the command. */
const DEFERRED_VARIABLES = ['NODE_OPTIONS', 'NODE_COMPILE_CACHE', 'NODE_V8_COVERAGE', 'LD_PRELOAD', 'OPENSSL_CONF']
const DEFERRED_PREFIX = 'SANDBOX_DEFERRED_'

/**
 * Confines its main thread and then replaces the process with the command. Any failure exits before that.
 * Arguments: the options as JSON, one `rights:path` per rule, and the command.
 */
const LAUNCHER_SCRIPT = String.raw`
const fs = require('node:fs')
const ffi = require('node:ffi')
const [json, ...args] = process.argv.slice(1)
const { syscalls, handledRights, scopes, ruleCount, filter, cwd } = JSON.parse(json)
const { functions: libc } = ffi.dlopen(null, {
  syscall: { return: 'i64', arguments: Array(6).fill('i64') },
  signal: { return: 'i64', arguments: ['i32', 'i64'] },
})
const O_PATH = 0o10000000, RULE_PATH_BENEATH = 1, CAPABILITY_VERSION_3 = 0x20080522, SECCOMP_MODE_FILTER = 2
const PR_SET_SECCOMP = 22, PR_SET_CHILD_SUBREAPER = 36, PR_SET_NO_NEW_PRIVS = 38, SIG_DFL = 0n

// The garbage collector must not free a buffer whose address is in use.
const retainedBuffers = []
function toWord(value = 0) {
  if (typeof value !== 'object') return BigInt(value)
  retainedBuffers.push(value)
  return ffi.getRawPointer(value)
}
const createStruct = (...fields) => BigUint64Array.from(fields, (field) => toWord(field))
function callKernel(name, ...values) {
  const result = libc.syscall(BigInt(syscalls[name]), ...Array.from({ length: 5 }, (_, index) => toWord(values[index])))
  if (result < 0) throw new Error('the system call ' + name + '(' + values[0] + ') failed')
  return result
}

function addRule(ruleset, rule) {
  const [, rights, path] = /^(\d+):(.*)$/s.exec(rule)
  let descriptor
  try { descriptor = fs.openSync(path, O_PATH) } catch { return }
  // A path component may have been replaced with a symlink since the rule was planned.
  if (fs.readlinkSync('/proc/self/fd/' + descriptor) === path)
    callKernel('addRule', ruleset, RULE_PATH_BENEATH, createStruct(rights, descriptor))
  fs.closeSync(descriptor)
}

try {
  const ruleset = callKernel('createRuleset', createStruct(handledRights, 0, scopes), 24)
  for (const rule of args.slice(0, ruleCount)) addRule(ruleset, rule)
  callKernel('prctl', PR_SET_NO_NEW_PRIVS, 1)
  callKernel('prctl', PR_SET_CHILD_SUBREAPER, 1)
  callKernel('capset', createStruct(CAPABILITY_VERSION_3), createStruct(0, 0, 0))
  callKernel('restrictSelf', ruleset)
  const program = Buffer.from(filter, 'base64')
  callKernel('prctl', PR_SET_SECCOMP, SECCOMP_MODE_FILTER, createStruct(program.length / 8, program))

  // Node ignores these signals, and execve preserves that.
  for (const name of ['SIGPIPE', 'SIGXFSZ']) libc.signal(require('node:os').constants.signals[name], SIG_DFL)
  const env = Object.entries(process.env).map(([name, value]) => [name.replace(/^${DEFERRED_PREFIX}/, ''), value])
  process.chdir(cwd)
  process.execve('/usr/bin/env', ['env', '--', ...args.slice(ruleCount)], Object.fromEntries(env))
} catch (error) {
  fs.writeSync(2, 'The Landlock sandbox did not start: ' + error.message + '\n')
  process.exit(126)
}
`

/** Wraps `spec` in a process that applies `ruleset` and the seccomp `filter`. */
export function createLauncherSpec(spec: SpawnSpec, { rules, ...masks }: Ruleset, filter: Buffer): SpawnSpec {
  const syscalls = { ...LANDLOCK_SYSCALLS, ...getArchitecture().syscalls }
  const options = { ...masks, syscalls, ruleCount: rules.length, filter: filter.toString('base64'), cwd: spec.cwd }
  const env = { ...spec.env }
  for (const name of DEFERRED_VARIABLES) {
    env[DEFERRED_PREFIX + name] = name in env ? env[name] : process.env[name]
    env[name] = undefined
  }
  const launcher = [process.execPath, '--no-warnings', '-e', LAUNCHER_SCRIPT, '--', JSON.stringify(options)]
  const ruleArguments = rules.map(({ rights, path }) => `${rights}:${path}`)
  return { ...spec, argv: [...launcher, ...ruleArguments, ...spec.argv], cwd: '/', env }
}

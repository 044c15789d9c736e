/** The first Landlock ABI version with each feature. */
export const ABI = {
  /** Linux 6.2. Before it, any readable file can be truncated, so it is the minimum. */
  truncate: 3,
  /** Linux 6.12: confines signals and abstract Unix sockets. */
  scopes: 6,
  /** Linux 7.1: confines pathname Unix sockets. */
  pathnameSockets: 9,
}

/** These system call numbers are the same on every architecture. */
export const LANDLOCK_SYSCALLS = { createRuleset: 444, addRule: 445, restrictSelf: 446 }

const CREATE_RULESET_VERSION = 1n

/** Returns the kernel's Landlock ABI version. Throws, with the cause, if the backend cannot work on this host. */
export function getLandlockAbi(): number {
  if (process.arch !== 'x64' && process.arch !== 'arm64') throw new Error(`${process.arch} is not supported`)
  const ffi = loadFfi()
  if (!ffi) throw new Error(`Node ${process.version} has no node:ffi`)
  const { lib, functions } = ffi.dlopen(null, { syscall: { return: 'i64', arguments: ['i64', 'i64', 'i64', 'i64'] } })
  const abi = Number(functions.syscall(BigInt(LANDLOCK_SYSCALLS.createRuleset), 0n, 0n, CREATE_RULESET_VERSION))
  lib.close()
  if (abi < 0) throw new Error('it is disabled in the kernel, or blocked by a seccomp profile')
  if (abi < ABI.truncate) throw new Error(`ABI ${abi} is too old: Linux 6.2 or later is required`)
  return abi
}

/** Suppresses the module's ExperimentalWarning, which the user cannot act on. */
function loadFfi(): typeof import('node:ffi') | undefined {
  const descriptor = Object.getOwnPropertyDescriptor(process, 'emitWarning')!
  process.emitWarning = () => {}
  try {
    return process.getBuiltinModule('node:ffi')
  } finally {
    Object.defineProperty(process, 'emitWarning', descriptor)
  }
}

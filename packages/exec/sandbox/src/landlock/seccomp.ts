import { constants } from 'node:os'
import { ABI } from './abi.ts'

const ARCHITECTURES = {
  x64: {
    auditArch: 0xc000003e,
    syscalls: { ioctl: 16, socket: 41, socketpair: 53, kill: 62, keyring: [248, 249, 250], prctl: 157, capset: 126 },
  },
  arm64: {
    auditArch: 0xc00000b7,
    syscalls: { ioctl: 29, socket: 198, socketpair: 199, kill: 129, keyring: [217, 218, 219], prctl: 167, capset: 91 },
  },
}
const IO_URING_SYSCALLS = [425, 426, 427]
/** x32 system calls have the audit architecture of x64, and this bit in their number. */
const X32_BIT = 0x40000000
const FAMILY = { unix: 1, inet: 2, inet6: 10, netlink: 16 }
const SOCKET_TYPE = { mask: 0xf, stream: 1, seqpacket: 5 }
/** TIOCSTI and TIOCLINUX, which inject terminal input. */
const INJECTING_IOCTLS = [0x5412, 0x541c]
/** The pid -1, as an unsigned 32-bit integer. */
const ALL_PROCESSES = 0xffffffff

/** Byte offsets in `struct seccomp_data`. Each argument that is tested has 32 bits. */
const OFFSET = { syscall: 0, arch: 4, argument0: 16, argument1: 24 }
const OPCODE = { load: 0x20, and: 0x54, jumpIfEqual: 0x15, jumpIfAtLeast: 0x35, return: 0x06 }

/** A classic BPF instruction. A jump offset is a number of instructions to skip. */
type Instruction = [opcode: number, trueOffset: number, falseOffset: number, operand: number]

const ALLOW: Instruction = [OPCODE.return, 0, 0, 0x7fff0000]
const returnError = (errno: number): Instruction => [OPCODE.return, 0, 0, 0x50000 | errno]
const loadWord = (offset: number): Instruction => [OPCODE.load, 0, 0, offset]
/** Runs `body`, which must return, if the loaded word is one of `values`. */
const matchValues = (values: number[], ...body: Instruction[]): Instruction[] =>
  values.flatMap((value) => [[OPCODE.jumpIfEqual, 0, body.length, value], ...body])

export const getArchitecture = () => ARCHITECTURES[process.arch as keyof typeof ARCHITECTURES]

/** Builds the filter that denies what Landlock at version `abi` does not confine. */
export function createSeccompFilter(abi: number, allowsNetwork: boolean): Buffer {
  const { auditArch, syscalls } = getArchitecture()
  const { EPERM, ENOSYS } = constants.errno
  const denyValues = (offset: number, values: number[]): Instruction[] => [
    loadWord(offset),
    ...matchValues(values, returnError(EPERM)),
    ALLOW,
  ]
  return encodeProgram([
    // Another architecture's system calls have different numbers, and would bypass the rules below.
    loadWord(OFFSET.arch),
    [OPCODE.jumpIfEqual, 1, 0, auditArch],
    returnError(ENOSYS),
    loadWord(OFFSET.syscall),
    [OPCODE.jumpIfAtLeast, 0, 1, X32_BIT],
    returnError(ENOSYS),
    // io_uring creates sockets without a system call, and the kernel keyring contains credentials.
    ...matchValues([...IO_URING_SYSCALLS, ...syscalls.keyring], returnError(ENOSYS)),
    ...matchValues([syscalls.ioctl], ...denyValues(OFFSET.argument1, INJECTING_IOCTLS)),
    ...matchValues([syscalls.socket], ...filterSocket(abi, allowsNetwork)),
    ...(abi < ABI.pathnameSockets ? matchValues([syscalls.socketpair], ...filterSocketPair()) : []),
    ...(abi < ABI.scopes ? matchValues([syscalls.kill], ...denyValues(OFFSET.argument0, [ALL_PROCESSES])) : []),
    ALLOW,
  ])
}

/** A Landlock port rule applies to every address, so it cannot restrict a command to loopback or to a proxy. */
function filterSocket(abi: number, allowsNetwork: boolean): Instruction[] {
  const { EACCES, ENETUNREACH } = constants.errno
  return [
    loadWord(OFFSET.argument0),
    ...matchValues([FAMILY.netlink], ALLOW),
    ...matchValues([FAMILY.inet, FAMILY.inet6], allowsNetwork ? ALLOW : returnError(ENETUNREACH)),
    ...(abi >= ABI.pathnameSockets ? matchValues([FAMILY.unix], ALLOW) : []),
    returnError(EACCES),
  ]
}

/** A datagram socket can send to any address, even if it was created as one of a pair. */
function filterSocketPair(): Instruction[] {
  return [
    loadWord(OFFSET.argument1),
    [OPCODE.and, 0, 0, SOCKET_TYPE.mask],
    ...matchValues([SOCKET_TYPE.stream, SOCKET_TYPE.seqpacket], ALLOW),
    returnError(constants.errno.EACCES),
  ]
}

function encodeProgram(instructions: Instruction[]): Buffer {
  const program = Buffer.alloc(instructions.length * 8)
  for (const [index, [opcode, trueOffset, falseOffset, operand]] of instructions.entries()) {
    program.writeUInt16LE(opcode, index * 8)
    program.writeUInt8(trueOffset, index * 8 + 2)
    program.writeUInt8(falseOffset, index * 8 + 3)
    program.writeUInt32LE(operand, index * 8 + 4)
  }
  return program
}

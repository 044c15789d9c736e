import { existsSync, readFileSync } from 'node:fs'
import { getLandlockAbi } from './landlock/abi.ts'

const APPARMOR_RESTRICTION = 'kernel.apparmor_restrict_unprivileged_userns'
/** The value at which each sysctl forbids user namespaces, and a value that allows them. */
const NAMESPACE_SYSCTLS = [
  { name: APPARMOR_RESTRICTION, forbidden: '1', allowed: '0' },
  { name: 'kernel.unprivileged_userns_clone', forbidden: '0', allowed: '1' },
  { name: 'user.max_user_namespaces', forbidden: '0', allowed: '15000' },
]
const UNCONFINED_REMEDY = 'To run commands unconfined, pass --permission danger-full-access.'

/** Whether the host's settings show that a backend works. It starts no process, so that startup stays fast. */
export function isBackendExpected(): boolean {
  if (process.platform !== 'linux') return process.platform === 'darwin'
  const isFiltered = /^Seccomp:\s*[12]/m.test(readKernelFile('/proc/self/status'))
  if (!isFiltered && !isContainer() && !findForbiddingSysctl(readKernelFile) && existsSync('/usr/bin/nsenter'))
    return true
  try {
    return getLandlockAbi() > 0
  } catch {
    return false
  }
}

/** The steps that make a sandbox work on `host`. */
export function getSandboxRemedy(
  host = { platform: process.platform, isContainer: isContainer(), readFile: readKernelFile },
): string {
  if (host.platform === 'win32') return `Run dsh in WSL 2 (wsl --install). ${UNCONFINED_REMEDY}`
  if (host.platform === 'darwin') return `Run dsh outside any other sandbox. ${UNCONFINED_REMEDY}`
  if (host.platform !== 'linux') return UNCONFINED_REMEDY
  const sysctl = findForbiddingSysctl(host.readFile)
  const steps = [
    sysctl?.name === APPARMOR_RESTRICTION && 'AppArmor restricts user namespaces.',
    sysctl &&
      `Run "sudo sysctl -w ${sysctl.name}=${sysctl.allowed}" on the host, and add that setting to /etc/sysctl.d/60-dsh.conf.`,
    host.isContainer &&
      'Start the container on Linux 6.2 or later with Docker 23 or later, which allow Landlock, or with "--security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined".',
    !sysctl &&
      !host.isContainer &&
      'Install bash and util-linux 2.36 or later, or use Linux 6.2 or later with Landlock enabled.',
  ]
  return [...steps.filter(Boolean), UNCONFINED_REMEDY].join(' ')
}

function findForbiddingSysctl(readFile: (path: string) => string) {
  return NAMESPACE_SYSCTLS.find(({ name, forbidden }) => readFile(`/proc/sys/${name.replace('.', '/')}`) === forbidden)
}

function isContainer(): boolean {
  return (
    'KUBERNETES_SERVICE_HOST' in process.env || ['/.dockerenv', '/run/.containerenv'].some((path) => existsSync(path))
  )
}

function readKernelFile(path: string): string {
  try {
    return readFileSync(path, 'utf8').trim()
  } catch {
    return ''
  }
}

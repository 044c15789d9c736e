import { expect, test } from 'vitest'
import { getSandboxRemedy } from '../src/host-support.ts'

test.each([
  ['linux', false, 'kernel/apparmor_restrict_unprivileged_userns', /AppArmor.*apparmor_restrict_unprivileged_userns=0/],
  ['linux', true, undefined, /--security-opt seccomp=unconfined/],
  ['linux', false, undefined, /util-linux/],
  ['win32', false, undefined, /WSL 2/],
] as const)('the remedy on %s (container: %s, sysctl: %s) matches %s', (platform, isContainer, sysctl, expected) => {
  const readFile = (path) => (path === `/proc/sys/${sysctl}` ? '1' : '')
  expect(getSandboxRemedy({ platform, isContainer, readFile })).toMatch(expected)
})

import { getLandlockAbi } from '../src/landlock/abi.ts'

/** The host's Landlock ABI version, or 0 if the backend cannot work here. */
export const LANDLOCK_ABI = detectAbi()

function detectAbi() {
  try {
    return process.platform === 'linux' ? getLandlockAbi() : 0
  } catch (error) {
    console.warn('Skipping the Landlock tests:', error)
    return 0
  }
}
